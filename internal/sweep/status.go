package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/plain"
)

// Status is where a sweep stands.
type Status struct {
	Sweep     int    `json:"sweep"` // 0 before the first
	Iteration int    `json:"iteration"`
	Baseline  string `json:"baseline"`
	// Stop is fixed-point, plateau, ceiling, or "" while it goes on.
	Stop     string `json:"stop"`
	Complete bool   `json:"complete"`
	// Needs is what stands between it and being complete.
	Needs    []string  `json:"needs"`
	Outcomes []Outcome `json:"outcomes"`
}

// An Outcome is what became of a finding.
type Outcome struct {
	ID    string `json:"id"`
	Place string `json:"place"`
	Title string `json:"title"`
	Level string `json:"level"`
	// State is fixed, routed, deferred, dismissed, to-read, noted or open.
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
}

// Status changes nothing.
func (s *Session) Status() (*Status, error) {
	st, err := load[state](s.workspace, stateFile)
	if err != nil {
		return nil, err
	}
	accepted, err := s.accepted()
	return s.statusOf(&st, accepted), err
}

func (s *Session) statusOf(st *state, accepted int) *Status {
	status := &Status{Needs: []string{}, Outcomes: []Outcome{}}
	needf := func(format string, args ...any) { status.Needs = append(status.Needs, fmt.Sprintf(format, args...)) }
	fixed := 0
	for _, e := range st.Ledger {
		o, need := s.outcomeOf(st, e)
		if status.Outcomes = append(status.Outcomes, o); o.State == "fixed" {
			fixed++
		}
		if need != "" {
			needf("%s at %s %s", e.ID, e.place(), need)
		}
	}
	var isGreen bool
	if status.Baseline, isGreen = s.judgeBaseline(st.Baseline, fixed > 0); st.Current == nil {
		return status
	}
	if !isGreen {
		needf("the baseline is not green: commit any fixes, and run `preflight sweep baseline`")
	}
	for _, failure := range st.Current.Merged.Failed {
		needf("a reply is missing: %s", failure)
	}
	if growth := accepted - st.AcceptedAtStart; growth > fixed && (st.Override == nil || growth > st.Override.Growth) {
		needf("dismissals and exemptions grew by %d, and %d fixed; fix more, or a person can run `preflight sweep record --override REASON`", growth, fixed)
	}
	status.Sweep, status.Iteration, status.Stop = st.Sweep, len(st.Past)+1, st.stop()
	switch {
	case !st.Current.Recorded:
		needf("this iteration is not recorded: run `preflight sweep record`")
	case status.Stop == "" && st.Current.counts():
		needf("another iteration, after the fixes are committed")
	case status.Stop == ceiling:
		needf("%s is a defect of the sweep: %s", plain.Plural(maxIterations, "iteration"), runaway(st.tallies()))
	}
	// Later work on the repository does not reopen a sweep.
	if status.Complete = st.Closed || len(status.Needs) == 0; status.Complete {
		status.Needs = []string{}
	}
	return status
}

// outcomeOf also says what the finding still needs, if anything.
func (s *Session) outcomeOf(st *state, e *entry) (o Outcome, need string) {
	o = Outcome{ID: e.ID, Place: e.place(), Title: e.Title, Level: e.Level, Reason: e.Reason, State: "open"}
	const choose = "needs a person's choice, since "
	switch {
	case e.Choice == dismiss:
		o.State = "dismissed"
	case s.isFixed(st, e):
		o.State = "fixed"
	case e.Choice == putOff:
		o.State = "deferred"
	case e.Choice == act:
		o.State, need = "routed", "is to be fixed, and no change shows that yet"
	case e.EvidenceClass == inferred:
		if o.State = "to-read"; e.isSerious() {
			need = choose + "its evidence did not check out"
		}
	case e.NeedsDecision != "":
		need = choose + e.NeedsDecision
	case e.isSerious():
		need = "is neither fixed nor deferred; if its fix is on another line, decide `act`"
	default:
		o.State = "noted"
	}
	return o, need
}

// isFixed needs a change to show it: the quoted lines are gone, or else a person
// chose to act, files changed, and a later iteration no longer finds it.
func (s *Session) isFixed(st *state, e *entry) bool {
	if e.EvidenceClass != reread {
		return false
	}
	lines, _ := s.files.Lines(e.Path) // a file that is gone has no line
	quotes := e.quotes()
	if !slices.ContainsFunc(lines, func(line string) bool { return slices.Contains(quotes, strings.TrimSpace(line)) }) {
		return true
	}
	return e.Choice == act && st.Current.counts() && st.Current.Stamp != e.Stamp && !st.Current.Merged.has(e.ID)
}
