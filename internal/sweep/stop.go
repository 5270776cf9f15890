package sweep

import (
	"slices"
)

// The ways to stop.
const (
	fixedPoint = "fixed-point"
	plateau    = "plateau"
	ceiling    = "ceiling"

	patience, maxIterations = 2, 6
)

// A tally is the ids of an iteration's re-read findings, sorted.
type tally struct {
	All     []string `json:"all"`
	Serious []string `json:"serious"`
}

func tallyOf(m *Merged) (t tally) {
	for _, f := range m.Findings {
		if f.EvidenceClass != reread {
			continue
		}
		if t.All = append(t.All, f.ID); f.isSerious() {
			t.Serious = append(t.Serious, f.ID)
		}
	}
	slices.Sort(t.All)
	slices.Sort(t.Serious)
	return t
}

func (st *state) tallies() []tally { return append(slices.Clone(st.Past), tallyOf(&st.Current.Merged)) }

// stop returns the way in which the sweep has stopped, or "".
func (st *state) stop() string {
	if !st.Current.counts() {
		return ""
	}
	tallies := st.tallies()
	n := len(tallies)
	last, stalled := tallies[n-1], 0
	for i := n - 1; i > 0 && len(tallies[i].Serious) >= len(tallies[i-1].Serious); i-- {
		stalled++
	}
	switch {
	case len(last.Serious) == 0:
		return fixedPoint
	case n > 1 && slices.Equal(last.All, tallies[n-2].All) && len(without(last.Serious, tallies[n-2].Serious)) == 0:
		return fixedPoint
	case stalled >= patience:
		return plateau
	case n >= maxIterations:
		return ceiling
	}
	return ""
}

func without(ids, others []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(others, id) })
}

// runaway says why a sweep reached the ceiling.
func runaway(tallies []tally) string {
	seen, cause := slices.Clone(tallies[0].Serious), "findings were still being worked off"
	for i := 1; i < len(tallies); i++ {
		arrived := without(tallies[i].Serious, tallies[i-1].Serious)
		if len(without(arrived, seen)) < len(arrived) {
			return "findings cycled: one that had gone came back"
		}
		if seen = append(seen, arrived...); len(arrived) > 0 {
			cause = "the scope grew: iterations kept finding new faults"
		}
	}
	return cause
}
