// Package mcp serves the commands that are safe for an agent to call, over the
// Model Context Protocol's stdio transport.
//
// The official Go SDK is not used: linking it adds most of a millisecond to the
// start of every run, and a server of tools alone needs little of it.
package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// maxMessage has room for several replies of the largest size that a merge reads.
const maxMessage = 64 << 20

// A Server answers one client.
type Server struct {
	Root       string // the only directory that tools read
	Executable string // the preflight binary
	Version    string
}

// Serve answers requests until the input ends and those received are answered,
// or until ctx is done.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return serve(ctx, in, out, s.Version, s.call)
}

type callFunc func(context.Context, *tool, arguments) toolResult

type connection struct {
	version string
	call    callFunc
	stop    context.CancelCauseFunc
	// idle is closed when every call received so far has ended.
	idle chan struct{}

	mu      sync.Mutex
	out     *json.Encoder
	pending map[string]context.CancelFunc // by request id
}

func serve(ctx context.Context, in io.Reader, out io.Writer, version string, call callFunc) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &connection{
		version: version, call: call, stop: stop, idle: make(chan struct{}),
		out: json.NewEncoder(out), pending: map[string]context.CancelFunc{},
	}
	close(c.idle)
	lines := make(chan []byte)
	go c.read(ctx, in, lines)
	for open := true; open; {
		var line []byte
		select {
		case <-ctx.Done():
			open = false
		case line, open = <-lines:
			c.receive(ctx, line)
		}
	}
	<-c.idle
	return context.Cause(ctx)
}

// read has a goroutine of its own, since a blocked read cannot be interrupted.
func (c *connection) read(ctx context.Context, in io.Reader, lines chan<- []byte) {
	defer close(lines)
	reader := bufio.NewReader(in)
	for {
		line, err := readLine(reader)
		select {
		case lines <- line:
		case <-ctx.Done():
			return
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				c.stop(fmt.Errorf("cannot read from the client: %w", err))
			}
			return
		}
	}
}

// readLine consumes a whole line, but stops keeping it once it is over maxMessage.
func readLine(reader *bufio.Reader) (line []byte, err error) {
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxMessage {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (c *connection) receive(ctx context.Context, line []byte) {
	if len(line) > maxMessage {
		c.refuse(nil, invalidRequest, "the message is over 64 MiB; send less at once")
		return
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	var r request
	switch {
	case len(line) == 0:
	case !json.Valid(line):
		c.refuse(nil, parseError, "the line is not JSON; send one message a line")
	case json.Unmarshal(line, &r) != nil || r.JSONRPC != "2.0" || r.Method == "" || !r.hasValidID():
		c.refuse(r.ID, invalidRequest, "this is not a JSON-RPC 2.0 request; send one object with a method, and no batch")
	case r.ID == nil:
		c.notice(r)
	default:
		c.answer(ctx, r)
	}
}

// notice handles a notification, which is never answered.
func (c *connection) notice(r request) {
	var p struct {
		RequestID json.RawMessage `json:"requestId"`
	}
	if r.Method != "notifications/cancelled" || json.Unmarshal(r.Params, &p) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, ok := c.pending[string(p.RequestID)]; ok {
		cancel()
	}
}

// enqueue runs calls one at a time and in order, since a merge changes what the next one sees.
func (c *connection) enqueue(ctx context.Context, id json.RawMessage, work func(context.Context) any) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	c.pending[string(id)] = cancel
	c.mu.Unlock()
	earlier, done := c.idle, make(chan struct{})
	c.idle = done
	go func() {
		defer close(done)
		defer cancel()
		<-earlier
		result := work(ctx)
		c.mu.Lock()
		delete(c.pending, string(id))
		c.mu.Unlock()
		if ctx.Err() == nil {
			c.send(response{ID: id, Result: result})
		}
	}()
}

func (c *connection) refuse(id json.RawMessage, code int, message string) {
	c.send(response{ID: id, Error: &failure{Code: code, Message: message}})
}

func (c *connection) send(r response) {
	r.JSONRPC = "2.0"
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.out.Encode(r); err != nil {
		c.stop(fmt.Errorf("cannot write to the client: %w", err))
	}
}
