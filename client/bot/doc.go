// Package bot runs headless players. They are real clients on the real protocol.
//
// [Start] joins a [Swarm] of them, and [Swarm.Report] says what they have measured. To make them
// behave in a new way, write a [Model]: the example shows how. docs/bots.md defines every figure.
package bot
