//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/preflight/preflight/internal/gittest"
)

// planted is the repository of testdata/reviews.
type planted struct {
	*gittest.Repo
	t       *testing.T
	env     []string
	replies string
}

func newPlanted(t *testing.T) planted {
	t.Helper()
	fixtures, err := filepath.Abs(filepath.Join(moduleRoot, "testdata", "reviews"))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := txtar.ParseFile(filepath.Join(fixtures, "repository.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	env, err := environment(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	replies := filepath.Join(fixtures, "model-written")
	p := planted{gittest.New(t), t, append(env, "REPLIES="+replies), replies}
	for _, isSecond := range []bool{false, true} {
		for _, file := range archive.Files {
			if name, second := strings.CutPrefix(file.Name, "second/"); second == isSecond {
				p.Write(name, string(file.Data))
			}
		}
		p.Commit("Work on ferry")
	}
	return p
}

func (p planted) run(wantExit int, args ...string) []byte {
	p.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(binDir, "preflight"), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.Dir, p.env, &stderr
	out, _ := cmd.Output() // the exit code is judged below
	if cmd.ProcessState.ExitCode() != wantExit {
		p.t.Fatalf("%v: want exit %d, got %v\n%s%s", args, wantExit, cmd.ProcessState, out, &stderr)
	}
	return out
}

const replayModel = `cat "$REPLIES/$PREFLIGHT_TASK.md"`

func TestModelRepliesConfirmEveryPlantedFault(t *testing.T) {
	p := newPlanted(t)
	p.run(0, "--fail-on", "note")
	var merged struct {
		Findings []struct {
			Path  string
			Line  int
			Class string `json:"evidence_class"`
		}
	}
	if err := json.Unmarshal(p.run(1, "sweep", "run", "--format", "json", "--agent", replayModel), &merged); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range merged.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Class))
	}
	slices.Sort(got)
	want := []string{"CHANGELOG.md:6 R", "CONTRIBUTING.md:5 R", "README.md:12 R", "README.md:16 R",
		"deploy/defaults.json:3 R", "docs/retries.md:3 R", "ferry/upload.py:12 R"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStoredSweepOpens(t *testing.T) {
	p := newPlanted(t)
	for sample, name := range map[string]string{"sweep-v1.json": "sweep.json", "dismissals-v1.json": "dismissals.json", "history-v1.md": "history.md"} {
		data, err := os.ReadFile(filepath.Join(moduleRoot, "testdata", "formats", sample))
		if err != nil {
			t.Fatal(err)
		}
		p.Write(".preflight/"+name, "\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n"))
	}
	for _, want := range []string{"deferred  README.md:16", "dismissed docs/retries.md:3", "sweep 1, iteration 1"} {
		if out := p.run(1, "sweep", "status"); !strings.Contains(string(out), want) {
			t.Errorf("want %q in\n%s", want, out)
		}
	}
	if out := p.run(1, "sweep", "run", "--agent", replayModel); !strings.Contains(string(out), "docs/retries.md:3 is suppressed") {
		t.Errorf("the dismissal was not read:\n%s", out)
	}
	history, _ := os.ReadFile(p.Path(".preflight/history.md"))
	if newer, older := strings.Index(string(history), "| 1 iter 2 |"), strings.Index(string(history), "| 1 iter 1 |"); newer < 0 || older < newer {
		t.Errorf("want the new row above the stored one:\n%s", history)
	}
}

func TestModelSearchersLoseNoClaimOnASharedLine(t *testing.T) {
	p := newPlanted(t)
	var result struct {
		Findings []struct {
			Title, Status string
			AlsoClaimed   []string
		}
	}
	replies := filepath.Join(p.replies, "angle-")
	out := p.run(1, "angles", "merge", "--task", "uploads", "--goal", "failed uploads that go unnoticed", replies+"content.md", replies+"error-paths.md")
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatal(err)
	}
	for _, claim := range []string{"return None", "checksum", "No timeout", "same URL", "redirect"} {
		if !strings.Contains(fmt.Sprint(result.Findings), claim) {
			t.Errorf("the claim about %q is in no finding", claim)
		}
	}
	for _, f := range result.Findings {
		if f.Status != "confirmed" {
			t.Errorf("%q is %s, and its quote is true", f.Title, f.Status)
		}
	}
}
