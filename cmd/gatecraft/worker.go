package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/nats-io/nats.go"

	"gatecraft/logic/speculation"
	"gatecraft/net/broker"
	"gatecraft/server"
	"gatecraft/server/offload"
)

// The bounds on --slots, and on --memory in MiB.
const (
	maxSlots                   = 1024
	minMemoryMiB, maxMemoryMiB = 128, 1 << 20
)

type workerCommand struct {
	NATS   string `name:"nats" xor:"way" placeholder:"URL|FILE" help:"Take requests from this broker: its URL, a file that holds that, or env:NAME."`
	HTTP   string `name:"http" xor:"way" placeholder:"HOST:PORT" help:"Answer HTTP requests here. Port 0 picks a free port."`
	Lambda bool   `xor:"way" help:"Answer the function URL of AWS Lambda. There, the program does so when it is given no arguments."`
	Slots  int    `placeholder:"N" help:"How many requests to work on at once (default: one for each core)."`
	Memory int    `default:"4096" env:"AWS_LAMBDA_FUNCTION_MEMORY_SIZE" placeholder:"MIB" help:"The memory to stay within (default ${default}, or on Lambda the function's). A construct that needs more is refused."`

	TokenFile string `placeholder:"FILE" help:"For HTTP and Lambda, a file that holds the bearer token (default: the variable GATECRAFT_WORKER_TOKEN)."`
	Dir       string `default:"worker" placeholder:"DIR" help:"For HTTP, the folder for the token and the certificate that it makes if it needs them, and for its link (default ${default})."`
	certificateFlags
}

func (*workerCommand) Help() string {
	return `It holds no world, so start and stop as many as you like. When it is ready it prints "worker:" and, for HTTP,
the URL for "serve --offload".

Example:
  gatecraft worker --nats broker.link`
}

func (c *workerCommand) Run(ctx context.Context) error {
	if err := checkRange("--memory", c.Memory, minMemoryMiB, maxMemoryMiB); err != nil {
		return err
	}
	// The last quarter is for requests, replies and garbage.
	debug.SetMemoryLimit(int64(c.Memory) << 20)
	simulator := speculation.NewSimulator(c.Memory << 20 / 4 * 3)
	worker := offload.Worker{
		Simulate: simulator.Simulate,
		Slots:    cmp.Or(c.Slots, runtime.GOMAXPROCS(0)),
		Log:      slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
	if err := checkRange("--slots", worker.Slots, 1, maxSlots); err != nil {
		return err
	}
	if c.NATS != "" {
		return serveNATS(ctx, worker, c.NATS)
	}
	token, err := offload.LoadToken(c.TokenFile)
	switch {
	case err != nil:
		return err
	case c.Lambda:
		return serveLambda(ctx, worker, token)
	case c.HTTP == "":
		return errors.New("say where requests come from, with --nats URL, --http HOST:PORT or --lambda")
	}
	url, wait, err := worker.ListenHTTP(
		ctx,
		offload.HTTPConfig{Listen: c.HTTP, Host: c.Host, Token: token, CertFile: c.TLSCert, KeyFile: c.TLSKey, Dir: c.Dir},
	)
	if err != nil {
		return err
	}
	if _, err := fmt.Println("worker:", url); err != nil {
		return err
	}
	return wait()
}

func serveNATS(ctx context.Context, worker offload.Worker, url string) error {
	conn, err := broker.Connect(url, "gatecraft worker", broker.WithLogging(worker.Log))
	if err != nil {
		return fmt.Errorf("--nats: %w", err)
	}
	defer conn.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn.SetClosedHandler(func(*nats.Conn) { stop() })
	wait, err := worker.JoinNATS(ctx, conn)
	if err != nil {
		return err
	}
	if _, err := fmt.Println("worker: ready"); err != nil {
		return err
	}
	wait()
	if conn.IsClosed() {
		return fmt.Errorf("the broker turned this worker away for good: %w", conn.LastError())
	}
	return nil
}

func serveLambda(ctx context.Context, worker offload.Worker, token offload.Token) error {
	if os.Getenv(offload.LambdaVariable) == "" {
		return fmt.Errorf("--lambda works only within AWS Lambda or its emulator, which set %s", offload.LambdaVariable)
	}
	if token == "" {
		return fmt.Errorf("set %s in the function's environment", offload.TokenVariable)
	}
	go worker.RunLambda(ctx, token)
	<-ctx.Done()
	return nil
}

// offloadFlags configure the connection of serve to workers.
type offloadFlags struct {
	Offload string `placeholder:"URL|FILE" help:"Send heavy constructs to workers: a broker's nats:// URL, an https:// one, a file that holds either, or env:NAME."`
}

// dialWorkers sets config.Offload, if --offload is given. Call disconnect once the server has stopped.
func (f offloadFlags) dialWorkers(config *server.Config) (disconnect func(), err error) {
	if f.Offload == "" {
		return func() {}, nil
	}
	caller, err := offload.Dial(f.Offload, config.Log)
	if err != nil {
		return nil, fmt.Errorf("--offload: %w", err)
	}
	config.Offload = caller.Call
	return caller.Close, nil
}
