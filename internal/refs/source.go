package refs

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/tokens"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/scanner"
)

// source answers questions about the files that are not docs. Words are asked
// for during the scan, and searched for together, once, after it.
type source struct {
	tree  *tree.Tree
	lines sync.Map // path → func() []string
	// oldLines is by blob. Only proofs use it, one at a time.
	oldLines map[string][]string

	mu     sync.Mutex
	wanted map[string]bool
	found  func() (map[string]bool, error)
}

func newSource(ctx context.Context, t *tree.Tree) *source {
	s := &source{tree: t, oldLines: map[string][]string{}, wanted: map[string]bool{}}
	s.found = sync.OnceValues(func() (map[string]bool, error) { return s.search(ctx) })
	return s
}

func (s *source) want(word string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted[word] = true
}

// has reports whether a word that was wanted is in the source.
func (s *source) has(word string) (bool, error) {
	found, err := s.found()
	return found[word], err
}

var notSource = english.Set(".png .jpg .jpeg .gif .svg .ico .webp .pdf .zip .gz .mp4 .woff .woff2 .ttf .lock .csv .map .snap")

func isSource(name string) bool {
	return !claim.IsProse(name) && !notSource[strings.ToLower(path.Ext(name))] && !strings.HasSuffix(name, "-lock.json")
}

// maxSourceFile bounds a source file; a larger one is data.
const maxSourceFile = 4 << 20

func (s *source) search(ctx context.Context) (map[string]bool, error) {
	words := slices.Sorted(maps.Keys(s.wanted))
	matcher, found := tokens.New(words, tokens.Options{}), map[string]bool{}
	rule := scanner.Rule{Run: func(pass *scanner.Pass) {
		seen := map[int]bool{}
		matcher.Each(pass.Text, func(word, _, _ int) { seen[word] = true })
		s.mu.Lock()
		defer s.mu.Unlock()
		for word := range seen {
			found[words[word]] = true
		}
	}}
	files := slices.DeleteFunc(slices.Clone(s.tree.Files()), func(name string) bool { return !isSource(name) })
	_, err := scanner.Scan(ctx, lenient{s.tree}, files, []scanner.Rule{rule}, scanner.Options{MaxFileSize: maxSourceFile})
	return found, err
}

// lenient reads as empty what cannot be read. These files are not in scope, and
// to miss a word in one costs at most a needless note or warning.
type lenient struct{ *tree.Tree }

func (l lenient) ReadInto(name string, buf []byte, limit int64) ([]byte, error) {
	content, _ := l.Tree.ReadInto(name, buf, limit)
	return content, nil
}

// linesOf returns a file's lines, trimmed, or nil if it is not text.
func (s *source) linesOf(name string) []string {
	load, _ := s.lines.LoadOrStore(name, sync.OnceValue(func() []string {
		if content, ok := readText(s.tree, name); ok {
			return trimmedLines(content)
		}
		return nil
	}))
	return load.(func() []string)()
}

// linesAt is linesOf at a commit.
func (s *source) linesAt(timeline *history.Timeline, name string, commit int) ([]string, error) {
	lineage := timeline.Lineage(name)
	i := history.At(lineage, commit)
	if i < 0 {
		return nil, nil
	}
	if s.oldLines[lineage[i].Blob] == nil {
		content, err := timeline.Read(lineage[i])
		if err != nil {
			return nil, err
		}
		s.oldLines[lineage[i].Blob] = trimmedLines(content)
	}
	return s.oldLines[lineage[i].Blob], nil
}
