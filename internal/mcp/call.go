package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// maxOutput bounds what each of a command's two streams adds to a model's context.
const maxOutput = 256 << 10

// call reports a failure in the result, where the model reads it and can try again.
func (s *Server) call(ctx context.Context, t *tool, given arguments) (result toolResult) {
	if err := s.run(ctx, t, given, &result); err != nil {
		result.IsError = true
		result.add("could not check: " + err.Error())
	}
	return result
}

func (s *Server) run(ctx context.Context, t *tool, given arguments, result *toolResult) error {
	dir, err := os.MkdirTemp("", "preflight-mcp-")
	if err != nil {
		return fmt.Errorf("%w; make the temporary directory writable", err)
	}
	defer os.RemoveAll(dir)
	in, err := t.invoke(given, s.Root, dir)
	if err != nil {
		return err
	}
	program, err := s.locate(in.program)
	if err != nil {
		return err
	}
	for path, text := range in.documents {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}

	var stdout, stderr cappedOutput
	cmd := exec.CommandContext(ctx, program, in.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Root, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "NO_COLOR=1")
	// An interrupt lets the command end its own children. It is killed if it does not.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	err = cmd.Run()
	for _, output := range []*cappedOutput{&stdout, &stderr} {
		// Without its directory, a document is called by the name of its argument.
		result.add(strings.ReplaceAll(output.String(), dir+string(filepath.Separator), ""))
	}
	switch {
	case err == nil:
		result.add("exit 0")
	case cmd.ProcessState.ExitCode() == 1:
		result.add("exit 1: there are findings")
	default:
		return fmt.Errorf("%s: %w", t.command, err)
	}
	return nil
}

// locate prefers the program that was installed with this one. driftsweep is a
// binary of its own so that preflight need not load PostgreSQL's parser.
func (s *Server) locate(program string) (string, error) {
	if program == "preflight" {
		return s.Executable, nil
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(s.Executable), program), program} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New(program + " is neither beside preflight nor on PATH; install it as you did preflight")
}

// cappedOutput keeps the start of what is written, and counts the rest.
type cappedOutput struct {
	start []byte
	total int64
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	o.start = append(o.start, p[:min(len(p), maxOutput-len(o.start))]...)
	o.total += int64(len(p))
	return len(p), nil
}

func (o *cappedOutput) String() string {
	if o.total <= maxOutput {
		return string(o.start)
	}
	kept := o.start
	if end := bytes.LastIndexByte(kept, '\n'); end >= 0 {
		kept = kept[:end]
	}
	return fmt.Sprintf("%s\n[cut: %d of %d bytes are shown; narrow the call, or run the command in a shell]\n", kept, len(kept), o.total)
}
