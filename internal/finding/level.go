package finding

import "fmt"

// Level says how sure a finding is. Levels are ordered.
type Level int

// The levels, from the least sure.
const (
	Note    Level = iota + 1 // a candidate for a reviewer
	Warning                  // probably false
	Error                    // shown to be false
)

func (l Level) String() string {
	switch l {
	case Error:
		return "error"
	case Warning:
		return "warning"
	default:
		return "note"
	}
}

// ParseLevel reads a level's name.
func ParseLevel(name string) (Level, error) {
	for _, level := range []Level{Note, Warning, Error} {
		if name == level.String() {
			return level, nil
		}
	}
	return 0, fmt.Errorf("%q is not a level; use error, warning or note", name)
}
