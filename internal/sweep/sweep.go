// Package sweep is the mechanical half of a review by three agents: it writes
// their briefs, checks and merges their replies, remembers, and says when to stop.
package sweep

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Reviewers are the three that every sweep has.
var Reviewers = []string{"A", "B", "C"}

// The classes of evidence.
const (
	reread   = "R"
	inferred = "I"
	known    = "K"
)

// The levels that a reviewer gives, from the lowest, and the severity that each becomes.
var (
	levels     = []string{"note", "warning", "error"}
	severities = []string{"track-as-follow-up", "should-fix-this-PR", "must-fix-before-merge"}
)

// falsePositive is a reviewer's position that there is no fault.
const falsePositive = "false-positive"

// rank orders positions. That of falsePositive is -1.
func rank(level string) int { return slices.Index(levels, level) }

// A Key says which findings are one.
type Key struct {
	Path    string `json:"path"`
	Section string `json:"section"`
	Kind    string `json:"kind"`
}

func (k Key) id() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", k.Path, k.Section, k.Kind)))[:8]
}

// A Claim is what one reviewer said of one place.
type Claim struct {
	Tool   string `json:"tool"`
	Level  string `json:"level"` // or falsePositive
	RuleID string `json:"ruleId"`
	Title  string `json:"title"`
	Line   int    `json:"line"`
	// Quote is the line as the file has it, if the evidence was found there.
	Quote    string `json:"quote"`
	Evidence string `json:"evidence"`
	// Doubt says why the evidence did not check out.
	Doubt string `json:"doubt,omitempty"`
	// Fix says what makes the fix a person's choice.
	Fix string `json:"fix,omitempty"`
	// Position and Rebuttal are the reviewer's, after a debate.
	Position string `json:"position,omitempty"`
	Rebuttal string `json:"rebuttal,omitempty"`
}

// A Finding is the claims that share a key. Its own fields are those of the strongest.
type Finding struct {
	ID string `json:"id"`
	Key
	Line           int      `json:"line"`
	RuleID         string   `json:"ruleId"`
	Title          string   `json:"title"`
	Level          string   `json:"level"`
	Severity       string   `json:"severity"`
	EvidenceClass  string   `json:"evidence_class"`
	Source         []string `json:"source"`
	Raw            []Claim  `json:"raw"`
	Window         string   `json:"window"`
	Debated        string   `json:"debated"`
	Quote          string   `json:"quote"`
	Impact         string   `json:"impact"`
	Recommendation string   `json:"recommendation"`
	// NeedsDecision says why a person must choose what is done, if one must.
	NeedsDecision string `json:"needs_decision"`
}

func (f *Finding) place() string { return fmt.Sprintf("%s:%d", f.Path, f.Line) }

// isSerious reports whether it is an error or a warning.
func (f *Finding) isSerious() bool { return rank(f.Level) > 0 }

// Merged is the result of one iteration's replies.
type Merged struct {
	Findings []*Finding `json:"findings"`
	// Dropped has a line for all that was said and is not among the findings.
	Dropped []string `json:"dropped"`
	// Unanswered are the scanner's errors and warnings that nobody confirmed or dismissed.
	Unanswered []string `json:"unanswered"`
	// Failed has a line for each reply that is missing or bad.
	Failed  []string `json:"failed"`
	Notices []string `json:"notices"`
}

// HasFindings reports whether anything was found that was not known.
func (m *Merged) HasFindings() bool {
	return slices.ContainsFunc(m.Findings, func(f *Finding) bool { return f.EvidenceClass != known })
}

// A Team is the reviewers of one iteration.
type Team struct {
	Members []string `json:"members"`
	// Authorized is a person's reason for having fewer than three.
	Authorized string `json:"authorized,omitempty"`
}

// NewTeam checks --only and --authorized.
func NewTeam(only []string, authorized string) (Team, error) {
	t := Team{Authorized: strings.TrimSpace(authorized)}
	for _, typed := range only {
		name, err := Reviewer(typed)
		if err != nil {
			return t, fmt.Errorf("--only: %w", err)
		}
		t.Members = append(t.Members, name)
	}
	slices.Sort(t.Members)
	if t.Members = slices.Compact(t.Members); len(t.Members) == 0 || len(t.Members) == len(Reviewers) {
		return Team{Members: Reviewers}, nil
	}
	if t.Authorized == "" {
		return t, fmt.Errorf("a sweep has all of A, B and C; for %s alone, add --authorized with who allowed it and why", strings.Join(t.Members, " and "))
	}
	return t, nil
}

// Reviewer reads a reviewer's name.
func Reviewer(typed string) (string, error) {
	if name := strings.ToUpper(strings.TrimSpace(typed)); slices.Contains(Reviewers, name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is no reviewer; name A, B or C", typed)
}
