package sweep

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/plain"
)

// Lines shows the findings to a person, grouped by severity.
func (m *Merged) Lines() []string {
	var lines []string
	group := func(title string, rows []string) {
		if len(rows) > 0 {
			lines = append(append(append(lines, title), rows...), "")
		}
	}
	findingsOf := func(class, severity string) (rows []string) {
		for _, f := range m.Findings {
			if f.EvidenceClass == class && (severity == "" || f.Severity == severity) {
				rows = append(rows, f.lines()...)
			}
		}
		return rows
	}
	for i := range severities {
		severity := severities[len(severities)-1-i]
		group(severity, findingsOf(reread, severity))
	}
	group("to read: the evidence did not check out", findingsOf(inferred, ""))
	group("known before", findingsOf(known, ""))
	group("the scanner's findings that no reviewer answered", indented(m.Unanswered))
	group("dropped", indented(m.Dropped))
	group("failed", indented(m.Failed))
	return append(append(lines, m.Notices...), m.summary())
}

func indented(lines []string) (rows []string) {
	for _, line := range lines {
		rows = append(rows, "  "+line)
	}
	return rows
}

func (f *Finding) lines() []string {
	lines := []string{fmt.Sprintf("  %s: %s %s %s", f.place(), f.Level, f.RuleID, f.Title)}
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, "      "+label+value)
		}
	}
	add("", shortened(f.Quote))
	add("doubt: ", f.Raw[0].Doubt)
	add("impact: ", f.Impact)
	add("recommendation: ", f.Recommendation)
	for _, c := range f.Raw[1:] {
		if c.Line != f.Line || c.Level != f.Level {
			add("also: ", strings.TrimSuffix(fmt.Sprintf("%s said %s of line %d: %s; %s", c.Tool, c.Level, c.Line, c.Title, c.Doubt), "; "))
		}
	}
	add("debated: ", f.Debated)
	add("a person must choose: ", f.NeedsDecision)
	add("", fmt.Sprintf("id %s; from %s; window: %s", f.ID, strings.Join(f.Source, ", "), f.Window))
	return lines
}

func shortened(quote string) string {
	if short := fmt.Sprintf("%.200s", quote); short != quote {
		return short + "…"
	}
	return quote
}

// count is the number of findings, and of which kinds.
func (m *Merged) count() string {
	byKind := map[string]int{}
	for _, f := range m.Findings {
		byKind[cmp.Or(map[string]string{inferred: "to read", known: "known"}[f.EvidenceClass], f.Level)]++
	}
	var parts []string
	for _, kind := range []string{"error", "warning", "note", "to read", "known"} {
		switch n := byKind[kind]; {
		case n > 0 && rank(kind) >= 0:
			parts = append(parts, plain.Plural(n, kind))
		case n > 0:
			parts = append(parts, fmt.Sprintf("%d %s", n, kind))
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%d (%s)", len(m.Findings), strings.Join(parts, ", ")), " ()")
}

func (m *Merged) summary() string {
	if len(m.Failed) > 0 {
		return fmt.Sprintf("incomplete, with %s failed; findings so far: %s", plain.Plural(len(m.Failed), "reply"), m.count())
	}
	return "findings: " + m.count()
}

var stopMeanings = map[string]string{
	"":         "goes on",
	fixedPoint: "stopped at a fixed point",
	plateau:    "stopped at a plateau: two iterations with no shrinking, so the rest is a person's to decide",
	ceiling:    "stopped at the ceiling",
}

func (s *Status) verdict() string {
	if s.Complete {
		return stopMeanings[s.Stop] + "; complete"
	}
	return stopMeanings[s.Stop] + "; not complete"
}

// Lines shows where the sweep stands, and with outcomes what became of each finding.
func (s *Status) Lines(outcomes bool) []string {
	lines := []string{"baseline: " + s.Baseline}
	if s.Sweep == 0 {
		return append(lines, "no sweep has been run; start one with `preflight sweep run --agent COMMAND`")
	}
	for _, o := range s.Outcomes {
		if outcomes {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %-9s %s: %s %s: %s", o.ID, o.State, o.Place, o.Level, o.Title, o.Reason), ": "))
		}
	}
	lines = append(lines, fmt.Sprintf("sweep %d, iteration %d: %s", s.Sweep, s.Iteration, s.verdict()))
	return append(lines, indented(s.Needs)...)
}
