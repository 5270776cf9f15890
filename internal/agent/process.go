package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	// maxReply is hundreds of times what a brief asks for.
	maxReply = 1 << 20
	// keptTail is how much of a failed command's output is quoted.
	keptTail = 300
	// drainTime is how long a process that outlives the command may hold its output open.
	drainTime = 2 * time.Second
)

var errTooLong = errors.New("the reply is over 1 MiB")

func (r *Runner) run(ctx context.Context, task, brief string) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("no reply within %s; --timeout allows more", r.Timeout))
	defer cancel()
	stdout, stderr := &capped{stop: stop}, &Tail{Size: keptTail}
	err := Shell{r.Command, r.Dir, []string{"PREFLIGHT_TASK=" + task}, strings.NewReader(brief), stdout, stderr}.Run(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		if len(stderr.kept) == 0 {
			_, _ = stderr.Write(stdout.kept) // some agents complain on stdout
		}
		said := strings.Join(strings.Fields(stderr.String()), " ")
		return nil, errors.New(strings.TrimSuffix("the agent ended with "+err.Error()+": "+said, ": "))
	}
	return stdout.kept, nil
}

// A Shell is a command line of the user's, and its surroundings.
type Shell struct {
	Command, Dir   string
	Env            []string // besides ours
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command. All that it started ends with it, with ctx, or with this process.
func (s Shell) Run(ctx context.Context) error {
	group, err := newGroup()
	if err != nil {
		return err
	}
	defer group.end()
	cmd := group.command(ctx, s.Command)
	// With a hook's variables, the command's own git calls would write to the user's index.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }), s.Env...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Dir, s.Stdin, s.Stdout, s.Stderr
	cmd.WaitDelay = drainTime
	cmd.Cancel = func() error { group.end(); return nil }
	if err := group.start(cmd); err != nil {
		return err
	}
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// capped keeps a reply, and stops the command whose reply is too long.
type capped struct {
	kept []byte
	stop context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if len(c.kept)+len(p) > maxReply {
		c.stop(errTooLong)
		return 0, errTooLong
	}
	c.kept = append(c.kept, p...)
	return len(p), nil
}

// A Tail keeps the last Size bytes that are written to it.
type Tail struct {
	Size int
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p[max(0, len(p)-t.Size):]...)
	t.kept = t.kept[max(0, len(t.kept)-t.Size):]
	return len(p), nil
}

func (t *Tail) String() string { return string(t.kept) }
