package syntax

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// childArgument, as the first argument, makes any binary with this package a parser.
const childArgument = "--serve-syntax"

const (
	// stallLimit ends a parse. No file within MaxFileSize takes a tenth of it.
	stallLimit = 10 * time.Second
	// stalledExit is the exit code of a child that gave up.
	stalledExit = 86
)

type task int

const (
	checkSearch task = iota
	findMatches
	outlineFile
)

type request struct {
	Task   task
	Search Search
	Text   []byte
	Calls  bool
}

type response struct {
	Literals []string
	Ranges   [][2]int
	Outline  Outline
	Bad      *BadSearch
	Skipped  *Skipped
}

// A child is a parser process. It ends when its input does, so none outlives us.
type child struct {
	cmd     *exec.Cmd
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// slots holds one for each core: an idle child, or nil where none was started.
var slots = func() chan *child {
	slots := make(chan *child, runtime.GOMAXPROCS(0))
	for range cap(slots) {
		slots <- nil
	}
	return slots
}()

func startChild(argument string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, argument)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &child{cmd, gob.NewEncoder(in), gob.NewDecoder(bufio.NewReader(out))}, cmd.Start()
}

// ask has a child do one task.
func ask(ctx context.Context, r *request) (answer response, err error) {
	switch {
	case !hasParsers:
		return answer, ErrNoParser
	case len(r.Text) > MaxFileSize:
		return answer, tooLarge(len(r.Text))
	}
	c := <-slots
	defer func() { slots <- c }()
	if c == nil {
		if c, err = startChild(childArgument); err != nil {
			c = nil
			return answer, fmt.Errorf("cannot start a process to parse in: %w", err)
		}
	}
	process := c.cmd.Process
	stop := context.AfterFunc(ctx, func() { _ = process.Kill() })
	if err = c.encoder.Encode(r); err == nil {
		err = c.decoder.Decode(&answer)
	}
	if stop() && err == nil {
		return answer, answer.err()
	}
	_ = process.Kill()
	_ = c.cmd.Wait() // how it ended is read below
	stalled := c.cmd.ProcessState.ExitCode() == stalledExit
	c = nil
	switch {
	case ctx.Err() != nil:
		return response{}, ctx.Err()
	case stalled:
		return response{}, stalledOn(r.Search.Language)
	}
	return response{}, &Skipped{"it crashed the " + r.Search.Language + " grammar"}
}

func stalledOn(language string) *Skipped { return &Skipped{"it stalled the " + language + " grammar"} }

func (r *response) err() error {
	switch {
	case r.Bad != nil:
		return r.Bad
	case r.Skipped != nil:
		return r.Skipped
	}
	return nil
}
