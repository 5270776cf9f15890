package angles

import (
	_ "embed" // the briefs
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/verifier"
)

var (
	//go:embed search.md
	searchText string
	//go:embed refute.md
	refuteText string
)

// SearchBrief is what one searcher of the next round is told.
func (s *Sweep) SearchBrief(angle string) (string, error) {
	j, err := s.load()
	if err != nil {
		return "", err
	}
	return s.searchBrief(j, angle), nil
}

// searchBrief names the task and the round, so that a stored reply answers no other.
func (s *Sweep) searchBrief(j *journal, angle string) string {
	lens := lensOf(angle)
	if angleName(angle) == gapsAngle && len(j.Untouched) > 0 {
		lens += "\n\n" + strings.TrimSpace(plain.MarkdownBlock(strings.Join(j.Untouched, "\n")))
	}
	return strings.NewReplacer(
		"{{task}}", s.options.Task, "{{round}}", fmt.Sprint(j.Round+1), "{{goal}}", j.Goal,
		"{{angle}}", angleName(angle), "{{lens}}", lens, "{{programs}}", strings.Join(verifier.Programs(), ", "),
	).Replace(searchText)
}

// RefuteBrief is what the refuter of a finding is told.
func (s *Sweep) RefuteBrief(id string) (string, error) {
	j, err := s.load()
	if err != nil {
		return "", err
	}
	f := j.finding(id)
	if f == nil {
		return "", fmt.Errorf("%s has no finding %q; give an id from the result of `angles merge`", s.path, id)
	}
	return refuteBrief(j.Goal, f), nil
}

// refuteBrief is blind: it does not say who found the fault, how many did, or how they rated it.
func refuteBrief(goal string, f *Finding) string {
	claim := fmt.Sprintf("Title: %s\nDescription: %s\nLocations: %s\nEvidence: %s", f.Title, f.Description, strings.Join(f.Locations, ", "), f.Evidence)
	claim = strings.Join(append([]string{claim}, f.AlsoClaimed...), "\nAlso claimed, and to be refuted too: ")
	return strings.NewReplacer(
		"{{goal}}", goal, "{{id}}", fmt.Sprintf("%q", f.ID), "{{claim}}", strings.TrimSpace(plain.MarkdownBlock(claim)),
	).Replace(refuteText)
}
