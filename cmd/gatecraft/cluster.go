package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"gatecraft/net/broker"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/node"
)

// clusterFlags make serve one node of several.
type clusterFlags struct {
	Cluster     string `placeholder:"URL|FILE" help:"Serve the world together with other nodes: a broker's nats:// URL, a file that holds it, or env:NAME."`
	ClusterName string `placeholder:"NAME" help:"Which of the broker's clusters to be a node of (default world)."`
	Advertise   string `placeholder:"HOST:PORT" help:"The address that players are given, if they do not reach this machine at its own."`
}

// runningServer is a single server or a cluster's node.
type runningServer struct {
	*server.Server
	// done is closed if it stops by itself.
	done <-chan struct{}
	stop func() error
}

func (f clusterFlags) startServer(ctx context.Context, config server.Config) (runningServer, error) {
	if host, port, _ := net.SplitHostPort(f.Advertise); f.Advertise != "" && (host == "" || !isPort(port)) {
		return runningServer{}, fmt.Errorf("--advertise must be HOST:PORT, as in games.example.org:7450, not %q", f.Advertise)
	}
	config.Advertise = f.Advertise
	if f.Cluster != "" {
		return f.joinCluster(ctx, config)
	} else if f.ClusterName != "" {
		return runningServer{}, errors.New("--cluster-name needs --cluster")
	}
	running, err := server.Start(ctx, config)
	if err != nil {
		return runningServer{}, err
	}
	return runningServer{Server: running, stop: running.Close}, nil
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port != 0
}

func (f clusterFlags) joinCluster(ctx context.Context, config server.Config) (runningServer, error) {
	conn, err := broker.Connect(f.Cluster, "gatecraft node", broker.WithLogging(config.Log))
	if err != nil {
		return runningServer{}, fmt.Errorf("--cluster: %w", err)
	}
	joined, err := node.Join(ctx, config, conn, cmp.Or(f.ClusterName, cluster.DefaultName))
	if err != nil {
		return runningServer{}, err
	}
	return runningServer{joined.Server(), joined.Done(), joined.Close}, nil
}
