package dupes

import (
	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/workspace"
)

// A place is one line of a file, so that a range and its first line are the same place.
type place struct {
	path string
	line int
}

func (p place) String() string { return cite.Place{Path: p.path, Line: p.line}.String() }

// parsePlace also returns the end of a range, or else the line.
func parsePlace(written string) (p place, lastLine int, ok bool) {
	cited, ok := cite.Parse(written)
	return place{cited.Path, cited.Line}, cited.End, ok
}

// lineCache reads the lines that findings cite.
type lineCache struct{ files *cite.Reader }

func newLineCache(w *workspace.Workspace) *lineCache { return &lineCache{cite.NewReader(w)} }

// at returns a cited place and its text, or why there is none.
func (c *lineCache) at(written string) (place, string, error) {
	cited, line, err := c.files.At(written)
	return place{cited.Path, cited.Line}, line, err
}

// LineHash returns the exemption key of a line.
func LineHash(w *workspace.Workspace, path string, line int) (string, error) {
	_, content, err := newLineCache(w).at(place{path, line}.String())
	return exempt.LineHash(content), err
}
