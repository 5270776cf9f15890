package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// What a person can choose.
const (
	act     = "act"
	putOff  = "defer"
	dismiss = "dismiss"
)

const dismissalDays = 90

// A dismissal keeps its quote, so that it hides no other fault in the same section.
type dismissal struct {
	Key
	Quote      string `json:"quote"`
	Reason     string `json:"reason"`
	AcceptedOn string `json:"accepted_on"`
	Expires    string `json:"expires"`
}

type dismissalList struct {
	Version    int         `json:"version"`
	Dismissals []dismissal `json:"dismissals"`
}

// suppresses reports whether a person has dismissed a claim, and says so.
func (s *Session) suppresses(m *Merged, key Key, c Claim) bool {
	i := slices.IndexFunc(s.dismissals, func(d dismissal) bool { return d.Key == key && c.Quote != "" && oneLine(d.Quote) == oneLine(c.Quote) })
	if i < 0 {
		return false
	}
	d := s.dismissals[i]
	// One with no date, or a mistyped one, must not hold for good.
	if _, err := time.Parse(time.DateOnly, d.Expires); err != nil || d.Expires < s.today() {
		m.Notices = append(m.Notices, fmt.Sprintf("the dismissal of %s:%d expired (%s), so it needs a new decision", key.Path, c.Line, d.Expires))
		return false
	}
	m.Dropped = append(m.Dropped, fmt.Sprintf("%s:%d is suppressed until %s: %s", key.Path, c.Line, d.Expires, d.Reason))
	return true
}

// Decide records a person's choice for a finding, named by its id, its place or its fingerprint.
func (s *Session) Decide(name, choice, reason string) (*Status, error) {
	reason = oneLine(reason)
	switch {
	case choice != act && choice != putOff && choice != dismiss:
		return nil, fmt.Errorf("%q is no choice; use act, defer or dismiss", choice)
	case choice != act && reason == "":
		return nil, fmt.Errorf("to %s a finding needs --reason; say why, or where it is tracked", choice)
	}
	if choice == dismiss {
		if err := s.dismiss(name, reason); err != nil {
			return nil, err
		}
	}
	return s.change(func(st *state) error {
		e, err := st.find(name)
		if err == nil {
			e.Choice, e.Reason = choice, reason
		}
		return err
	})
}

func (s *Session) dismiss(name, reason string) error {
	st, err := load[state](s.workspace, stateFile)
	if err != nil {
		return err
	}
	e, err := st.find(name)
	if err != nil || e.Quote == "" { // what quotes nothing that is there cannot be known again
		return err
	}
	return update(s.workspace, dismissalsFile, func(list *dismissalList) error {
		for _, quote := range e.quotes() {
			list.Dismissals = slices.DeleteFunc(list.Dismissals, func(d dismissal) bool { return d.Key == e.Key && d.Quote == quote })
			list.Dismissals = append(list.Dismissals, dismissal{e.Key, quote, reason, s.today(), s.now.AddDate(0, 0, dismissalDays).Format(time.DateOnly)})
		}
		list.Version, s.dismissals = formatVersion, list.Dismissals
		return nil
	})
}

// quotes returns the lines that a finding was shown to be about.
func (f *Finding) quotes() []string {
	var quotes []string
	for _, c := range f.Raw {
		if c.Quote != "" && !slices.Contains(quotes, c.Quote) {
			quotes = append(quotes, c.Quote)
		}
	}
	return quotes
}

func (st *state) find(name string) (*entry, error) {
	if st.Current == nil {
		return nil, errNoSweep
	}
	var found []*entry
	for _, e := range st.Ledger {
		if name == e.ID || name == e.place() || strings.EqualFold(name, e.RuleID+":"+e.place()) {
			found = append(found, e)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("this sweep has no finding %q; `preflight sweep status` lists their ids", name)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%s has several findings; name one by its id, such as %s", name, found[0].ID)
}

var errNoSweep = errors.New("no replies have been merged yet; run `preflight sweep run` or `preflight sweep merge` first")
