// Package angles searches for one thing from several blind angles. It writes the
// briefs, merges the replies against what was seen before, checks each finding
// against the files, and says what no angle covered.
package angles

import (
	"slices"
	"strings"
	"unicode"
)

// A Severity is a step of the rubric that the briefs give.
type Severity string

// The severities.
const (
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

func (s Severity) rank() int { return slices.Index([]Severity{Low, Medium, High, Critical}, s) }

// A Status is what the gate made of a finding.
type Status string

// The statuses.
const (
	Confirmed   Status = "confirmed"
	NeedsReview Status = "needs_review"
	Dropped     Status = "dropped"
)

// A Refutation is how the one attempt to refute a finding ended.
type Refutation string

// The ends of a refutation. Abstained is a dismissal that did not do the work.
const (
	Survived  Refutation = "survived"
	Refuted   Refutation = "refuted"
	Abstained Refutation = "abstained"
)

// A Finding is one fault, however many angles reported it.
type Finding struct {
	ID            string   `json:"id"`
	Title         string   `json:"title"`
	Description   string   `json:"description"`
	Angles        []string `json:"angles"`
	Locations     []string `json:"locations"`
	Evidence      string   `json:"evidence"`
	ReReadSources []string `json:"reReadSources"`
	Severity      Severity `json:"severity"`
	Status        Status   `json:"status"`
	WorkDone      bool     `json:"workDone"`
	Oracle        string   `json:"oracle,omitempty"` // what was run, if it is confirmed
	Reason        string   `json:"reason,omitempty"` // why, if it is not

	// AlsoClaimed keeps the other titles, since one line can hold several faults.
	AlsoClaimed []string `json:"alsoClaimed,omitempty"`

	ClaimedSeverity Severity   `json:"claimedSeverity"`
	OracleCommands  []string   `json:"oracleCommands,omitempty"`
	Refutation      Refutation `json:"refutation,omitempty"`
	FirstRound      int        `json:"firstRound"`
	LastRound       int        `json:"lastRound"` // when it was last judged
}

func (f *Finding) awaitsRefutation() bool {
	return f.Status == Confirmed && f.Severity.rank() >= High.rank() && f.Refutation == ""
}

// settle has the last word on severity: what is not confirmed is at most medium.
func (f *Finding) settle(status Status, reason string) {
	f.Status, f.Reason, f.Severity = status, reason, f.ClaimedSeverity
	if status == Confirmed {
		return
	}
	f.Oracle = ""
	if f.Severity.rank() > Medium.rank() {
		f.Severity = Medium
	}
}

// A Drop is something that failed, or was left out or put off.
type Drop struct {
	Kind   string `json:"kind"` // angle, finding, reply, refuter or round
	Ref    string `json:"ref"`
	Reason string `json:"reason"`
	Round  int    `json:"round"`
}

func slug(s string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), isGap), "-")
}

// union returns a sorted set, which is never nil.
func union(set []string, more ...string) []string {
	all := append(append([]string{}, set...), more...)
	slices.Sort(all)
	return slices.Compact(all)
}

func without(set []string, item string) []string {
	return slices.DeleteFunc(set, func(s string) bool { return s == item })
}
