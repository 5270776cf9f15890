package report

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain/plaintest"
)

// resultOf puts s in every place that a repository can fill.
func resultOf(s string) *finding.Result {
	return &finding.Result{
		Findings: []finding.Finding{{
			Span: finding.Span{Path: s + ".md", Line: 1, Column: 1, EndColumn: 2, Text: s, MarkStart: len(s) / 3, MarkEnd: len(s) / 2},
			Rule: s + "x", Level: finding.Error, Message: s + "x", Claimed: s, Actual: s, Evidence: []string{s, s},
		}},
		Suppressed: []finding.Suppressed{{Rule: s, Path: s, Line: 1, By: s}},
		Skipped:    []finding.Skipped{{Path: s + ".md", Reason: s}},
		Rules:      []finding.Rule{{ID: s + "x", Title: s, Description: s, Help: s}},
	}
}

var (
	annotation = regexp.MustCompile(`^::error file=([^:,\n]+),line=1,endLine=1,col=1,endColumn=2,title=[^:,\n]+::(.*)\n$`)
	style      = regexp.MustCompile("\x1b\\[[0-9;]*m")
	htmlTag    = regexp.MustCompile(`<[^>]*>`)
)

// structure lists the elements that Markdown renders as, but for inline code.
func structure(markdown string) []string {
	return slices.DeleteFunc(htmlTag.FindAllString(plaintest.Render(markdown), -1), func(tag string) bool {
		return tag == "<code>" || tag == "</code>"
	})
}

func TestScannedTextStaysText(t *testing.T) {
	outputs := func(s string) map[string]string {
		all := map[string]string{"brief": renderBrief(t, resultOf(s), s)}
		for _, format := range Formats() {
			all[format] = render(t, format, resultOf(s), Options{})
		}
		return all
	}
	ordinary := outputs("a")
	for s := range plaintest.Awkward(1500) {
		got := outputs(s)
		for format, output := range got {
			if strings.Count(output, "\n") != strings.Count(ordinary[format], "\n") {
				t.Fatalf("%q changes the lines of %s:\n%s", s, format, output)
			}
			if format == "github" {
				if !annotation.MatchString(output) {
					t.Fatalf("%q breaks the annotation %q", s, output)
				}
				output = strings.TrimPrefix(output, "::")
			}
			if err := plaintest.CheckInert(output); err != nil {
				t.Fatalf("%s: %v", format, err)
			}
		}
		for _, format := range []string{"brief", "sarif-lite"} {
			if !slices.Equal(structure(got[format]), structure(ordinary[format])) {
				t.Fatalf("%q changes the structure of %s:\n%s", s, format, got[format])
			}
		}
		if coloured := render(t, "text", resultOf(s), Options{Colour: true}); style.ReplaceAllString(coloured, "") != got["text"] {
			t.Fatalf("colour changes %q to %q", got["text"], coloured)
		}
		if f := decode[struct{ Findings []jsonFinding }](t, got["json"]).Findings[0]; f.Text != string([]rune(s)) {
			t.Fatalf("%q came back from JSON as %q", s, f.Text)
		}
		uri := decode[sarifLog](t, got["sarif"]).Runs[0].Results[0].Locations[0].Physical.Artifact.URI
		if parsed, err := url.Parse("./" + uri); err != nil || parsed.Path != "./"+s+".md" {
			t.Fatalf("%q has the URI %q (%v)", s, uri, err)
		}
	}
}
