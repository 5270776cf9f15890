package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// safeOptions turn off the programs that a repository's configuration could
// have any command start. Diff drivers and signatures are turned off where a
// command takes them; filters never run, since no command here converts a file.
var safeOptions = []string{
	"--no-pager",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
}

// child is one git process.
type child struct {
	*exec.Cmd
	ctx    context.Context
	name   string
	stderr strings.Builder
}

// command prepares git with args, which may begin with "-c" settings.
func (r *Repo) command(ctx context.Context, args ...string) *child {
	c := &child{Cmd: exec.CommandContext(ctx, "git", slices.Concat(safeOptions, args)...), ctx: ctx}
	for args[0] == "-c" {
		args = args[2:]
	}
	c.name = args[0]
	c.Dir, c.Env, c.Stderr = r.Dir, r.env, &c.stderr
	// On Windows "git" is a launcher, whose own child can keep the pipes open.
	c.WaitDelay = 10 * time.Second
	return c
}

// output runs git to its end and returns what it printed.
func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	var stdout chunks
	c := r.command(ctx, args...)
	c.Stdout = &stdout
	if err := c.Run(); err != nil {
		return "", c.explain(err)
	}
	return strings.Join(stdout, ""), nil
}

// chunks collects output in less than half the memory of a buffer that doubles.
type chunks []string

func (c *chunks) Write(p []byte) (int, error) {
	*c = append(*c, string(p))
	return len(p), nil
}

// explain turns the error of a finished child into one that says why.
func (c *child) explain(err error) error {
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	return &commandError{name: c.name, stderr: strings.Join(strings.Fields(c.stderr.String()), " "), err: err}
}

type commandError struct {
	name   string
	stderr string
	err    error
}

func (e *commandError) Error() string {
	if e.stderr == "" {
		return fmt.Sprintf("git %s: %v", e.name, e.err)
	}
	return fmt.Sprintf("git %s: %s", e.name, strings.TrimPrefix(e.stderr, "fatal: "))
}

func (e *commandError) Unwrap() error { return e.err }

// complains reports whether git failed with a message that holds text.
func complains(err error, text string) bool {
	failure, ok := errors.AsType[*commandError](err)
	return ok && strings.Contains(failure.stderr, text)
}

// saidNo reports whether git exited with 1, its status for "there is none".
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// isObjectID reports whether s is a full SHA-1 or SHA-256 id.
func isObjectID(s string) bool {
	if len(s) != 40 && len(s) != 64 {
		return false
	}
	for _, c := range []byte(s) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}
