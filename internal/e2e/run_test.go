package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/preflight/preflight/internal/gittest"
)

// hangLimit only turns a hang into a failure; no test measures time.
const hangLimit = 3 * time.Minute

const staleLine = "We ship 8 skills.\n"

// stalePack returns a repository whose README.md was true, and is one skill short.
func stalePack(t *testing.T) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	for i := range 8 {
		repo.Write(fmt.Sprintf("skills/s%d/SKILL.md", i), "# Skill\n")
	}
	repo.Write("README.md", staleLine)
	repo.Commit("Write the pack")
	repo.Write("skills/deploy/SKILL.md", "# Deploy\n")
	return repo
}

// A process is one run of a command. Its Cmd may be changed before it starts.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func preflight(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, filepath.Join(binDir, "preflight"), args...), t: t}
	env, err := environment(t.TempDir())
	must(t, err)
	p.Dir, p.Env, p.Stdout, p.Stderr = dir, env, &p.stdout, &p.stderr
	return p
}

// exits runs the process to its end, which must be with that code.
func (p *process) exits(code int) *process {
	p.t.Helper()
	if p.Process == nil {
		must(p.t, p.Start())
	}
	if err := p.Wait(); !errors.As(err, new(*exec.ExitError)) {
		must(p.t, err)
	}
	if p.ProcessState.ExitCode() != code || crash.MatchString(p.stderr.String()) {
		p.t.Fatalf("%q: %v, want exit status %d\n%.2000s\n%.2000s", p.Args[1:], p.ProcessState, code, &p.stdout, &p.stderr)
	}
	return p
}

func (p *process) prints(pattern string) *process {
	p.t.Helper()
	return p.match("stdout", p.stdout.String(), pattern)
}

func (p *process) says(pattern string) *process {
	p.t.Helper()
	return p.match("stderr", p.stderr.String(), pattern)
}

// refuses expects exit 2 with a message, and no part of a report.
func (p *process) refuses(pattern string) {
	p.t.Helper()
	p.exits(2).says(pattern).prints(`\A\z`)
}

func (p *process) match(stream, output, pattern string) *process {
	p.t.Helper()
	if !regexp.MustCompile("(?m)" + pattern).MatchString(output) {
		p.t.Errorf("%q: %s does not match %#q:\n%.2000s", p.Args[1:], stream, pattern, output)
	}
	return p
}

// lastLine keeps a regexp off a report of many megabytes.
func (p *process) lastLine() string {
	output := strings.TrimSuffix(p.stdout.String(), "\n")
	return output[strings.LastIndexByte(output, '\n')+1:]
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
