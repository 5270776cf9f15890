package check

import (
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

	locator    text.Locator
	runs       func(rule string) bool
	candidates []*Candidate
	repeats    repeats
	err        error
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

// Fail ends the run, since the file could not be checked.
func (f *File) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}
