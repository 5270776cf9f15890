package history

import (
	"bytes"
	"errors"
	"path"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// addUnstagedMoves pairs the tip's files that are gone from the disk with the new
// files there, since git sees no rename in a plain mv until it is staged. A pair
// has the same content, or else the same name and half its lines, and no rival.
func (t *Timeline) addUnstagedMoves(renames map[string]string, disk *tree.Tree) error {
	gone, taken, longest := map[string][]byte{}, map[string]bool{}, 0
	for _, revision := range t.FilesAt(t.Tip()) {
		if to := renames[revision.Path]; to != "" && disk.Kind(to) != tree.Missing {
			taken[to] = true
		} else if disk.Kind(revision.Path) == tree.Missing {
			content, err := t.repo.ReadObject(revision.Blob)
			if err != nil && !errors.Is(err, git.ErrMissingObject) {
				return err
			}
			gone[revision.Path], longest = withoutCR(content), max(longest, len(content))
		}
	}
	if len(gone) == 0 {
		return nil
	}
	added := map[string][]byte{}
	for _, name := range disk.Files() {
		if revisions := t.revisions[name]; !taken[name] && (revisions == nil || revisions[len(revisions)-1].Blob == "") {
			// One that cannot be read, or that is twice as long, pairs with nothing.
			if content, err := disk.ReadInto(name, nil, 2*int64(longest)); err == nil && len(content) <= 2*longest {
				added[name] = withoutCR(content)
			}
		}
	}
	pair(renames, gone, added, func(_ string, content []byte) uint64 { return text.Digest(content) })
	pair(renames, gone, added, func(name string, _ []byte) string { return path.Base(name) })
	return nil
}

func withoutCR(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r"), nil) }

// pair moves into renames the files that are alone with their key on each side.
func pair[K comparable](renames map[string]string, gone, added map[string][]byte, key func(string, []byte) K) {
	group := func(files map[string][]byte) map[K][]string {
		groups := map[K][]string{}
		for name, content := range files {
			k := key(name, content)
			groups[k] = append(groups[k], name)
		}
		return groups
	}
	targets := group(added)
	for k, from := range group(gone) {
		if to := targets[k]; len(from) == 1 && len(to) == 1 && sharesHalf(gone[from[0]], added[to[0]]) {
			renames[from[0]] = to[0]
			delete(gone, from[0])
			delete(added, to[0])
		}
	}
}

// sharesHalf reports whether the lines that two files share are half of the longer.
func sharesHalf(a, b []byte) bool {
	unmatched, shared := map[string]int{}, 0
	for line := range bytes.Lines(a) {
		unmatched[string(line)]++
	}
	for line := range bytes.Lines(b) {
		if unmatched[string(line)] > 0 {
			unmatched[string(line)]--
			shared += len(line)
		}
	}
	return shared > 0 && 2*shared >= max(len(a), len(b))
}
