// Package fix applies the replacements that findings carry, and changes no
// other byte: not the encoding, the line ends or the file's mode.
package fix

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/workspace"
)

// An Edit is one file before and after its fixes.
type Edit struct {
	Path     string
	Old, New []byte
	Fixed    []finding.Finding
}

var errChanged = errors.New("it changed while it was being checked; run this again")

// Plan works out the edits of sorted findings. left says which files were passed over, and why.
func Plan(w *workspace.Workspace, findings []finding.Finding) (edits []Edit, left []string, err error) {
	fixable := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Fix == nil || f.Level == finding.Note })
	for len(fixable) > 0 {
		path, n := fixable[0].Path, 1
		for n < len(fixable) && fixable[n].Path == path {
			n++
		}
		raw, err := w.Tree.ReadFile(path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read %s to fix it: %w", path, err)
		}
		if edit, err := rewrite(raw, fixable[:n]); err != nil {
			left = append(left, fmt.Sprintf("%s was not fixed: %v", path, err))
		} else {
			edits = append(edits, edit)
		}
		fixable = fixable[n:]
	}
	return edits, left, nil
}

func rewrite(raw []byte, findings []finding.Finding) (Edit, error) {
	edit := Edit{Path: findings[0].Path, Old: raw}
	decoded, encoding, err := text.Decode(raw, nil)
	if err != nil || text.Digest(decoded) != findings[0].Fix.Digest {
		return edit, errChanged
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return a.Fix.Start - b.Fix.Start })
	// Offsets are converted from the last fix on, not from the top, to stay linear.
	done, last, rawLast := 0, 0, 0
	rawOffset := func(offset int) int { return rawLast + text.RawOffset(raw[rawLast:], encoding, offset-last) }
	for _, f := range findings {
		start, end := rawOffset(f.Fix.Start), rawOffset(f.Fix.End)
		last, rawLast = f.Fix.Start, start
		if start < done {
			continue // another rule has rewritten this text
		}
		replacement, err := text.Encode(f.Fix.Text, encoding)
		if err != nil {
			return edit, fmt.Errorf("line %d: %w; save the file as UTF-8", f.Line, err)
		}
		edit.New = append(append(edit.New, raw[done:start]...), replacement...)
		edit.Fixed, done = append(edit.Fixed, f), end
	}
	edit.New = append(edit.New, raw[done:]...)
	return edit, nil
}

// Apply writes an edit atomically, unless the file has changed or a symlink leads to it.
func (e Edit) Apply(w *workspace.Workspace) error {
	file, err := w.Writable(e.Path)
	if err != nil {
		return err
	}
	return atomicfile.Update(file, func(old []byte) ([]byte, error) {
		if !bytes.Equal(old, e.Old) {
			return nil, fmt.Errorf("%s was not fixed: %w", e.Path, errChanged)
		}
		return e.New, nil
	})
}
