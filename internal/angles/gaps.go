package angles

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/scanner"
)

// recordCoverage keeps what a searcher says of its own reach.
func (j *journal) recordCoverage(g *gate, r report) {
	for _, written := range r.FilesRead {
		name := g.files.Path(strings.Trim(written, "`"))
		if p, _, err := g.files.At(written); err == nil {
			name = p.Path
		}
		if _, err := g.files.Lines(name); err != nil {
			j.note(r.Angle, "says that it read "+written+", which is not a text file here")
			continue
		}
		j.Touched = union(j.Touched, name)
	}
	if len(r.Findings)+len(r.FilesRead) == 0 {
		j.note(r.Angle, "found nothing and names no file that it read, so it covers none")
	}
	for _, text := range r.Notes {
		j.note(r.Angle, text)
	}
	j.SearcherTerms = union(j.SearcherTerms, r.Terms...)
}

// findGaps names what no angle has covered in any round.
func (s *Sweep) findGaps(ctx context.Context, j *journal) error {
	j.CompletenessGaps, j.Untouched = []string{}, nil
	gap := func(format string, args ...any) {
		j.CompletenessGaps = append(j.CompletenessGaps, fmt.Sprintf(format, args...))
	}
	for _, angle := range slices.Sorted(maps.Keys(j.Unswept)) {
		gap("the angle %s was not swept (%s)", angle, j.Unswept[angle])
	}
	if len(s.options.Terms) > 0 {
		j.Terms = union(s.options.Terms)
	}
	terms := j.Terms
	if len(terms) == 0 {
		terms = j.SearcherTerms
	}
	if len(terms) == 0 {
		gap("no repository-wide search ran, so files that no angle touched are unknown; give --term")
		return nil
	}
	found, err := s.search(ctx, terms)
	if err != nil {
		if ctx.Err() == nil {
			gap("the repository-wide search did not finish: %v", err)
		}
		return ctx.Err()
	}
	if len(found.Candidates) == 0 {
		gap("no file mentions %s, so the search shows nothing about coverage; give another --term", strings.Join(terms, " or "))
	}
	for _, c := range found.Candidates {
		if _, touched := slices.BinarySearch(j.Touched, c.Path); !touched {
			j.Untouched = append(j.Untouched, c.Path)
			gap("%s mentions %s, and no angle touched it", c.Path, c.Message)
		}
	}
	for _, skipped := range found.Skipped {
		if skipped.Reason != "binary" {
			gap("%s was not searched: %s", skipped.Path, skipped.Reason)
		}
	}
	return nil
}

// search gives one candidate for each file that holds a term, in any case.
func (s *Sweep) search(ctx context.Context, terms []string) (*scanner.Result, error) {
	if _, err := s.w.Unlisted(); err != nil {
		return nil, err
	}
	files, err := s.w.Files(func(name string) bool { return !slices.Contains(s.own, name) })
	if err != nil {
		return nil, err
	}
	mentions := scanner.Rule{ID: "term", Run: func(p *scanner.Pass) {
		lower := bytes.ToLower(p.Text)
		held := slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
			return !bytes.Contains(lower, []byte(strings.ToLower(term)))
		})
		if len(held) > 0 {
			p.Report(scanner.Match{Message: strings.Join(held, " and ")})
		}
	}}
	return scanner.Scan(ctx, s.w.Tree, files, []scanner.Rule{mentions}, scanner.Options{})
}
