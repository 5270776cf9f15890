package dupes

import (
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
