//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

// lineReporter is an agent for which the angle aN finds a fault on line N of faults.txt.
const lineReporter = `n=${PREFLIGHT_TASK#a}
echo "{\"findings\": [{\"title\": \"fault $n\", \"locations\": [\"faults.txt:$n\"], \"evidence\": \"fault number $n\", \"severity\": \"low\"}]}"
`

func faultyRepo(t *testing.T, faults int) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	var lines strings.Builder
	for i := range faults {
		fmt.Fprintf(&lines, "fault number %d\n", i+1)
	}
	repo.Write("faults.txt", lines.String())
	repo.Commit("Add faults")
	return repo
}

func wantJournal(t *testing.T, repo *gittest.Repo, rounds, faults int) {
	t.Helper()
	var journal struct {
		Round    int
		Seen     []string
		Findings []struct{ Status string }
	}
	must(t, json.Unmarshal([]byte(readFile(t, repo.Path(".preflight/quality-journals/t.json"))), &journal))
	if journal.Round != rounds || len(journal.Seen) != faults || len(journal.Findings) != faults {
		t.Fatalf("the journal is %+v, want %d rounds and %d faults", journal, rounds, faults)
	}
}

func TestAnglesResumeAfterAKill(t *testing.T) {
	t.Parallel()
	repo, dir := faultyRepo(t, 8), t.TempDir()
	stalled, script := filepath.Join(dir, "stalled"), filepath.Join(dir, "agent")
	mkfifo(t, stalled)
	signals, err := os.OpenFile(stalled, os.O_RDWR, 0)
	must(t, err)
	defer signals.Close()
	// Round 1 has a1 to a6. In round 2, a7 answers and then a8 stalls, once.
	writeProgram(t, script, fmt.Sprintf(`cd '%s'
echo "$PREFLIGHT_TASK" >>asked
if [ "$PREFLIGHT_TASK" = a8 ] && mkdir once 2>/dev/null; then echo >stalled; exec sleep 60; fi
`, dir)+lineReporter)
	args := []string{"angles", "run", "faults", "--task", "t", "--angles", "a1,a2,a3,a4,a5,a6,a7,a8", "--rounds", "2", "--jobs", "1", "--agent", script}

	killed := preflight(t, repo.Dir, args...)
	killed.Stdout, killed.Stderr = nil, nil
	must(t, killed.Start())
	awaitByte(t, signals)
	must(t, killed.Process.Kill())
	killed.exits(-1)
	wantJournal(t, repo, 1, 6)

	resumed := preflight(t, repo.Dir, args...).exits(1).says(`resuming task t after round 1`).says(`8 confirmed`)
	resumed.prints(`"id": "faults.txt:1#fault-1"`).prints(`a1 repeats faults.txt:1#fault-1`)
	wantJournal(t, repo, 2, 8)
	asked := strings.Fields(readFile(t, filepath.Join(dir, "asked")))
	if want := strings.Fields("a1 a2 a3 a4 a5 a6 a7 a8 a8 a1 a2 a3 a4"); !slices.Equal(asked, want) {
		t.Errorf("asked %v, want %v", asked, want)
	}
}

func TestAnglesAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	const runs = 6
	repo, dir := faultyRepo(t, runs), t.TempDir()
	script := filepath.Join(dir, "agent")
	// No agent answers until all have been asked, so that the merges collide.
	writeProgram(t, script, fmt.Sprintf(`cd '%s'
touch "asked-$PREFLIGHT_TASK"
until [ "$(ls asked-* | wc -l)" -ge %d ]; do sleep 0.05; done
`, dir, runs)+lineReporter)
	var started []*process
	for i := range runs {
		p := preflight(t, repo.Dir, "angles", "run", "faults", "--task", "t", "--angles", fmt.Sprint("a", i+1), "--agent", script)
		must(t, p.Start())
		started = append(started, p)
	}
	for _, p := range started {
		p.exits(1)
	}
	wantJournal(t, repo, runs, runs)
}
