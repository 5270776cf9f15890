package finding

// A Result is all that one run has to report.
type Result struct {
	Findings   []Finding    // sorted, every level
	Suppressed []Suppressed // sorted
	Skipped    []Skipped    // sorted
	History    History
	Files      int    // how many were scanned
	Rules      []Rule // those that ran, sorted by ID
}

// Count returns how many findings have the level.
func (r *Result) Count(level Level) int {
	n := 0
	for i := range r.Findings {
		if r.Findings[i].Level == level {
			n++
		}
	}
	return n
}

// Suppressed is a candidate that a heuristic or a person has accepted.
type Suppressed struct {
	Rule string
	Path string
	Line int
	By   string // "heuristic:<name>", "exemption" or "comment"
}

// Skipped is a file in scope that was not scanned.
type Skipped struct {
	Path   string
	Reason string
}

// History says how much of the past a run could see.
type History string

// The states of history.
const (
	FullHistory    History = "full"
	ShallowHistory History = "shallow"
	NoHistory      History = "none"
)

// Rule describes a rule to people.
type Rule struct {
	ID          string
	Title       string // one short line
	Description string // what it finds, and at which level
	Help        string // what to do about a finding
}
