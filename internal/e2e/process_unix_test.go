//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/preflight/preflight/internal/report"
)

// printingCommands returns command lines, and how each exits in a stalePack.
func printingCommands() map[string]int {
	commands := map[string]int{"brief": 0, "facts": 0, "--files": 0, "exempt list": 0, "--version": 0, "--fail-on never": 0}
	for _, format := range report.Formats() {
		commands["--format "+format] = 1
	}
	return commands
}

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { reader.Close(); writer.Close() })
	return reader, writer
}

// This test is not parallel: a child that another test starts would hold the
// pipe open for a moment.
func TestClosedPipeIsQuietAndKeepsTheExitCode(t *testing.T) {
	repo := stalePack(t)
	reader, writer := pipe(t)
	must(t, reader.Close())
	for command, code := range printingCommands() {
		p := preflight(t, repo.Dir, strings.Fields(command)...)
		p.Stdout = writer
		p.exits(code).says(`\A\z`)
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skipf("there is no device that is always full: %v", err)
	}
	defer full.Close()
	repo := stalePack(t)
	for command := range printingCommands() {
		p := preflight(t, repo.Dir, strings.Fields(command)...)
		p.Stdout = full
		p.exits(2).says(`no space left on device`)
	}
}

// interrupt signals a process that leads its own group, and not its children,
// which it must end itself.
func (p *process) interrupt(signal os.Signal) {
	p.t.Helper()
	must(p.t, p.Process.Signal(signal))
	p.exits(2).says(`\Apreflight: interrupted\n\z`)
	if err := syscall.Kill(-p.Process.Pid, 0); !errors.Is(err, syscall.ESRCH) {
		p.t.Errorf("a child outlives the run (%v)", err)
	}
}

func TestInterruptWhileGitWorksLeavesNothing(t *testing.T) {
	t.Parallel()
	realGit, err := exec.LookPath("git")
	must(t, err)
	for _, slow := range []string{"ls-files", "log", "cat-file"} {
		t.Run(slow, func(t *testing.T) {
			t.Parallel()
			repo, dir := stalePack(t), t.TempDir()
			started := filepath.Join(dir, "started")
			mkfifo(t, started)
			// Opened for writing too, so that neither side waits to open it.
			signals, err := os.OpenFile(started, os.O_RDWR, 0)
			must(t, err)
			defer signals.Close()
			stalls := fmt.Sprintf("case \" $* \" in *' %s '*) echo >'%s'; exec sleep 600;; esac\nexec '%s' \"$@\"\n", slow, started, realGit)
			writeProgram(t, filepath.Join(dir, "git"), stalls)

			p := preflight(t, repo.Dir, "exempt", "add", "--all", "--reason", "r")
			p.Env = append(p.Env, "PATH="+dir+":"+os.Getenv("PATH"))
			p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			must(t, p.Start())
			awaitByte(t, signals)
			p.interrupt(os.Interrupt)
			if status := repo.Git("status", "--porcelain", "--ignored"); status != "?? skills/deploy/" {
				t.Errorf("the run left files behind:\n%s", status)
			}
		})
	}
}

func TestInterruptWhileTheReaderStalls(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	repo.Write("many.md", strings.Repeat(staleLine+"\n", 5000)) // more than a pipe holds
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		reader, writer := pipe(t)
		p := preflight(t, repo.Dir, "--format", "json")
		p.Stdout, p.SysProcAttr = writer, &syscall.SysProcAttr{Setpgid: true}
		must(t, p.Start())
		awaitByte(t, reader)
		p.interrupt(signal)
	}
}

func awaitByte(t *testing.T, file *os.File) {
	t.Helper()
	read := make(chan error, 1)
	go func() {
		_, err := file.Read(make([]byte, 1))
		read <- err
	}()
	select {
	case err := <-read:
		must(t, err)
	case <-time.After(hangLimit):
		t.Fatalf("nothing was written to %s", file.Name())
	}
}

// writeProgram lets no other test fork meanwhile: a child would hold the file
// open for writing, and then it could not be run.
func writeProgram(t *testing.T, path, script string) {
	t.Helper()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755))
}
