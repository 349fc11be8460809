package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/pkg/browser"

	"gatecraft/net/transport"
	"gatecraft/server"
)

type consoleCommand struct {
	World string `required:"" placeholder:"DIR" help:"The folder of a world that is being served."`
	Print bool   `help:"Print the address, and open no browser."`
}

func (*consoleCommand) Help() string {
	return `The address signs one browser in, once, within two minutes. It does not hold the teacher's key.

Example:
  gatecraft console --world class-a`
}

func (c *consoleCommand) Run(ctx context.Context) error {
	errNotServed := fmt.Errorf("no server is running the world in %s: start one with \"gatecraft serve "+
		"--world %[1]s\"", c.World)
	endpoint, err := server.ReadLoginEndpoint(c.World)
	if errors.Is(err, fs.ErrNotExist) {
		return errNotServed
	} else if err != nil {
		return fmt.Errorf("cannot read the console's address: %w", err)
	}
	consoleURL, err := url.Parse(endpoint.URL)
	if err != nil {
		return err
	}
	conn, err := (&net.Dialer{Timeout: transport.HandshakeTimeout}).DialContext(ctx, "tcp", consoleURL.Host)
	if err != nil {
		return errNotServed
	}
	_ = conn.Close() // Nothing was sent.

	if c.Print {
		_, err = fmt.Println(endpoint.CreateTicketURL(time.Now()))
		return err
	}
	if err := browser.OpenURL(endpoint.CreateTicketURL(time.Now())); err != nil {
		return fmt.Errorf("cannot open a browser: %w: add --print, and open that address yourself", err)
	}
	return nil
}

// printConsoleAddress prints the address of the console to standard error, since scripts read standard output.
func printConsoleAddress(running *server.Server, directory string) {
	address, fingerprint := running.ConsoleURL()
	fmt.Fprintf(os.Stderr, "console: %s (\"gatecraft console --world %s\" opens it signed in)\n", address, directory)
	if fingerprint != "" {
		fmt.Fprintf(os.Stderr, "Your browser will warn of its certificate. Go on only if the SHA-256 "+
			"fingerprint is\n  %s\n", fingerprint)
	}
}
