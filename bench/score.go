package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

// A tally counts the cases of one row by the highest level at which they were reported.
type tally struct{ faults, sound [finding.Error + 1]int }

// at returns the precision and recall of the findings of a level or above.
func (t *tally) at(level finding.Level) (precision, recall string) {
	sum := func(counts []int) (n int) {
		for _, count := range counts {
			n += count
		}
		return n
	}
	share := func(part, whole int) string {
		if whole == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f (%d/%d)", float64(part)/float64(whole), part, whole)
	}
	hits := sum(t.faults[level:])
	return share(hits, hits+sum(t.sound[level:])), share(hits, sum(t.faults[:]))
}

type scoreboard struct {
	rows                            map[string]*tally
	misses, falseAlarms, unlabelled []string
}

// groups are the rows that sum up several kinds of case.
var groups = map[string][]string{
	"count": {"counts and versions"}, "version": {"counts and versions"},
	"link": {"links and commands", "references"}, "command": {"links and commands", "references"},
	"path": {"references"}, "symbol": {"references"},
}

func score(cases []labelledCase, found map[revision][]reportedFinding) *scoreboard {
	s := &scoreboard{rows: map[string]*tally{}}
	type place struct {
		revision
		path string
		line int
	}
	labelled, rules := map[place]bool{}, map[string]bool{}
	for _, c := range cases {
		labelled[place{c.revision, c.Path, c.Line}], rules[c.rule()] = true, true
		s.add(c, found[c.revision])
	}
	// The same line stands in many commits of a repository, and is listed once.
	seen := map[string]bool{}
	for _, r := range slices.SortedFunc(maps.Keys(found), func(a, b revision) int { return strings.Compare(a.Repo+a.Commit, b.Repo+b.Commit) }) {
		for _, f := range found[r] {
			key := strings.Join([]string{r.Repo, f.Path, f.Rule, f.Level, f.Claimed}, "\x00")
			if f.Level != "note" && rules[f.Rule] && !labelled[place{r, f.Path, f.Line}] && !seen[key] {
				seen[key] = true
				s.unlabelled = append(s.unlabelled, describeAt(r, f.Path, f.Line, f.Level+" "+f.Rule+" "+f.Message))
			}
		}
	}
	return s
}

func describeAt(r revision, path string, line int, what string) string {
	return fmt.Sprintf("%s@%.7s %s:%d %s", r.Repo, r.Commit, path, line, what)
}

func (s *scoreboard) add(c labelledCase, found []reportedFinding) {
	level, said := finding.Level(0), "not reported"
	for _, f := range found {
		if l, _ := finding.ParseLevel(f.Level); l > level && c.answers(f) {
			level, said = l, f.Level+" "+f.Rule+" "+f.Message
		}
	}
	for _, row := range append([]string{strings.TrimSpace(c.rule() + " " + c.Kind)}, groups[c.Kind]...) {
		s.rows[row] = cmp.Or(s.rows[row], &tally{})
		if c.isFault() {
			s.rows[row].faults[level]++
		} else {
			s.rows[row].sound[level]++
		}
	}
	switch line := describeAt(c.revision, c.Path, c.Line, said); {
	case c.isFault() && level < finding.Warning:
		s.misses = append(s.misses, line)
	case !c.isFault() && level >= finding.Warning:
		s.falseAlarms = append(s.falseAlarms, line)
	}
}

func (s *scoreboard) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "cases\tfrom level\tprecision\trecall")
	for _, row := range slices.Sorted(maps.Keys(s.rows)) {
		for level := finding.Error; level >= finding.Note; level-- {
			precision, recall := s.rows[row].at(level)
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row, level, precision, recall)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for i, lines := range [][]string{s.misses, s.falseAlarms, s.unlabelled} {
		fmt.Fprintf(out, "\n%s: %d\n", []string{"Misses", "False alarms", "Errors and warnings with no label"}[i], len(lines))
		for _, line := range lines {
			fmt.Fprintln(out, plain.Terminal("  "+line))
		}
	}
	return nil
}
