// Package plugin speaks versions 5 and 6 of the provider plugin protocol, as
// far as planning needs. It has no call that reads or changes infrastructure.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// ErrCrashed is the error of a call that the provider did not answer.
var ErrCrashed = errors.New("the provider crashed")

const startTimeout = time.Minute

// Client is one running provider.
type Client struct {
	process  *goplugin.Client
	conn     *grpc.ClientConn
	protocol protocol
	meta     message
	kill     context.CancelFunc
	stderr   panicLine
}

// Start runs a provider in dir with env and nothing else of this process's
// environment. It lives until Close, or until ctx is done.
func Start(ctx context.Context, binary, dir string, env []string) (*Client, error) {
	c := &Client{}
	ctx, c.kill = context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, binary)
	cmd.Dir, cmd.Env = dir, env
	killWithChildren(cmd)
	plugins := map[int]goplugin.PluginSet{}
	for version := range protocols {
		plugins[version] = goplugin.PluginSet{}
	}
	c.process = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: goplugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: plugins,
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		StartTimeout:     startTimeout,
		Logger:           hclog.NewNullLogger(),
		Stderr:           &c.stderr,
	})
	connection, err := c.process.Client()
	if err != nil {
		c.Close()
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return nil, errors.New(strings.TrimRight(firstLine, ": "))
	}
	c.conn = connection.(*goplugin.GRPCClient).Conn
	c.protocol = protocols[c.process.NegotiatedVersion()]
	return c, nil
}

// Close kills the provider and waits for it. It holds nothing worth a clean exit.
func (c *Client) Close() {
	c.kill()
	c.process.Kill()
}

// invoke closes the client when a call gets no answer.
func (c *Client) invoke(ctx context.Context, method string, request message) (message, error) {
	var response message
	err := c.conn.Invoke(ctx, c.protocol.service+method, &request, &response,
		grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err == nil {
		return response, nil
	}
	c.Close()
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		return nil, context.DeadlineExceeded
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("%w: %s", ErrCrashed, c.stderr.or(err.Error()))
}

// panicLine keeps the line in which a provider says why it died.
type panicLine struct {
	mu   sync.Mutex
	line string
}

func (p *panicLine) Write(line []byte) (int, error) {
	const prefix = "panic: "
	if len(line) > len(prefix) && string(line[:len(prefix)]) == prefix {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.line = string(line)
	}
	return len(line), nil
}

func (p *panicLine) or(fallback string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.line == "" {
		return fallback
	}
	return p.line
}
