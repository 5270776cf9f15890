// Package dupes finds copies of code that drift apart, checks such findings
// whoever made them, and sorts them by what merging would cost.
package dupes

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/plain"
)

// A Report is the findings of a sweep, by pattern.
type Report struct {
	Patterns []*Pattern `json:"patterns"`
	// Gaps are strong pairs that fit no pattern, and GapNotes what a reviewer wrote there in prose.
	Gaps     []*Finding `json:"gaps"`
	GapNotes []string   `json:"gap_notes"`
	// Unverified are the findings whose verifier was not run.
	Unverified []Unverified `json:"unverified"`
	// Notices say what was dropped, capped or skipped.
	Notices []string `json:"notices"`
	// Dropped says why each finding that did not hold was taken out.
	Dropped []string `json:"-"`
}

func newReport() *Report {
	return &Report{Patterns: []*Pattern{}, Gaps: []*Finding{}, GapNotes: []string{}, Unverified: []Unverified{}, Notices: []string{}}
}

func (r *Report) noticef(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// A Pattern is one kind of duplication, and its findings.
type Pattern struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// NeedsReviewer is set if it has no signature that can be run, so it was not searched.
	NeedsReviewer bool       `json:"needs_reviewer"`
	Findings      []*Finding `json:"findings"`
}

// A Finding is two places that should agree.
type Finding struct {
	FileA      string `json:"file_a"`
	FileB      string `json:"file_b"`
	Hypothesis string `json:"drift_hypothesis"`
	Command    string `json:"verifier_command"`
	Expected   string `json:"verifier_expected"`

	Triage         string `json:"triage,omitempty"`
	Cost           string `json:"cost,omitempty"`
	NextStep       string `json:"next_step,omitempty"`
	DesignQuestion string `json:"design_question,omitempty"`
	SecondOpinion  string `json:"second_opinion,omitempty"`
	// Extra holds the other lines that it came with.
	Extra []string `json:"extra,omitempty"`
}

// Unverified is a finding that could be neither kept nor dropped.
type Unverified struct {
	Pattern string `json:"pattern"`
	*Finding
	Cause string `json:"cause"`
}

// A field is one line of a finding.
type field struct {
	key    string
	value  *string
	isCode bool
}

func (f *Finding) fields() []field {
	return []field{
		{"file_a", &f.FileA, true}, {"file_b", &f.FileB, true}, {"drift_hypothesis", &f.Hypothesis, false},
		{"verifier_command", &f.Command, true}, {"verifier_expected", &f.Expected, false},
		{"triage", &f.Triage, false}, {"cost", &f.Cost, false}, {"next_step", &f.NextStep, false},
		{"design_question", &f.DesignQuestion, false}, {"second_opinion", &f.SecondOpinion, false},
	}
}

// Findings returns every finding that stands, the gaps too.
func (r *Report) Findings() []*Finding {
	var all []*Finding
	for _, p := range r.Patterns {
		all = append(all, p.Findings...)
	}
	return append(all, r.Gaps...)
}

// Diagnostics returns the lines for stderr: all that a reader of the findings alone would miss.
func (r *Report) Diagnostics() []string {
	lines := slices.Concat(r.Notices, r.Dropped)
	for _, u := range r.Unverified {
		lines = append(lines, fmt.Sprintf("unverified %s and %s, under %s: %s", u.FileA, u.FileB, u.Pattern, u.Cause))
	}
	for _, p := range r.Patterns {
		if p.NeedsReviewer && len(p.Findings) == 0 {
			lines = append(lines, "pattern "+p.ID+" needs a reviewer, since it has no signature that can be run; see --format brief")
		}
	}
	return lines
}

// IsClean reports whether nothing was found, and nothing left in doubt.
func (r *Report) IsClean() bool { return len(r.Findings()) == 0 && len(r.Unverified) == 0 }

const (
	noFindings        = "_no findings under this pattern_"
	needsReviewer     = "_needs a reviewer: this pattern has no signature that can be run_"
	gapsHeading       = "Checklist gaps"
	unverifiedHeading = "Unverified"
)

// WriteMarkdown prints the report in the form that Parse reads.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var blocks []string
	for _, notice := range r.Notices {
		blocks = append(blocks, "> "+plain.MarkdownText(notice))
	}
	if len(r.Unverified) > 0 {
		blocks = append(blocks, "## "+unverifiedHeading)
		for _, u := range r.Unverified {
			blocks = append(blocks, fmt.Sprintf("> %s: %s and %s: %s",
				plain.MarkdownText(u.Pattern), plain.MarkdownCode(u.FileA), plain.MarkdownCode(u.FileB), plain.MarkdownText(u.Cause)))
		}
	}
	for _, p := range r.Patterns {
		blocks = append(blocks, plain.Terminal(strings.TrimSuffix("## Pattern: "+p.ID+" -- "+p.Title, " -- ")))
		switch {
		case len(p.Findings) > 0:
			blocks = append(blocks, findingList(p.Findings))
		case p.NeedsReviewer:
			blocks = append(blocks, needsReviewer)
		default:
			blocks = append(blocks, noFindings)
		}
	}
	if len(r.Gaps)+len(r.GapNotes) > 0 {
		blocks = append(blocks, "## "+gapsHeading)
	}
	for _, note := range r.GapNotes {
		blocks = append(blocks, plain.Terminal(note))
	}
	if len(r.Gaps) > 0 {
		blocks = append(blocks, findingList(r.Gaps))
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func findingList(findings []*Finding) string {
	var lines []string
	for i, f := range findings {
		lines = append(lines, "- Finding "+strconv.Itoa(i+1))
		for _, field := range f.fields() {
			switch {
			case *field.value == "":
			case field.isCode:
				lines = append(lines, "  - "+field.key+": "+plain.MarkdownCode(*field.value))
			default:
				lines = append(lines, plain.Terminal("  - "+field.key+": "+*field.value))
			}
		}
		for _, extra := range f.Extra {
			lines = append(lines, plain.Terminal("  - "+extra))
		}
	}
	return strings.Join(lines, "\n")
}
