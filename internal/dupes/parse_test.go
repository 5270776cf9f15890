package dupes

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/pattern"
)

func TestSignatureSpellings(t *testing.T) {
	code := pattern.Spec{Language: "go", Code: "f($X)"}
	for bullet, want := range map[string]pattern.Spec{
		"- `a\\(b`":                           {Regex: `a\(b`},
		"- calls that follow the pattern `a`": {Regex: "a"},
		"- pattern (go): `f($X)`":             code,
		"- Regex pattern: `a`":                {Regex: "a"},
		"1. ast-grep pattern (go): `f($X)`":   code,
		"- **pattern** (go) `f($X)`":          code,
		"- pattern: go `f($X)`":               code,
		"- Go pattern: `f($X)`":               code,
		"- pattern: `f($X)` (go)":             code,
		"- `pattern: go: f($X)`":              code,
		"- `pattern:go f($X)`":                code,
		"- `pattern(go): f($X)`":              code,
		"- query (python): `(lambda)`":        {Language: "python", Query: "(lambda)"},
	} {
		if got := signaturesOf(bullet, 1); len(got) != 1 || !reflect.DeepEqual(got[0].Spec, want) {
			t.Errorf("%s reads as %+v, want %+v", bullet, got, want)
		}
	}
}

func TestChecklistLayouts(t *testing.T) {
	for _, body := range []string{
		"Signatures to look for: `a`, `b`\nDrift: it breaks\n---",
		"- **Signatures to look for:**\n\t- `a`\n\t- `b`\n- _Drift:_ it breaks\n\n- Notes: see `c`",
		"#### Signatures\n1) `a`, or in a long line\n   also `b`\n#### Drift\n\nit\nbreaks",
		"Signatures of `c` differ.\n~~~\n### no: pattern\n~~~\nSignatures to look for:\n`a`\n`b`\n\nNot `c`.\nDrift: it breaks",
	} {
		c, err := parseChecklist("list", []byte("### id: Title\n"+body))
		if err != nil || len(c.items) != 1 {
			t.Fatalf("%q: got %+v, %v", body, c, err)
		}
		if it := c.items[0]; len(it.signatures) != 2 || it.signatures[0].Regex+it.signatures[1].Regex != "ab" || it.drift != "it breaks" {
			t.Errorf("%q reads as %+v", body, it)
		}
	}
}

func TestFindingLayouts(t *testing.T) {
	const heading, places = "## Pattern: p -- T\n", "- file_a: a.go:1\n- file_b: b.go:2\n- drift_hypothesis: it breaks\n"
	want := []*Pattern{{ID: "p", Title: "T", Findings: []*Finding{{FileA: "a.go:1", FileB: "b.go:2", Hypothesis: "it breaks", Command: "grep x a.go b.go"}}}}
	for _, reply := range []string{
		"**Pattern: p — T**\n1. **File A:** `a.go`:1\n   **File B**: [`b.go:2`](b.go#L2)\n   Drift hypothesis: it\n\tbreaks\n   Verifier command: `$ grep x a.go b.go`",
		"## Pattern 1: p -- T\n- Finding 1: file_a: **a.go:1**\n  • file\\_b: `b.go:2` (in `f`)\n    a remark\n  • __drift_hypothesis__: it breaks\n  • verifier-command: `grep x a.go b.go` (shows `x`)",
		heading + places + "- verifier_command:\n\n```sh\n# both\ngrep x \\\n  a.go b.go\n```",
		heading + places + "- verifier_command: ```console\n  $ grep x a.go b.go\n  a.go:x\n  ```",
		strings.ReplaceAll(heading+places, " ", "\u00a0") + "- \x1b[1mverifier_command\x1b[0m: `grep x a.go b.go`",
		heading + places + "- verifier_command:\n  `grep x a.go b.go`",
		heading + places + "- verifier_command: `grep x\n  a.go b.go`",
		"Here:\n```markdown\n" + heading + places + "- verifier_command: grep x a.go b.go\n```\n## Summary\nSee a.go:1.",
		"Here:\n```json\n" + `{"patterns": [{"id": "p", "title": "T", "findings": [{"file_a": "a.go:1", "file_b": "b.go:2",
			"drift_hypothesis": "it breaks", "verifier_command": "grep x a.go b.go"}]}]}` + "\n```\nDone.",
	} {
		if got, err := Parse("reply", []byte(reply)); err != nil {
			t.Errorf("%q: %v", reply, err)
		} else if !reflect.DeepEqual(got.Patterns, want) {
			printed, _ := json.Marshal(got.Patterns)
			t.Errorf("%q reads as %s", reply, printed)
		}
	}
}

func TestNothingIsLostInReading(t *testing.T) {
	for _, body := range []string{"| a.go:1 | b.go:2 | it breaks |", "- Finding 1: a.go:1 and b.go:2 differ"} {
		if _, err := Parse("reply", []byte("## Pattern: p\n"+body)); err == nil || !strings.Contains(err.Error(), "reply:2: ") {
			t.Errorf("%q: got %v, want an error at its line", body, err)
		}
	}
	report, err := Parse("reply", []byte("## Pattern: p\nNo findings.\nOnly a.go:1 has it.\n## Checklist gaps\n- Gap 1: logging\n## Summary\nBye."))
	if err != nil || !reflect.DeepEqual(report.GapNotes, []string{"- Gap 1: logging"}) {
		t.Fatalf("got %+v, %v", report, err)
	}
	report.Unverified = []Unverified{{"p_q", &Finding{FileA: "a.go:1", FileB: "[b].go:2"}, `"a*" is not allowed; use <b>`}}
	var markdown bytes.Buffer
	asJSON, err := json.Marshal(report)
	if err := errors.Join(err, report.WriteMarkdown(&markdown)); err != nil {
		t.Fatal(err)
	}
	for _, printed := range [][]byte{asJSON, markdown.Bytes()} {
		if again, err := Parse("again", printed); err != nil || !reflect.DeepEqual(again, report) {
			t.Errorf("%s reads as %+v, %v", printed, again, err)
		}
	}
}

func TestPlaceSpellings(t *testing.T) {
	for written, wantLast := range map[string]int{
		"a b.go:12": 12, "a b.go:12:5": 12, "a b.go:L12-L20": 20, "a b.go:12–20": 20, "a b.go#L12": 12, "a b.go:12, 30": 12,
		"a b.go:12 (in f)": 12, "a b.go (lines 12-20)": 20, "a b.go, line 12": 12, "[a b.go:12](x)": 12,
		"a b.go": 0, "a b.go:0": 0, "a b.go:12x": 0,
	} {
		if p, last, ok := parsePlace(written); ok != (wantLast > 0) || ok && (p != place{"a b.go", 12} || last != wantLast) {
			t.Errorf("%q reads as %v to %d, %v", written, p, last, ok)
		}
	}
}

func TestVagueHypotheses(t *testing.T) {
	for hypothesis, want := range map[string]bool{
		"It would be cleaner to share the error handling": true, "The two timeout helpers feel redundant": true,
		"A bit messy, in two different files": true, "duplicated": true, "重複": true,
		"It is messy, and users will see different totals": false, "Redundant: one rejects what the other takes": false,
		"片方だけ上限を直すと、もう片方は正しい入力を拒否する": false,
	} {
		if isVague(hypothesis) != want {
			t.Errorf("isVague(%q) is not %v", hypothesis, want)
		}
	}
}

func TestExampleChecklist(t *testing.T) {
	data, err := os.ReadFile("../../examples/duplicates-checklist.md")
	if err != nil {
		t.Fatal(err)
	}
	c, err := parseChecklist("example", data)
	if err != nil {
		t.Fatal(err)
	}
	for _, it := range c.items {
		if isVague(it.drift) || (len(it.signatures) == 0) != (it.id == "permissions") {
			t.Errorf("%s has %d signatures and the hypothesis %q", it.id, len(it.signatures), it.drift)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("## Pattern: a -- b\n- Finding 1\n  - file_a: `` a`b:1 ``\n  - cost: x\n  - other: y\n## Checklist gaps\nnote\n")
	f.Add("### a: b\nSignatures to look for:\n- pattern (go): `x`\nDrift: y\n")
	f.Add(`{"patterns": [null, {"findings": [null, {"file_a": "a:1"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseChecklist("f", []byte(text))
		report, err := Parse("f", []byte(text))
		if err != nil {
			return
		}
		var out strings.Builder
		if err := report.WriteMarkdown(&out); err != nil {
			t.Fatal(err)
		}
		if again, err := Parse("f", []byte(out.String())); err == nil && len(again.Findings()) > len(report.Findings())+len(report.GapNotes) {
			t.Errorf("printing %q made up findings:\n%s", text, &out)
		}
	})
}
