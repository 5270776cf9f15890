package refs

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/tokens"
)

const (
	minName = 6
	maxName = 80
)

// codeNames returns the bounds, in a code span, of the names that only code
// would have: the parts of "a.someName()" that are several words in one.
func codeNames(span []byte) (names [][2]int) {
	if open := bytes.IndexByte(span, '('); open > 0 && span[len(span)-1] == ')' {
		span = span[:open]
	}
	start, compound := 0, false
	for i := 0; i <= len(span); i++ {
		switch {
		case i == len(span) || span[i] == '.' || span[i] == ':' || span[i] == '#':
			if compound && i-start >= minName && i-start <= maxName && !english.IsDigit(span[start]) && span[i-1] != '_' {
				names = append(names, [2]int{start, i})
			}
			start, compound = i+1, false
		case span[i] == '_':
			compound = compound || i > start+1
		case !english.IsAlnum(span[i]):
			return nil
		case i > start && span[i] >= 'A' && span[i] <= 'Z' && span[i-1] >= 'a':
			compound = true
		}
	}
	return names
}

func (p *page) checkName(start, end int) {
	for _, bounds := range codeNames(p.Text[start:end]) {
		from, to := start+bounds[0], start+bounds[1]
		if p.Heuristics && p.heuristic(start, end) != "" {
			return
		}
		name, doc, former := string(p.Text[from:to]), p.Path, p.former
		former.want(name)
		c := &check.Candidate{Finding: finding.Finding{
			Rule: deadName.ID, Claimed: name, Subject: name, Message: fmt.Sprintf("names %s, which the source no longer has", name),
		}}
		c.Prove = func(c *check.Candidate, timeline *history.Timeline) error {
			if inUse, err := former.source.has(name); inUse || err != nil {
				return err
			}
			written, ok, err := timeline.Introduced(doc, name)
			if !ok {
				return err
			}
			file, err := former.fileWith(timeline, name, written)
			if file != "" {
				c.Level, c.Evidence = finding.Note, []string{fmt.Sprintf("%s had it when this was written, in %s", file, timeline.Abbreviate(written))}
			}
			return err
		}
		p.Add(from, to, c)
	}
}

// formerSource searches the source as it was. Each old file is read once,
// for all the names that are missing now.
type formerSource struct {
	source *source

	mu    sync.Mutex
	names map[string]bool

	missing []string
	matcher *tokens.Matcher
	inBlob  map[string][]string       // the missing names of each blob
	atTime  map[int]map[string]string // by commit: a file for each missing name
}

func (f *formerSource) want(name string) {
	f.source.want(name)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.names[name] = true
}

// fileWith returns a source file that had a name at a commit, or "".
func (f *formerSource) fileWith(timeline *history.Timeline, name string, commit int) (string, error) {
	if f.matcher == nil {
		present, err := f.source.found()
		if err != nil {
			return "", err
		}
		f.missing = slices.DeleteFunc(slices.Sorted(maps.Keys(f.names)), func(name string) bool { return present[name] })
		f.matcher, f.inBlob, f.atTime = tokens.New(f.missing, tokens.Options{}), map[string][]string{}, map[int]map[string]string{}
	}
	if f.atTime[commit] != nil {
		return f.atTime[commit][name], nil
	}
	files := map[string]string{}
	for _, revision := range timeline.FilesAt(commit) {
		if !isSource(revision.Path) || isExample(revision.Path) || isSample(revision.Path) {
			continue
		}
		names, known := f.inBlob[revision.Blob]
		if !known {
			content, err := timeline.Read(revision)
			if err != nil {
				return "", err
			}
			f.matcher.Each(content, func(i, _, _ int) { names = append(names, f.missing[i]) })
			slices.Sort(names)
			names = slices.Compact(names)
			f.inBlob[revision.Blob] = names
		}
		for _, name := range names {
			if files[name] == "" {
				files[name] = revision.Path
			}
		}
	}
	f.atTime[commit] = files
	return files[name], nil
}
