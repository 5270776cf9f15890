package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/git"
)

// A command is a program to run, with its arguments.
type command struct {
	Dir  string
	Args []string
	// Searches is set for a program whose exit code 1 only tells what it found.
	Searches bool
}

func (c command) with(args ...string) command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// run sends the output to stdout, or to the null device if that is nil.
func (c command) run(ctx context.Context, stdout io.Writer) (*os.ProcessState, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, stdout, &stderr
	cmd.Env = git.CleanEnv(cmd.Environ())
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && c.Searches && exit.ExitCode() == 1 {
		err = nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(c.Args[0]), err, strings.TrimSpace(stderr.String()))
	}
	return cmd.ProcessState, nil
}

func (c command) output(ctx context.Context) ([]byte, error) {
	var stdout bytes.Buffer
	_, err := c.run(ctx, &stdout)
	return stdout.Bytes(), err
}
