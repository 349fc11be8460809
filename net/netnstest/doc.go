// Package netnstest runs a test in a Linux network namespace of its own. The namespace has an address that is
// not loopback and no route to any other network, so the test can act as a remote client without leaving the machine.
package netnstest
