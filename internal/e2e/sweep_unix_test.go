//go:build unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

const allClear = "echo No findings. Files read: README.md"

func sweepRepository(t *testing.T) (dir string, run func(agent string) *exec.Cmd) {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("README.md", "# ferry\n\nIt retries three times.\n")
	env, err := environment(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return repo.Dir, func(agent string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(binDir, "preflight"), "sweep", "run", "--jobs", "1", "--agent", agent)
		cmd.Dir, cmd.Env = repo.Dir, env
		return cmd
	}
}

func TestKilledSweepLeavesNoAgentAndResumes(t *testing.T) {
	_, run := sweepRepository(t)
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := run(`if [ $PREFLIGHT_TASK = B ]; then exec 3>'` + pipe + `'; sleep 600 & echo up >&3; wait; fi; ` + allClear)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if _, err := bufio.NewReader(held).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	// The pipe ends only when the agent and its child are both gone.
	if _, err := io.ReadAll(held); err != nil {
		t.Fatal(err)
	}
	out, err := run(`test $PREFLIGHT_TASK != A && ` + allClear).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "A: answered in an earlier run") {
		t.Errorf("the run did not resume: %v\n%s", err, out)
	}
}

func TestSweepsAtOnceEachGetARow(t *testing.T) {
	const runs = 6
	dir, run := sweepRepository(t)
	var group sync.WaitGroup
	for range runs {
		group.Go(func() {
			if out, err := run(allClear).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	group.Wait()
	history, err := os.ReadFile(filepath.Join(dir, ".preflight", "history.md"))
	if err != nil || strings.Count(string(history), " iter 1 | A, B, C | 0 |") != runs || strings.Count(string(history), "| Date |") != 1 {
		t.Errorf("want one table of %d rows, got %v\n%s", runs, err, history)
	}
}
