package dupes

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/workspace"
)

// lineCache reads the lines that findings cite.
type lineCache struct {
	workspace *workspace.Workspace
	files     map[string][]string
}

func newLineCache(w *workspace.Workspace) *lineCache { return &lineCache{w, map[string][]string{}} }

// at returns a cited place and its text, or why there is none.
func (c *lineCache) at(written string) (p place, line string, err error) {
	p, _, ok := parsePlace(written)
	if !ok {
		return p, "", fmt.Errorf("%q is not a path and a line", written)
	}
	p.path = path.Clean(strings.TrimPrefix(filepath.ToSlash(p.path), filepath.ToSlash(c.workspace.Root)+"/"))
	lines, known := c.files[p.path]
	if !known {
		raw, _ := c.workspace.Tree.ReadFile(p.path)
		content, _ := text.DecodeString(raw)
		lines = slices.Collect(strings.Lines(content))
		c.files[p.path] = lines
	}
	if p.line > len(lines) {
		return p, "", fmt.Errorf("the cited line %s does not exist", p)
	}
	return p, lines[p.line-1], nil
}

// LineHash returns the exemption key of a line.
func LineHash(w *workspace.Workspace, path string, line int) (string, error) {
	_, content, err := newLineCache(w).at(place{path, line}.String())
	return exempt.LineHash(content), err
}
