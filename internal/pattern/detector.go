package pattern

import (
	"errors"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/syntax"
)

// Detector reports each match in the files that reads chooses, as a finding of a rule.
func (m *Matcher) Detector(rule finding.Rule, level finding.Level, reads func(path string) bool) check.Detector {
	return check.Detector{
		Rules: []finding.Rule{rule},
		Reads: func(path string) bool { return m.Reads(path) && reads(path) },
		Scan: func(f *check.File) {
			found, err := m.Find(f.Text)
			if skipped, ok := errors.AsType[*syntax.Skipped](err); ok {
				f.Skip(skipped.Reason)
			} else if err != nil {
				f.Fail(err)
			}
			for _, r := range found {
				f.Add(r[0], r[1], &check.Candidate{Finding: finding.Finding{Rule: rule.ID, Level: level, Message: rule.Title}})
			}
		},
	}
}
