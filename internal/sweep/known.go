package sweep

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/cite"
)

// A prior is a fault that was known before the sweep. Its kind may be empty.
type prior struct {
	place cite.Place
	kind  string
}

// Know notes known faults: places or fingerprints, one to a line, or a reply, or a merge's JSON.
func (s *Session) Know(text string) error {
	before := len(s.known)
	add := func(ruleID, location string) {
		if p, ok := cite.Parse(location); ok {
			p.Path = s.files.Path(p.Path)
			s.known = append(s.known, prior{p, kindOf(ruleID)})
		}
	}
	var earlier Merged
	if json.Unmarshal([]byte(text), &earlier) == nil && earlier.Findings != nil {
		for _, f := range slices.DeleteFunc(earlier.Findings, func(f *Finding) bool { return f == nil }) {
			add(f.RuleID, f.place())
		}
		return nil
	}
	blocks := readBlocks(text)
	for _, b := range blocks {
		add(b.fields["ruleid"], b.fields["location"])
	}
	if len(blocks) == 0 {
		for line := range strings.Lines(text) {
			line = strings.TrimLeft(line, "-* \t")
			if _, isPlace := cite.Parse(line); !isPlace && strings.TrimSpace(line) != "" {
				s.notices = append(s.notices, fmt.Sprintf("--known: %.80q names no place, and was passed over", strings.TrimSpace(line)))
			}
			// With two colons it is a fingerprint, or a place with a column.
			add("", line)
			if ruleID, location, _ := strings.Cut(line, ":"); strings.Contains(location, ":") {
				add(ruleID, location)
			}
		}
	}
	if len(s.known) == before {
		return fmt.Errorf("%.80q names no fault; give PATH:LINE, RULE:PATH:LINE, or a file of these", strings.TrimSpace(text))
	}
	return nil
}

// isKnown holds only if every line that a finding is about was known.
func (s *Session) isKnown(f *Finding) bool {
	return !slices.ContainsFunc(f.Raw, func(c Claim) bool {
		return !slices.ContainsFunc(s.known, func(p prior) bool {
			// A fingerprint is in lower case.
			return strings.EqualFold(p.place.Path, f.Path) && p.place.Line <= c.Line && c.Line <= p.place.End && (p.kind == "" || p.kind == f.Kind)
		})
	})
}
