package angles

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/workspace"
)

var sourceLines = []string{"first line of code", "return the same", "third line of code", "return the same", "fifth line of code"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openFiles(t *testing.T) *workspace.Workspace {
	t.Helper()
	root := t.TempDir()
	for _, name := range []string{"a.txt", "b.txt"} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte(strings.Join(sourceLines, "\n")), 0o644))
	}
	w, err := workspace.Open(t.Context(), workspace.Options{Root: root})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func mergeInto(t *testing.T, w *workspace.Workspace, task string, answers ...Answer) *Result {
	t.Helper()
	s, err := Open(w, Options{Task: task, Goal: "faults", Terms: []string{"code"}})
	must(t, err)
	result, err := s.Merge(t.Context(), Round{Answers: answers}, nil)
	must(t, err)
	return result
}

// randomAnswers mixes true, misplaced and invented quotes, dismissals and failures.
func randomAnswers(rng *rand.Rand) (answers []Answer) {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	for range 2 + rng.IntN(5) {
		var findings []string
		for range rng.IntN(5) {
			line := rng.IntN(len(sourceLines))
			at := fmt.Sprintf(`"%s:%d"`, pick("a.txt", "./a.txt", "b.txt", "gone.txt"), line+1)
			findings = append(findings, fmt.Sprintf(`{"title": %q, "description": %q, "locations": [%s%s], "evidence": %q, "severity": %q%s}`,
				pick("One fault", "one fault!", "Another"), pick("why", "how"), at, pick("", "", `, "b.txt:2"`, `, "a.txt:1-5"`),
				pick(sourceLines[line], sourceLines[line], pick(sourceLines...), "an invented quote"), pick("low", "medium", "critical"),
				pick("", "", "", `, "oracle": "make test"`, `, "status": "dropped"`, `, "status": "dropped", "workDone": true, "reReadSources": [`+at+`]`)))
		}
		text := `{"findings": [` + strings.Join(findings, ",") + `], "filesRead": ["` + pick("a.txt", "x", "y") + `"]}`
		answers = append(answers, Answer{For: pick(DefaultAngles()...), Text: pick(text, text, text, text, "", "no JSON")})
	}
	return answers
}

func TestMergeDoesNotDependOnTheOrderOfReplies(t *testing.T) {
	w, rng := openFiles(t), rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		tasks := []string{fmt.Sprint("plain", i), fmt.Sprint("shuffled", i)}
		for range 2 {
			answers := randomAnswers(rng)
			var journals []string
			for _, task := range tasks {
				mergeInto(t, w, task, answers...)
				data, err := os.ReadFile(filepath.Join(w.Root, stateDir, "quality-journals", task+".json"))
				must(t, err)
				journals = append(journals, string(data))
				rng.Shuffle(len(answers), reflect.Swapper(answers))
			}
			if journals[0] != journals[1] {
				t.Fatalf("case %d:\n%s\n%s", i, journals[0], journals[1])
			}
		}
	}
}

func TestARepeatedRoundIsDry(t *testing.T) {
	w, rng := openFiles(t), rand.New(rand.NewPCG(3, 4))
	wet := 0
	for i := range 60 {
		task := fmt.Sprint("t", i)
		mergeInto(t, w, task, randomAnswers(rng)...)
		answers := randomAnswers(rng)
		first, again := mergeInto(t, w, task, answers...), mergeInto(t, w, task, answers...)
		if !again.Dry || !slices.Equal(first.Seen, again.Seen) {
			t.Fatalf("case %d: seen went from %q to %q", i, first.Seen, again.Seen)
		}
		if !first.Dry {
			wet++
		}
		for _, f := range slices.Concat(first.Findings, again.Findings) {
			if confirmed := f.Status == Confirmed; confirmed != (f.Oracle != "") || !confirmed && f.Severity.rank() > Medium.rank() {
				t.Fatalf("case %d: %+v", i, f)
			}
		}
	}
	if wet == 0 {
		t.Error("no round found anything")
	}
}

func reportOf(title, evidence string, locations ...string) Answer {
	return Answer{For: "content", Text: fmt.Sprintf(`{"findings": [{"title": %q, "evidence": %q, "locations": ["%s"], "severity": "low"}]}`,
		title, evidence, strings.Join(locations, `", "`))}
}

func TestWhatIsNew(t *testing.T) {
	w := openFiles(t)
	for i, tt := range []struct {
		name   string
		second Answer
		dry    bool
	}{
		{"a new title", reportOf("other", sourceLines[1], "a.txt:2"), true},
		{"a range round it", reportOf("other", sourceLines[1], "./a.txt:1-3"), true},
		{"an equal line further down", reportOf("fault", sourceLines[1], "a.txt:4"), false},
		{"another file", reportOf("fault", sourceLines[1], "b.txt:2"), false},
		{"the seen line and an unseen one", reportOf("fault", sourceLines[1], "a.txt:2", "b.txt:2"), false},
	} {
		mergeInto(t, w, fmt.Sprint(i), reportOf("fault", sourceLines[1], "a.txt:2"))
		if dry := mergeInto(t, w, fmt.Sprint(i), tt.second).Dry; dry != tt.dry {
			t.Errorf("%s: dry is %v", tt.name, dry)
		}
	}
}

func TestTaskStaysInTheJournalDirectory(t *testing.T) {
	w := openFiles(t)
	for task, ok := range map[string]bool{"a.b-c_1": true, "..": false, "../x": false, "a/b": false, `a\b`: false, "/x": false, "c:x": false, "a\n": false} {
		if _, err := Open(w, Options{Task: task}); (err == nil) != ok {
			t.Errorf("%q: %v", task, err)
		}
	}
}

func TestStoredJournalKeepsOpening(t *testing.T) {
	sample, err := os.ReadFile("../../testdata/formats/angles-journal-v1.json")
	must(t, err)
	w := openFiles(t)
	dir := filepath.Join(w.Root, stateDir, "quality-journals")
	must(t, os.MkdirAll(dir, 0o777))
	must(t, os.WriteFile(filepath.Join(dir, "old.json"), sample, 0o644))
	result := mergeInto(t, w, "old", reportOf("a new title", sourceLines[0], "a.txt:1"))
	if !result.Dry || result.Round != 2 || len(result.Seen) != 2 || count(result.Findings, NeedsReview) != 1 || len(result.AwaitingRefutation) != 1 {
		t.Errorf("got %+v", result)
	}
	newer := strings.Replace(string(sample), `"formatVersion": 1`, `"formatVersion": 99`, 1)
	if _, err := parseJournal([]byte(newer)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gives %v", err)
	}
}
