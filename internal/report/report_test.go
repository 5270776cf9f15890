package report

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/finding"
)

func sample() *finding.Result {
	return &finding.Result{
		Findings: []finding.Finding{{
			Span: finding.Span{
				Path: "README.md", Line: 12, Column: 17, EndColumn: 22,
				Text: "This pack ships eight skills.", MarkStart: 16, MarkEnd: 21, LineHash: "0123456789abcdef",
			},
			Rule: "PF-01", Level: finding.Error, Message: "says 8 skills, but skills/ holds 9", Claimed: "8", Actual: "9",
			Evidence: []string{"true when written, in 3f2a91c", "added since: deploy"},
		}, {
			Span: finding.Span{Path: "docs/a, b.md", Line: 3, Column: 1, EndColumn: 2, Text: "2 rules, 100% <ours>", MarkEnd: 1, LineHash: "fedcba9876543210"},
			Rule: "PF-02", Level: finding.Note, Message: "says 2 rules, but rules/ holds 7", Claimed: "2", Actual: "7",
		}},
		Suppressed: []finding.Suppressed{{Rule: "PF-03", Path: "docs/law.md", Line: 4, By: "heuristic:section-prefix"}},
		Skipped:    []finding.Skipped{{Path: "docs/scan.md", Reason: "binary"}},
		History:    finding.FullHistory,
		Files:      312,
		Rules:      []finding.Rule{{ID: "PF-01", Title: "stale count of skills", Description: "Compares counts.", Help: "Correct\nthe number."}},
	}
}

// many returns a result with n findings of the level.
func many(n int, level finding.Level) *finding.Result {
	r := sample()
	f := r.Findings[0]
	r.Findings = make([]finding.Finding, n)
	for i := range r.Findings {
		f.Line, f.Level, f.Occurrence = i+1, level, i
		r.Findings[i] = f
	}
	return r
}

func render(t *testing.T, format string, r *finding.Result, opts Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, r, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderBrief(t *testing.T, r *finding.Result, facts ...string) string {
	t.Helper()
	var out strings.Builder
	if err := WriteBrief(&out, r, facts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decode[T any](t *testing.T, source string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(source), &value); err != nil {
		t.Fatalf("%v in %s", err, source)
	}
	return value
}

func TestExactOutput(t *testing.T) {
	const firstText = `README.md:12:17: error PF-01 says 8 skills, but skills/ holds 9
    This pack ships eight skills.
    true when written, in 3f2a91c; added since: deploy
`
	const firstAnnotation = "::error file=README.md,line=12,endLine=12,col=17,endColumn=22,title=preflight PF-01::says 8 skills, but skills/ holds 9" +
		"%0AREADME.md:12: This pack ships eight skills.%0Atrue when written, in 3f2a91c; added since: deploy\n"
	for _, tt := range []struct {
		name, format string
		result       *finding.Result
		opts         Options
		want         string
	}{
		{"notes hidden", "text", sample(), Options{}, firstText + "1 error, 0 warnings, 1 note (show with --all), 1 suppressed, 1 skipped, 312 files\n"},
		{"notes shown", "text", sample(), Options{ShowNotes: true}, firstText + `docs/a, b.md:3:1: note PF-02 says 2 rules, but rules/ holds 7
    2 rules, 100% <ours>
1 error, 0 warnings, 1 note, 1 suppressed, 1 skipped, 312 files
`},
		{"colour", "text", many(1, finding.Warning), Options{Colour: true}, "\x1b[1mREADME.md:1:17:\x1b[0m \x1b[1;33mwarning\x1b[0m PF-01 says 8 skills, but skills/ holds 9\n" +
			"    This pack ships \x1b[1;33meight\x1b[0m skills.\n    \x1b[2mtrue when written, in 3f2a91c; added since: deploy\x1b[0m\n" +
			"0 errors, 1 warning, 0 notes, 1 suppressed, 1 skipped, 312 files\n"},
		{"empty", "text", &finding.Result{Files: 1}, Options{}, "0 errors, 0 warnings, 0 notes, 0 suppressed, 0 skipped, 1 file\n"},
		{"notes hidden", "github", sample(), Options{}, firstAnnotation},
		{"notes shown", "github", sample(), Options{ShowNotes: true}, firstAnnotation +
			"::notice file=docs/a%2C b.md,line=3,endLine=3,col=1,endColumn=2,title=preflight PF-02::says 2 rules, but rules/ holds 7%0Adocs/a, b.md:3: 2 rules, 100%25 <ours>\n"},
		{"empty", "github", &finding.Result{}, Options{}, ""},
		{"notes hidden", "sarif-lite", sample(), Options{}, `### Finding: says 8 skills, but skills/ holds 9
- tool: preflight
- ruleId: PF-01
- level: error
- location: README.md:12
- fingerprint: pf-01:readme.md:12
- rubric: 5.2

Quote: ` + "`This pack ships eight skills.`" + `
Impact: says 8 skills, but skills/ holds 9 (true when written, in 3f2a91c; added since: deploy)
Recommendation: Correct the number.
`},
		{"empty", "sarif-lite", &finding.Result{Files: 3}, Options{}, "No findings. Files read: 3.\n"},
	} {
		t.Run(tt.format+"/"+tt.name, func(t *testing.T) {
			if got := render(t, tt.format, tt.result, tt.opts); got != tt.want {
				t.Errorf("got\n%s\nwant\n%s", got, tt.want)
			}
		})
	}
}

func TestJSON(t *testing.T) {
	for want, r := range map[string]*finding.Result{
		`{"version": 1, "findings": [], "suppressed": [], "skipped": [], "history": "none",
		  "counts": {"files": 0, "error": 0, "warning": 0, "note": 0, "suppressed": 0}}`: {},
		`{"version": 1,
		  "findings": [
		    {"rule": "PF-01", "level": "error", "path": "README.md", "line": 12, "column": 17, "end_column": 22,
		     "message": "says 8 skills, but skills/ holds 9", "text": "This pack ships eight skills.", "claimed": "8", "actual": "9",
		     "evidence": ["true when written, in 3f2a91c", "added since: deploy"],
		     "line_hash": "0123456789abcdef", "fingerprint": "pf-01:readme.md:12"},
		    {"rule": "PF-02", "level": "note", "path": "docs/a, b.md", "line": 3, "column": 1, "end_column": 2,
		     "message": "says 2 rules, but rules/ holds 7", "text": "2 rules, 100% <ours>", "claimed": "2", "actual": "7",
		     "evidence": [], "line_hash": "fedcba9876543210", "fingerprint": "pf-02:docs/a,-b.md:3"}],
		  "suppressed": [{"rule": "PF-03", "path": "docs/law.md", "line": 4, "by": "heuristic:section-prefix"}],
		  "skipped": [{"path": "docs/scan.md", "reason": "binary"}],
		  "history": "full",
		  "counts": {"files": 312, "error": 1, "warning": 0, "note": 1, "suppressed": 1}}`: sample(),
	} {
		if got := render(t, "json", r, Options{}); !reflect.DeepEqual(decode[any](t, got), decode[any](t, want)) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestBrief(t *testing.T) {
	want := briefOpening + strings.ReplaceAll(`- 'README.md:12' error PF-01
  - Quote: 'This pack ships eight skills.'
  - Fact: says 8 skills, but skills/ holds 9
  - Evidence: true when written, in 3f2a91c; added since: deploy
- 'docs/a, b.md:3' note PF-02
  - Quote: '2 rules, 100% <ours>'
  - Fact: says 2 rules, but rules/ holds 7

## Facts

- skills: 9

## Skipped files

- 'docs/scan.md': binary

## Coverage

- Scan: 1 error, 0 warnings, 1 note, 1 suppressed, 1 skipped, 312 files
- History: full; claims were checked against the past
`, "'", "`")
	if got := renderBrief(t, sample(), "skills: 9"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := renderBrief(t, &finding.Result{}); !strings.Contains(got, "No suspects were found.\n\n## Coverage") {
		t.Errorf("an empty brief is\n%s", got)
	}
}

func TestUnknownFormat(t *testing.T) {
	for format, want := range map[string]string{"jsno": `did you mean "json"?`, "xml": "use one of text, json"} {
		for _, err := range []error{Check(format), Write(io.Discard, format, sample(), Options{})} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("for %q, the error is %v", format, err)
			}
		}
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWriteErrorsAreReturned(t *testing.T) {
	full := failingWriter{errors.New("disk full")}
	for _, r := range []*finding.Result{sample(), many(1000, finding.Error)} {
		for _, format := range Formats() {
			if err := Write(full, format, r, Options{}); !errors.Is(err, full.err) {
				t.Errorf("%s returned %v", format, err)
			}
		}
		if err := WriteBrief(full, r, nil); !errors.Is(err, full.err) {
			t.Errorf("the brief returned %v", err)
		}
	}
}

func TestLimitsGiveACaveat(t *testing.T) {
	for _, tt := range []struct {
		format string
		n      int
		level  finding.Level
		opts   Options
		want   string
	}{
		{"github", 10, finding.Error, Options{}, ""},
		{"github", 11, finding.Error, Options{}, "has 11 errors"},
		{"github", 11, finding.Note, Options{}, ""},
		{"github", 11, finding.Note, Options{ShowNotes: true}, "has 11 notes"},
		{"sarif", 5000, finding.Warning, Options{}, ""},
		{"sarif", 5001, finding.Warning, Options{}, "shows only 5000"},
		{"sarif", 25_001, finding.Warning, Options{}, "rejects more than 25000"},
		{"sarif", 25_001, finding.Note, Options{}, ""},
		{"json", 25_001, finding.Error, Options{}, ""},
	} {
		got := Caveat(tt.format, many(tt.n, tt.level), tt.opts)
		if !strings.Contains(got, tt.want) || (got == "") != (tt.want == "") {
			t.Errorf("%s with %d of %s: got %q, want %q", tt.format, tt.n, tt.level, got, tt.want)
		}
	}
}

func TestNoFormatCaps(t *testing.T) {
	const n = sarifMostResults + 1
	r := many(n, finding.Error)
	for _, format := range Formats() {
		if got := strings.Count(render(t, format, r, Options{}), "added since"); got != n {
			t.Errorf("%s printed %d findings of %d", format, got, n)
		}
	}
}

func BenchmarkWrite100kFindings(b *testing.B) {
	r := many(100_000, finding.Error)
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := Write(io.Discard, format, r, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
