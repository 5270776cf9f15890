package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Mode is the type of thing that git records at a path.
type Mode uint8

// The modes. Regular files may be executable.
const (
	ModeNone Mode = iota
	ModeRegular
	ModeSymlink
	ModeSubmodule
)

func parseMode(octal string) Mode {
	switch {
	case strings.HasPrefix(octal, "100"):
		return ModeRegular
	case octal == "120000":
		return ModeSymlink
	case octal == "160000":
		return ModeSubmodule
	default:
		return ModeNone
	}
}

// Entry is one path of the index or of a commit.
type Entry struct {
	Path         string
	ID           string
	Mode         Mode
	SkipWorktree bool // the index expects no file on disk, as outside a sparse checkout
}

// ListCommit returns the entries of a commit, sorted by path. With paths, it
// returns only those.
func (r *Repo) ListCommit(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	out, err := r.output(ctx, append([]string{"ls-tree", "-r", "-z", "--end-of-options", commit}, paths...)...)
	if err != nil {
		return nil, err
	}
	return parseListing(out, func(fields string) (entry Entry, preferred bool) {
		mode, rest, _ := strings.Cut(fields, " ")
		_, id, _ := strings.Cut(rest, " ")
		return Entry{ID: id, Mode: parseMode(mode)}, false
	})
}

// ListTracked returns the entries of the index, sorted by path. With paths, it
// returns only those. A path in conflict comes once, as our side if we have one.
func (r *Repo) ListTracked(ctx context.Context, paths ...string) ([]Entry, error) {
	out, err := r.output(ctx, append([]string{"ls-files", "--stage", "-t", "-z", "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	return parseListing(out, func(fields string) (entry Entry, preferred bool) {
		tag, rest, _ := strings.Cut(fields, " ")
		mode, rest, _ := strings.Cut(rest, " ")
		id, stage, _ := strings.Cut(rest, " ")
		return Entry{ID: id, Mode: parseMode(mode), SkipWorktree: tag == "S"}, stage == "2"
	})
}

// emptyTrees maps the id of the empty blob to that of the empty tree, which
// git knows without storing it, for SHA-1 and SHA-256.
var emptyTrees = map[string]string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391":                         "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}

// ListStaged returns what a commit made now would hold: ListTracked without
// the placeholders of `git add --intent-to-add`.
func (r *Repo) ListStaged(ctx context.Context, paths ...string) ([]Entry, error) {
	entries, err := r.ListTracked(ctx, paths...)
	if err != nil {
		return nil, err
	}
	// A placeholder is listed exactly as an empty file is; only a diff differs.
	isEmpty := func(e Entry) bool { return emptyTrees[e.ID] != "" }
	first := slices.IndexFunc(entries, isEmpty)
	if first < 0 {
		return entries, nil
	}
	out, err := r.output(ctx, append([]string{"diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z",
		"--relative", "--no-renames", "--no-ext-diff", "--no-textconv", emptyTrees[entries[first].ID], "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	staged := strings.Split(out, "\x00")
	slices.Sort(staged)
	return slices.DeleteFunc(entries, func(e Entry) bool {
		if !isEmpty(e) {
			return false
		}
		_, found := slices.BinarySearch(staged, e.Path)
		return !found
	}), nil
}

// parseListing reads records of the form "fields\tpath\x00". Of several for
// one path it keeps the preferred one, or else the last.
func parseListing(out string, parseFields func(string) (entry Entry, preferred bool)) ([]Entry, error) {
	entries := make([]Entry, 0, strings.Count(out, "\x00"))
	settled := false
	for out != "" {
		var record string
		record, out, _ = strings.Cut(out, "\x00")
		fields, path, _ := strings.Cut(record, "\t")
		entry, preferred := parseFields(fields)
		entry.Path = path
		last := len(entries) - 1
		switch {
		case entry.Mode == ModeSubmodule && strings.HasSuffix(path, "./"):
			// Dir itself is in a submodule that is not checked out.
		case entry.Mode == ModeNone || !isLocalPath(path):
			return nil, fmt.Errorf("git lists the invalid entry %q; run `git fsck` to find the damage", record)
		case last < 0 || entries[last].Path != path:
			entries, settled = append(entries, entry), preferred
		case !settled:
			entries[last], settled = entry, preferred
		}
	}
	// Git's order is this one, except in a tree that was written by hand.
	byPath := func(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
	if !slices.IsSortedFunc(entries, byPath) {
		slices.SortStableFunc(entries, byPath)
		entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path })
	}
	return entries, nil
}

// isLocalPath is fs.ValidPath for names that need not be UTF-8.
func isLocalPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
	}
	return true
}
