// Package cite re-reads what a reviewer cites: whether the place exists, and
// whether the quote stands there.
package cite

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/workspace"
)

// A Reader reads each cited file once. It is safe for concurrent use.
type Reader struct {
	workspace *workspace.Workspace
	mutex     sync.Mutex
	files     map[string][]string
	passages  map[string]*passage
}

// NewReader reads from a workspace's tree, and so from nowhere outside its root.
func NewReader(w *workspace.Workspace) *Reader {
	return &Reader{workspace: w, files: map[string][]string{}, passages: map[string]*passage{}}
}

// Path returns a path as the reports write it: clean, and from the root.
func (r *Reader) Path(written string) string {
	return path.Clean(strings.TrimPrefix(filepath.ToSlash(written), filepath.ToSlash(r.workspace.Root)+"/"))
}

// Lines returns a file's lines, without their ends.
func (r *Reader) Lines(name string) ([]string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if lines, known := r.files[name]; known {
		return lines, nil
	}
	raw, err := r.workspace.Tree.ReadFile(name)
	if err != nil {
		return nil, err
	}
	content, err := text.DecodeString(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	lines := slices.Collect(strings.Lines(content))
	for i := range lines {
		lines[i] = strings.TrimSuffix(lines[i], "\n")
	}
	r.files[name] = lines
	return lines, nil
}

// At returns a cited place and the text of its first line, or why there is none.
func (r *Reader) At(written string) (Place, string, error) {
	p, ok := Parse(written)
	if !ok {
		return p, "", fmt.Errorf("%q is not a path and a line", written)
	}
	p.Path = r.Path(p.Path)
	lines, _ := r.Lines(p.Path) // a file that cannot be read has no line
	if p.Line > len(lines) {
		return p, "", fmt.Errorf("the cited line %s does not exist", p)
	}
	p.End = min(p.End, len(lines))
	return p, lines[p.Line-1], nil
}

// Find looks for what evidence quotes anywhere in a file.
func (r *Reader) Find(name, evidence string) (Place, bool) {
	lines, _ := r.Lines(name)
	return r.Quoted(Place{name, 1, len(lines)}, evidence)
}
