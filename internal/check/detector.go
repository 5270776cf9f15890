package check

import (
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/text"
)

// A Detector proposes the candidates of a family of rules.
type Detector struct {
	Rules []finding.Rule
	// Reads chooses the files that Scan is given.
	Reads func(path string) bool
	// Scan is called for many files at once.
	Scan func(*File)
}

// A Candidate is a finding that exemptions and history have yet to judge.
type Candidate struct {
	// A Level of 0 means that there is nothing to report, unless Prove sets one.
	finding.Finding
	// Heuristic, if set, names the heuristic that suppresses it.
	Heuristic claim.Heuristic
	// Prove, if set, revises the candidate by what history shows. It is called
	// for one candidate at a time, when the file's text is gone.
	Prove func(*Candidate, *history.Timeline) error

	comment *Comment // that asks to ignore its line
}

// A File is one scanned file. It is valid only during Detector.Scan.
type File struct {
	claim.Doc
	// Heuristics is false under --no-heuristics.
	Heuristics bool
	// Proves is false if history will not be read, so a candidate with no level is of no use.
	Proves bool
	// Notes is false if notes are only counted, so work that can yield nothing more is left out.
	Notes bool

	locator    text.Locator
	runs       func(rule string) bool
	candidates []*Candidate
	repeats    repeats
	err        error
	digest     uint64
	// explain is the line that the run was asked about, if it is in this file.
	explain int
	remarks []Remark
	skipped string
}

// Runs reports whether a rule was chosen for this run.
func (f *File) Runs(rule string) bool { return f.runs(rule) }

// Add proposes a candidate for the claim at Text[start:end].
func (f *File) Add(start, end int, c *Candidate) {
	c.Span = f.locator.Span(start, end)
	if !f.repeats.folds(c) {
		f.candidates = append(f.candidates, c)
	}
}

// Digest identifies the text, for a fix.
func (f *File) Digest() uint64 {
	if f.digest == 0 {
		f.digest = text.Digest(f.Text)
	}
	return f.digest
}

// A Remark says why something on the explained line is no finding.
type Remark struct {
	Column int
	Text   string
}

// Explaining reports whether the run was asked about a line of this file.
func (f *File) Explaining() bool { return f.explain > 0 }

// Explain records why what stands at an offset is no candidate. The parts are
// joined by spaces, and only when they are wanted.
func (f *File) Explain(offset int, parts ...string) {
	if !f.Explaining() {
		return
	}
	if span := f.locator.Span(offset, offset); span.Line == f.explain {
		f.remarks = append(f.remarks, Remark{span.Column, strings.Join(parts, " ")})
	}
}

// Skip reports that a rule could not read the file. The run goes on.
func (f *File) Skip(reason string) { f.skipped = reason }

// Fail ends the run, since the file could not be checked.
func (f *File) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}
