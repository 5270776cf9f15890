package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/finding"
)

// An Answer is what came of asking a reviewer.
type Answer struct {
	Text string `json:"text"`
	// Failure says why there is no text to go by.
	Failure string `json:"failure,omitempty"`
}

// CheckReply says why a reviewer's reply is rejected, if it is.
func (s *Session) CheckReply(reply string) error {
	_, err := readReply(reply, s.files)
	return err
}

// Merge checks the answers against the files, and makes one finding of the claims that share a key.
func (s *Session) Merge(answers map[string]Answer) *Merged {
	m := &Merged{Findings: []*Finding{}, Dropped: []string{}, Unanswered: []string{}, Failed: []string{}, Notices: slices.Clone(s.notices)}
	byKey, answered := map[Key][]Claim{}, map[cite.Place]bool{}
	for _, tool := range slices.Sorted(maps.Keys(answers)) {
		statements, err := readReply(answers[tool].Text, s.files)
		if failure := answers[tool].Failure; failure != "" || err != nil {
			m.Failed = append(m.Failed, fmt.Sprintf("reviewer %s: %s", tool, cmp.Or(failure, fmt.Sprint(err))))
			continue
		}
		for _, statement := range statements {
			path, c := statement.claim(tool, s.files)
			if flaw := dismissalFlaw(c); flaw != "" {
				m.Dropped = append(m.Dropped, fmt.Sprintf("%s's dismissal of %s:%d does not count: %s", tool, path, c.Line, flaw))
				continue
			}
			answered[cite.Place{Path: path, Line: c.Line}] = true
			if key := (Key{path, sectionOf(s.files, path, c.Line), kindOf(c.RuleID)}); !s.suppresses(m, key, c) {
				byKey[key] = append(byKey[key], c)
			}
		}
	}
	for key, claims := range byKey {
		if f := s.newFinding(m, key, claims); f != nil {
			m.Findings = append(m.Findings, f)
		}
	}
	for _, suspect := range s.Suspects {
		if suspect.Level > finding.Note && !answered[cite.Place{Path: suspect.Path, Line: suspect.Line}] {
			m.Unanswered = append(m.Unanswered, fmt.Sprintf("%s:%d: %s %s %s", suspect.Path, suspect.Line, suspect.Level, suspect.Rule, suspect.Message))
		}
	}
	m.sort()
	return m
}

func (m *Merged) sort() {
	slices.SortFunc(m.Findings, func(a, b *Finding) int {
		return cmp.Or(rank(b.Level)-rank(a.Level), strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.ID, b.ID))
	})
	for _, lines := range []*[]string{&m.Dropped, &m.Notices, &m.Failed} {
		slices.Sort(*lines)
		*lines = slices.Compact(*lines)
	}
}

// minReasonWords tells a reason from "looks fine".
const minReasonWords = 4

// dismissalFlaw says why a claim is a dismissal that did not do the work, or "".
func dismissalFlaw(c Claim) string {
	switch {
	case c.Level != falsePositive:
		return ""
	case c.Doubt != "":
		return c.Doubt
	case len(strings.Fields(reasonOf(c))) < minReasonWords:
		return "it gives no reason"
	}
	return ""
}

func reasonOf(c Claim) string {
	return oneLine(cmp.Or(part(c.Evidence, "reason"), strings.Replace(c.Evidence, cmp.Or(part(c.Evidence, "quote"), c.Quote), "", 1)))
}

// firstParagraph leaves out the closing words that follow a reply's last block.
func firstParagraph(text string) string {
	first, _, _ := strings.Cut(text, "\n\n")
	return oneLine(first)
}

// impactOf falls back on a paragraph with no labels, which mixes quote and impact.
func impactOf(c Claim) string {
	if impact := part(c.Evidence, "impact"); impact != "" || part(c.Evidence, "quote") != "" {
		return oneLine(impact)
	}
	return oneLine(c.Evidence)
}

// byStrength puts first what was re-read, then the highest level.
func byStrength(a, b Claim) int {
	doubted := func(c Claim) int { return min(1, len(c.Doubt)) + 2*(1-min(1, rank(c.Level)+1)) }
	return cmp.Or(doubted(a)-doubted(b), rank(b.Level)-rank(a.Level), a.Line-b.Line, strings.Compare(a.Tool, b.Tool),
		strings.Compare(fmt.Sprint(a), fmt.Sprint(b)))
}

// newFinding returns nil if the claims only dismiss.
func (s *Session) newFinding(m *Merged, key Key, claims []Claim) *Finding {
	slices.SortFunc(claims, byStrength)
	// To dismiss one line says nothing of a fault on another.
	isFaulted := func(line int) bool {
		return slices.ContainsFunc(claims, func(c Claim) bool { return c.Line == line && c.Level != falsePositive })
	}
	var kept []Claim
	for _, c := range slices.Compact(slices.Clone(claims)) {
		if isFaulted(c.Line) {
			kept = append(kept, c)
		} else {
			m.Dropped = append(m.Dropped, fmt.Sprintf("%s dismissed %s:%d: %s", c.Tool, key.Path, c.Line, reasonOf(c)))
		}
	}
	if len(kept) == 0 {
		return nil
	}
	lead := kept[0]
	f := &Finding{
		ID: key.id(), Key: key, Line: lead.Line, RuleID: lead.RuleID, Title: lead.Title, Raw: kept, Quote: lead.Quote,
		Impact: impactOf(lead), Recommendation: firstParagraph(part(lead.Evidence, "recommendation")),
		EvidenceClass: reread, Window: "in",
	}
	for _, c := range kept {
		if f.NeedsDecision = cmp.Or(f.NeedsDecision, c.Fix); c.Level != falsePositive {
			f.Source = append(f.Source, c.Tool)
		}
	}
	slices.Sort(f.Source)
	f.Source = slices.Compact(f.Source)
	if f.setLevel(); f.diverges() {
		f.Debated = debatePending
	}
	if !s.Window.holds(f.Path) {
		f.Window, f.NeedsDecision = "out", "it is outside the window"
	}
	switch {
	case s.isKnown(f):
		f.EvidenceClass, f.NeedsDecision, f.Debated = known, "", ""
	case lead.Doubt != "":
		f.EvidenceClass, f.NeedsDecision = inferred, ""
	}
	return f
}

// positions returns each reviewer's highest level, after any debate.
func (f *Finding) positions() map[string]int {
	positions := map[string]int{}
	for _, c := range f.Raw {
		r := rank(cmp.Or(c.Position, c.Level))
		if held, has := positions[c.Tool]; !has || r > held {
			positions[c.Tool] = r
		}
	}
	return positions
}

// setLevel takes the highest level, and reports false if no reviewer holds one.
func (f *Finding) setLevel() bool {
	highest := slices.Max(slices.Collect(maps.Values(f.positions())))
	if highest >= 0 {
		f.Level, f.Severity = levels[highest], severities[highest]
	}
	return highest >= 0
}

// diverges reports whether levels are two apart, or one says real and another false.
func (f *Finding) diverges() bool {
	ranks := slices.Sorted(maps.Values(f.positions()))
	lowest, highest := ranks[0], ranks[len(ranks)-1]
	return highest-lowest >= 2 || lowest < 0 && highest >= 0
}
