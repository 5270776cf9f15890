package refs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
)

// checkLine judges a reference to one line of a file, and reports whether it proposed anything.
func (p *page) checkLine(start, end int, file, number string) bool {
	n, err := strconv.Atoi(number)
	h := p.heuristic(start, end)
	if err != nil || n < 1 || h != "" && p.Heuristics {
		return false
	}
	lines := p.source.linesOf(file)
	if lines == nil {
		return false
	}
	c := &check.Candidate{Finding: finding.Finding{Rule: deadPath.ID, Claimed: fmt.Sprintf("%s:%d", file, n), Subject: file}}
	if n > len(lines) {
		c.Level, c.Message = finding.Warning, fmt.Sprintf("points at line %d of %s, which ends at line %d", n, file, len(lines))
	} else {
		c.Message = fmt.Sprintf("points at line %d of %s, which now holds other text", n, file)
	}
	doc, source, reference := p.Path, p.source, string(p.Text[start-1:min(len(p.Text), end+1)])
	c.Prove = func(c *check.Candidate, timeline *history.Timeline) error {
		written, ok, err := timeline.Introduced(doc, reference)
		if !ok {
			return err
		}
		then, err := source.linesAt(timeline, file, written)
		if err != nil || n > len(then) || then[n-1] == "" {
			return err
		}
		if n <= len(lines) && lines[n-1] == then[n-1] {
			return nil
		}
		now := slices.Index(lines, then[n-1])
		// A line that was edited where it stands is still the line that is meant.
		if n <= len(lines) && now < 0 && n > 1 && lines[n-2] == then[n-2] && len(lines) == len(then) {
			return nil
		}
		c.Level, c.Evidence = finding.Warning, []string{fmt.Sprintf("in %s that line was %.80q", timeline.Abbreviate(written), then[n-1])}
		if now >= 0 && !slices.Contains(lines[now+1:], then[n-1]) {
			c.Actual, c.Evidence = fmt.Sprintf("%s:%d", file, now+1), append(c.Evidence, fmt.Sprintf("it is now line %d", now+1))
		}
		return nil
	}
	p.Add(start, end, c)
	return true
}

func trimmedLines(content []byte) []string {
	lines := []string{}
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}
