package angles

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/text"
)

const formatVersion = 1

// A journal is all that a task remembers.
type journal struct {
	FormatVersion    int        `json:"formatVersion"`
	Goal             string     `json:"goal"`
	Round            int        `json:"round"`
	PhasesDone       []string   `json:"phasesDone"`
	Seen             []string   `json:"seen"`
	AnglesUsed       []string   `json:"anglesUsed"`
	Findings         []*Finding `json:"findings"`
	CompletenessGaps []string   `json:"completenessGaps"`
	Dropped          []Drop     `json:"dropped"`

	// Aliases lead from each other key and quoted line of a finding to its id.
	Aliases map[string]string `json:"aliases,omitempty"`
	// Searches counts the rounds in which each angle was launched.
	Searches map[string]int `json:"searches,omitempty"`
	// Unswept says why an angle's ground is not covered.
	Unswept       map[string]string `json:"unswept,omitempty"`
	Terms         []string          `json:"terms,omitempty"`
	SearcherTerms []string          `json:"searcherTerms,omitempty"`
	Touched       []string          `json:"touched,omitempty"`
	Untouched     []string          `json:"untouched,omitempty"`
	Notes         []note            `json:"notes,omitempty"`
	Unfinished    *progress         `json:"unfinishedRun,omitempty"`
}

// A note tells where an angle was weak or costly.
type note struct {
	Round int    `json:"round"`
	Text  string `json:"text"`
}

// parseJournal gives an empty journal for a file that is absent.
func parseJournal(data []byte) (*journal, error) {
	j := &journal{}
	if data != nil {
		decoded, err := text.DecodeString(data)
		if err == nil {
			err = json.Unmarshal([]byte(decoded), j)
		}
		switch {
		case j.FormatVersion > formatVersion:
			return nil, fmt.Errorf("it has format version %d; upgrade preflight", j.FormatVersion)
		case err == nil && (j.FormatVersion < 1 || slices.Contains(j.Findings, nil)):
			err = errors.New("it is not a journal")
		}
		if err != nil {
			return nil, fmt.Errorf("%w; restore the file, or choose another --task", err)
		}
	}
	j.FormatVersion = formatVersion
	j.PhasesDone, j.Seen, j.AnglesUsed = list(j.PhasesDone), list(j.Seen), list(j.AnglesUsed)
	j.Findings, j.CompletenessGaps, j.Dropped = list(j.Findings), list(j.CompletenessGaps), list(j.Dropped)
	j.Aliases, j.Searches, j.Unswept = table(j.Aliases), table(j.Searches), table(j.Unswept)
	return j, nil
}

// list makes JSON say [] and not null.
func list[T any](items []T) []T { return append([]T{}, items...) }

func table[T any](m map[string]T) map[string]T {
	if m == nil {
		return map[string]T{}
	}
	return m
}

func (j *journal) encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := plain.NewJSONEncoder(&out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(j)
	return out.Bytes(), err
}

// adopt refuses another goal, since what was seen for one would hide findings of the other.
func (j *journal) adopt(goal string) error {
	switch goal = strings.TrimSpace(goal); {
	case j.Goal == "" && goal == "":
		return errors.New("the task has no goal yet; check --task, or give the goal")
	case j.Goal == "":
		j.Goal = goal
	case goal != "" && slug(goal) != slug(j.Goal):
		return fmt.Errorf("its goal is %q; give that goal, or choose another --task", j.Goal)
	}
	return nil
}

func (j *journal) finding(id string) *Finding {
	if i := slices.IndexFunc(j.Findings, func(f *Finding) bool { return f.ID == id }); i >= 0 {
		return j.Findings[i]
	}
	return nil
}

func (j *journal) awaitingRefutation() []*Finding {
	return slices.DeleteFunc(slices.Clone(j.Findings), func(f *Finding) bool { return !f.awaitsRefutation() })
}

func (j *journal) drop(kind, ref, reason string) {
	j.Dropped = append(j.Dropped, Drop{kind, ref, reason, j.Round})
}

func (j *journal) note(angle, text string) {
	j.Notes = append(j.Notes, note{j.Round, angle + ": " + text})
}

func (j *journal) done(phases ...string) {
	for _, phase := range phases {
		if name := fmt.Sprintf("round-%d:%s", j.Round, phase); !slices.Contains(j.PhasesDone, name) {
			j.PhasesDone = append(j.PhasesDone, name)
		}
	}
}
