package sweep

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
)

// state is the open sweep, or the last one.
type state struct {
	Version int `json:"version"`
	Sweep   int `json:"sweep"`
	// Past holds what each finished iteration before Current found.
	Past    []tally    `json:"past"`
	Current *iteration `json:"current"`
	// Ledger has every finding of the sweep, so that none is lost when reviewers stop reporting it.
	Ledger   []*entry  `json:"ledger"`
	Baseline *baseline `json:"baseline"`
	// AcceptedAtStart counts dismissals and exemptions when the sweep began.
	AcceptedAtStart int       `json:"accepted_at_start"`
	Override        *override `json:"override,omitempty"`
	Closed          bool      `json:"closed"`
}

// UnmarshalJSON refuses a state that was edited or merged into one with holes.
func (st *state) UnmarshalJSON(data []byte) error {
	type stored state
	if err := json.Unmarshal(data, (*stored)(st)); err != nil {
		return err
	}
	isHollow := func(f *Finding) bool { return f == nil || len(f.Raw) == 0 }
	if slices.Contains(st.Ledger, nil) || st.Current != nil && slices.ContainsFunc(st.Current.Merged.Findings, isHollow) {
		return errors.New("a finding in it is empty")
	}
	return nil
}

// An override is a person's leave for the accept list to grow by so many entries.
type override struct {
	Growth int    `json:"growth"`
	Reason string `json:"reason"`
}

type iteration struct {
	Date    string            `json:"date"`
	Trigger string            `json:"trigger,omitempty"`
	Commit  string            `json:"commit"`
	Stamp   string            `json:"stamp"`
	Facts   []string          `json:"facts"`
	Team    Team              `json:"team"`
	Answers map[string]Answer `json:"answers"`
	Merged  Merged            `json:"merged"`
	PR      string            `json:"pr,omitempty"`
	// Recorded is set once it has a row in the history.
	Recorded bool `json:"recorded"`
}

// counts reports whether the iteration was finished, and so counts towards a stop.
func (it *iteration) counts() bool {
	return it != nil && it.Recorded && len(it.Merged.Failed) == 0
}

// An entry is a finding, and what became of it.
type entry struct {
	Finding
	Stamp  string `json:"stamp"` // of the files when it was last reported
	Choice string `json:"choice,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Iteration is what one round of replies brought.
type Iteration struct {
	Trigger string
	Team    Team
	Answers map[string]Answer
	Merged  *Merged
	// Record also gives it its row in the history.
	Record bool
}

// Save makes an iteration the current one. It replaces one that failed or was never recorded.
func (s *Session) Save(it Iteration) (*Status, error) {
	accepted, err := s.accepted()
	if err != nil {
		return nil, err
	}
	recorded, err := s.lastRecordedSweep()
	if err != nil {
		return nil, err
	}
	return s.change(func(st *state) error {
		switch {
		case st.Current == nil || st.Closed:
			*st = state{Sweep: max(st.Sweep, recorded) + 1, Baseline: st.Baseline, AcceptedAtStart: accepted}
		case st.stop() != "":
			// What a stopped sweep left open passes to the next, and so does its debt to the accept list.
			st.Sweep, st.Past = max(st.Sweep, recorded)+1, nil
		case st.Current.counts():
			st.Past = append(st.Past, tallyOf(&st.Current.Merged))
		case !st.Current.Recorded:
			st.forget(&st.Current.Merged)
		}
		st.Current = &iteration{
			Date: s.today(), Trigger: it.Trigger, Commit: s.workspace.Commit, Stamp: s.stamp, Facts: s.Facts,
			Team: it.Team, Answers: it.Answers, Merged: *it.Merged, Recorded: it.Record,
		}
		st.enter(it.Merged.Findings, s.stamp)
		return nil
	})
}

// forget takes back a merge that is being done again, but for what a person has decided.
func (st *state) forget(m *Merged) {
	st.Ledger = slices.DeleteFunc(st.Ledger, func(e *entry) bool {
		wasFoundBefore := slices.ContainsFunc(st.Past, func(t tally) bool { return slices.Contains(t.All, e.ID) })
		return e.Choice == "" && !wasFoundBefore && m.has(e.ID)
	})
}

func (m *Merged) has(id string) bool {
	return slices.ContainsFunc(m.Findings, func(f *Finding) bool { return f.ID == id })
}

func (st *state) enter(findings []*Finding, stamp string) {
	st.Ledger = slices.DeleteFunc(st.Ledger, func(e *entry) bool { return e.EvidenceClass != reread && e.Choice == "" })
	for _, f := range findings {
		i := slices.IndexFunc(st.Ledger, func(e *entry) bool { return e.ID == f.ID })
		switch {
		case f.EvidenceClass == known:
		case i < 0:
			st.Ledger = append(st.Ledger, &entry{Finding: *f, Stamp: stamp})
		case f.EvidenceClass == reread || st.Ledger[i].EvidenceClass != reread:
			fresh := &entry{Finding: *f, Stamp: stamp}
			// A choice was made of certain lines. A dismissal that still held would have suppressed this.
			if old := st.Ledger[i]; slices.Equal(old.quotes(), f.quotes()) && (old.Choice != dismiss || f.Quote == "") {
				fresh.Choice, fresh.Reason = old.Choice, old.Reason
			}
			st.Ledger[i] = fresh
		}
	}
}

// Record gives the current iteration its row, or brings the row up to date.
func (s *Session) Record(pr, overrideReason string) (*Status, error) {
	accepted, err := s.accepted()
	if err != nil {
		return nil, err
	}
	return s.change(func(st *state) error {
		if st.Current == nil {
			return errNoSweep
		}
		st.Current.Recorded, st.Current.PR = true, cmp.Or(oneLine(pr), st.Current.PR)
		if reason := oneLine(overrideReason); reason != "" {
			st.Override = &override{accepted - st.AcceptedAtStart, reason}
		}
		return nil
	})
}

// LastMerge returns the current iteration's findings.
func (s *Session) LastMerge() (*Merged, error) {
	st, err := load[state](s.workspace, stateFile)
	switch {
	case err != nil:
		return nil, err
	case st.Current == nil:
		return nil, errNoSweep
	}
	return &st.Current.Merged, nil
}

// change updates the state, closes the sweep if that completes it, and keeps the records in step.
func (s *Session) change(do func(*state) error) (status *Status, err error) {
	accepted, err := s.accepted()
	if err != nil {
		return nil, err
	}
	var saved *state
	err = update(s.workspace, stateFile, func(st *state) error {
		if err := do(st); err != nil {
			return err
		}
		status, saved = s.statusOf(st, accepted), st
		st.Version, st.Closed = formatVersion, status.Complete
		return nil
	})
	if err == nil && saved.Current != nil && saved.Current.Recorded {
		err = s.writeRecords(saved, status)
	}
	return status, err
}

// accepted counts dismissals and exemptions together.
func (s *Session) accepted() (int, error) {
	exemptions, err := s.workspace.Exemptions(false)
	if err != nil {
		return 0, err
	}
	return len(exemptions.Entries()) + len(s.dismissals), nil
}
