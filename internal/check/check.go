// Package check is the pipeline that every scan goes through: read the files,
// let detectors propose, mark what people accepted, let history prove.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/workspace"
)

// A Request is one run's settings.
type Request struct {
	Workspace  *workspace.Workspace
	Detectors  []Detector
	Selection  Selection
	Exemptions *exempt.List
	Now        time.Time
	Options
}

// An Outcome is a run's result, and what commands other than a report need of it.
type Outcome struct {
	finding.Result
	// Notices are lines for stderr.
	Notices []string
	// TooLarge lists files that were not read, so that the run could not check.
	TooLarge []string
	// Scanned lists the files that were read, sorted.
	Scanned  []string
	Comments []*Comment
	// Remarks are about the line that Options.Explain names.
	Remarks []Remark

	detectors []Detector           // those that ran
	used      map[exemptionKey]int // the first line on which each entry matched
}

// Files returns the files that a run would scan.
func Files(r Request) ([]string, error) {
	detectors := r.running()
	return r.Workspace.Files(func(path string) bool {
		return slices.ContainsFunc(detectors, func(d Detector) bool { return d.Reads(path) })
	})
}

func (r Request) running() []Detector {
	return slices.DeleteFunc(slices.Clone(r.Detectors), func(d Detector) bool {
		return !slices.ContainsFunc(d.Rules, func(rule finding.Rule) bool { return r.Selection.Runs(rule.ID) })
	})
}

// Run checks a workspace. An error means that it could not.
func Run(ctx context.Context, r Request) (*Outcome, error) {
	o := &Outcome{detectors: r.running(), used: map[exemptionKey]int{}}
	if o.History = r.Workspace.History(); r.NoHistory {
		o.History = finding.NoHistory
	}
	for _, d := range r.Detectors {
		for _, rule := range d.Rules {
			if r.Selection.Runs(rule.ID) {
				o.Rules = append(o.Rules, rule)
			}
		}
	}
	slices.SortFunc(o.Rules, func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) })
	candidates, err := o.scan(ctx, r)
	if err != nil {
		return nil, err
	}
	o.Findings = make([]finding.Finding, 0, len(candidates))
	for i, c := range candidates {
		if err := cmp.Or(ctx.Err(), o.judge(r, c)); err != nil {
			return nil, err
		}
		candidates[i] = nil // its proof holds more memory than its finding
	}
	o.Comments = slices.DeleteFunc(o.Comments, func(c *Comment) bool { return c.fenced && !c.Used })
	o.sort()
	o.keepAcceptedLines()
	o.Notices = append(o.Notices, o.expiryNotices(r)...)
	return o, nil
}

// judge files a candidate as a finding, as suppressed, or nowhere.
func (o *Outcome) judge(r Request, c *Candidate) error {
	by, ceiling := o.accept(r, c)
	// History is not read for what is accepted, unless that decides whether there is anything to accept.
	if c.Prove != nil && o.History == finding.FullHistory && (by == "" || c.Level == 0) {
		timeline, err := r.Workspace.Timeline()
		if err != nil {
			return err
		}
		if err := c.Prove(c, timeline); err != nil {
			return err
		}
	}
	o.remark(r, c, by)
	if c.Level == 0 {
		return nil
	}
	o.markUsed(r, c)
	if by == "" && c.Heuristic != "" {
		by = "heuristic:" + string(c.Heuristic)
	}
	if by != "" {
		o.Suppressed = append(o.Suppressed, finding.Suppressed{Rule: c.Rule, Path: c.Path, Line: c.Line, By: by})
		return nil
	}
	c.Level = min(r.Selection.levelOf(c.Rule, c.Level), ceiling)
	c.Evidence = append(c.Evidence, lapses(r, c)...)
	o.Findings = append(o.Findings, c.Finding)
	return nil
}

// remark explains a candidate of the line that was asked about, unless it will be reported.
func (o *Outcome) remark(r Request, c *Candidate, by string) {
	if c.Path != r.Explain.Path || c.Line != r.Explain.Line {
		return
	}
	var verdict string
	switch entry, _ := r.Exemptions.Find(c.Path, c.Rule, c.LineHash); {
	case c.Level == 0:
		verdict = "it is not reported, since neither its wording nor history shows that this is meant"
	case by == "exemption":
		verdict = "an exemption suppresses it: " + entry.Reason
	case by == "comment":
		verdict = "a comment suppresses it: " + c.comment.Reason
	case c.Heuristic != "":
		verdict = "the heuristic " + string(c.Heuristic) + " suppresses it; --no-heuristics shows it"
	default:
		return
	}
	o.Remarks = append(o.Remarks, Remark{c.Column, fmt.Sprintf("%s considered whether it %s; %s", c.Rule, c.Message, verdict)})
}

// keepAcceptedLines withdraws the fixes of lines that have an exemption in
// force, which any edit would end.
func (o *Outcome) keepAcceptedLines() {
	accepted := map[finding.Suppressed]bool{}
	for _, s := range o.Suppressed {
		if s.By == "exemption" {
			accepted[finding.Suppressed{Path: s.Path, Line: s.Line}] = true
		}
	}
	for i := range o.Findings {
		if f := &o.Findings[i]; accepted[finding.Suppressed{Path: f.Path, Line: f.Line}] {
			f.Fix = nil
		}
	}
}

func (o *Outcome) sort() {
	finding.Sort(o.Findings)
	seen := map[finding.Identity]int{}
	for i := range o.Findings {
		first := o.Findings[i].Identity()
		o.Findings[i].Occurrence = seen[first]
		seen[first]++
	}
	slices.SortStableFunc(o.Suppressed, func(a, b finding.Suppressed) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), strings.Compare(a.Rule, b.Rule))
	})
}

// without drops the findings that an earlier run had too. One that was only a
// note then, and is more now, is new.
func (o *Outcome) without(earlier *Outcome, rev string) {
	had := map[finding.Identity]finding.Level{}
	for i := range earlier.Findings {
		had[earlier.Findings[i].Identity()] = earlier.Findings[i].Level
	}
	all := len(o.Findings)
	o.Findings = slices.DeleteFunc(o.Findings, func(f finding.Finding) bool {
		return had[f.Identity()] >= min(f.Level, finding.Warning)
	})
	if old := all - len(o.Findings); old > 0 {
		o.Notices = append(o.Notices, fmt.Sprintf("left out %s that %s had too", plain.Plural(old, "finding"), rev))
	}
}
