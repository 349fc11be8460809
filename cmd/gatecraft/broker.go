package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"gatecraft/net/broker"
)

// certificateFlags are those of a service that otherwise makes its own certificate.
type certificateFlags struct {
	Host    string `placeholder:"NAME" help:"This machine's name in the link (default: its address)."`
	TLSCert string `name:"tls-cert" and:"certificate" placeholder:"FILE" help:"A certificate from an authority, in PEM, in place of a self-signed one."`
	TLSKey  string `name:"tls-key" and:"certificate" placeholder:"FILE" help:"That certificate's key."`
}

type brokerCommand struct {
	Dir    string `default:"broker" placeholder:"DIR" help:"The folder for its streams, its key and its link (default ${default})."`
	Listen string `default:"127.0.0.1:4222" placeholder:"HOST:PORT" help:"Where servers and workers connect (default ${default}). Use :4222 for other machines. Port 0 picks a free port."`
	certificateFlags

	Name          string   `and:"cluster" placeholder:"NAME" help:"In a cluster of brokers, this one's name."`
	ClusterListen string   `and:"cluster" placeholder:"HOST:PORT" help:"Where the other brokers connect."`
	Routes        []string `and:"cluster" placeholder:"HOST:PORT" help:"Every broker's --cluster-listen."`
	Key           string   `placeholder:"FILE" help:"The key, which the brokers of a cluster share (default DIR/broker.key). It is made if it is missing."`
}

func (*brokerCommand) Help() string {
	return `It always asks for a secret and speaks TLS. Both are in the link in DIR/broker.link: copy that file to the
other machines, and give its path in place of a URL. The URL that it prints refers to that file.

Example:
  gatecraft broker --listen :4222
  gatecraft worker --nats broker/broker.link`
}

func (c *brokerCommand) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	natsServer, err := broker.Start(broker.Config{
		Dir: c.Dir, Listen: c.Listen, Host: c.Host, Key: c.Key, CertFile: c.TLSCert, KeyFile: c.TLSKey, Log: log,
		Cluster: broker.Cluster{Name: c.Name, Listen: c.ClusterListen, Routes: c.Routes},
	})
	if err != nil {
		return err
	}
	if _, err := fmt.Println("broker:", natsServer.PublicURL()); err != nil {
		return errors.Join(err, natsServer.Close())
	}
	log.Info("on another machine, give a copy of the link's file in place of the URL", "file",
		filepath.Join(c.Dir, broker.LinkFile))
	<-ctx.Done()
	return natsServer.Close()
}
