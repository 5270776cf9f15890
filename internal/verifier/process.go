package verifier

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func (s *sandbox) lookPath(name string) (string, error) {
	if name == "preflight" {
		if s.self == "" {
			return "", refuse("\"preflight match\" is not available here; use grep or rg")
		}
		// A relative path would be looked for under the root.
		self, err := filepath.Abs(s.self)
		if err != nil {
			return "", refuse("%q cannot be located: %v", s.self, err)
		}
		return self, nil
	}
	for _, dir := range s.path {
		if file, ok := executableIn(dir, name); ok && s.isOutside(file) {
			return file, nil
		}
	}
	return "", refuse("%q is not installed on PATH outside the root; install it, or use another of %s", name, strings.Join(Programs(), ", "))
}

func (s *sandbox) environment() []string {
	// In the C locale grep does not take a Latin-1 file for a binary one.
	env := []string{"LC_ALL=C", "PATH=" + strings.Join(s.path, string(os.PathListSeparator))}
	// git, under "preflight match", needs the user's safe.directory.
	for _, name := range []string{"HOME", "USERPROFILE"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// execute runs a program to its end. A nil stdin reads as empty.
func (s *sandbox) execute(ctx context.Context, file string, args []string, stdin io.Reader) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	out := limitedOutput{stop: cancel}
	cmd := exec.CommandContext(ctx, file, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout = s.resolved, s.environment(), stdin, &out
	cmd.WaitDelay = time.Second
	killGroupOnCancel(cmd)
	err := cmd.Run()
	switch {
	case out.overflowed:
		return Result{}, errOutputLimit
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case cmd.ProcessState == nil || !cmd.ProcessState.Exited():
		return Result{}, refuse("%q did not run to its end: %v", filepath.Base(file), err)
	}
	return Result{Output: out.text.String(), ExitCode: cmd.ProcessState.ExitCode()}, nil
}

type limitedOutput struct {
	text       strings.Builder
	stop       func()
	overflowed bool
}

func (o *limitedOutput) Write(p []byte) (int, error) {
	if o.text.Len()+len(p) > outputLimit {
		o.overflowed = true
		o.stop()
		return 0, errOutputLimit
	}
	return o.text.Write(p)
}
