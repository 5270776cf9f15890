package dupes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/clones"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/syntax"
	"github.com/preflight/preflight/internal/workspace"
	"github.com/preflight/preflight/scanner"
)

// A Scope is the part of a repository that is swept: directories, files and globs.
type Scope struct {
	// Items are spelled from the root; none means everything.
	Items []string
	named map[string]bool
	globs *glob.Set
}

// NewScope reads arguments that may each be a comma-separated list.
func NewScope(w *workspace.Workspace, args []string) (*Scope, error) {
	s := &Scope{named: map[string]bool{}}
	var patterns []string
	for _, arg := range args {
		items := []string{arg}
		if _, err := w.Locate(arg); err != nil {
			items = SplitList(arg)
		}
		if len(items) == 0 {
			return nil, fmt.Errorf("the scope %q is empty; name a directory, or leave it out", arg)
		}
		for _, item := range items {
			if dir, ok := strings.CutSuffix(item, "/..."); ok { // Go's spelling
				item = dir
			}
			name, err := w.Locate(item)
			switch {
			case err == nil:
				s.named[name] = true
			case !strings.ContainsAny(item, wildcards):
				return nil, err
			default:
				if name, err = locateGlob(w, item); err != nil {
					return nil, err
				}
				patterns = append(patterns, name)
			}
			s.Items = append(s.Items, name)
		}
	}
	var err error
	s.globs, err = glob.Compile(patterns)
	return s, err
}

const wildcards = "*?[{"

var escapeWildcards = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]")

// locateGlob spells a glob from the root. Like a path, it is tried from the working directory first.
func locateGlob(w *workspace.Workspace, typed string) (string, error) {
	typed = filepath.ToSlash(typed)
	dir, _ := path.Split(typed[:strings.IndexAny(typed, wildcards)])
	rest, attempts := typed[len(dir):], []string{typed}
	if !strings.Contains(typed, "/") {
		rest = "**/" + rest
	}
	if located, err := w.Locate(cmp.Or(dir, ".")); err == nil && (dir != "" || located != ".") {
		attempts = []string{"./" + path.Join(escapeWildcards.Replace(located), rest), typed}
	}
	var malformed error
	for _, attempt := range attempts {
		set, err := glob.Compile([]string{attempt})
		if err == nil && slices.ContainsFunc(w.Tree.Files(), set.Match) {
			return attempt, nil
		}
		malformed = err
	}
	return "", cmp.Or(malformed, fmt.Errorf("the scope %q matches no file, from here or from the root; check its spelling", typed))
}

// SplitList splits at the commas that are not inside a glob's braces.
func SplitList(list string) []string {
	depth := 0
	items := strings.FieldsFunc(list, func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return r == ',' && depth == 0
	})
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

func (s *Scope) holds(name string) bool {
	for dir := name; len(s.Items) > 0 && !s.named[dir]; dir = path.Dir(dir) {
		if dir == "." {
			return s.globs.Match(name)
		}
	}
	return true
}

// A source is a file that was read for a sweep.
type source struct {
	path    string
	text    []byte
	outline syntax.Outline
	// hits holds the matches of each of the checklist's patterns.
	hits [][][2]int
}

// wants chooses code, and with a checklist also what a regex may be meant for.
func (s *sweep) wants(name string) bool {
	switch {
	case !s.Scope.holds(name):
		return false
	case s.Checklist == nil:
		return syntax.OfFile(name).HasOutlines() && clones.IsCandidate(name, nil)
	}
	return s.Scope.named[name] || !claim.IsProse(name) && path.Base(name)[0] != '.' && (clones.IsTest(name) || clones.IsCandidate(name, nil))
}

// files returns what is swept. Over the cap, tests go, but no primary source.
func (s *sweep) files() ([]string, error) {
	files, err := s.workspace.Files(s.wants)
	all := len(files)
	if err != nil || s.MaxFiles == 0 || all <= s.MaxFiles {
		return files, err
	}
	named := s.Checklist != nil && testWords().MatchString(s.Checklist.Text)
	if files = slices.DeleteFunc(files, func(name string) bool { return !named && clones.IsTest(name) }); len(files) < all {
		s.report.noticef("%d files are in scope, over --max-files %d, so %s were dropped; --max-files 0 keeps them",
			all, s.MaxFiles, plain.Plural(all-len(files), "test or fixture file"))
	} else {
		s.report.noticef("%d files are in scope, over --max-files %d; none was dropped, since only tests that the checklist does not name may be", all, s.MaxFiles)
	}
	return files, nil
}

// readAll reads files in parallel, and has each worked on while it is at hand.
// A file that cannot be parsed is named in the report, and stays.
func readAll(ctx context.Context, w *workspace.Workspace, report *Report, paths []string, work func(*source) error) ([]*source, error) {
	sources, errs := make([]*source, len(paths)), make([]error, len(paths))
	result, err := scanner.Scan(ctx, w.Tree, paths, []scanner.Rule{{Run: func(pass *scanner.Pass) {
		sources[pass.Index] = &source{path: pass.Path, text: bytes.Clone(pass.Text)}
		errs[pass.Index] = work(sources[pass.Index])
	}}}, scanner.Options{})
	if err != nil {
		return nil, err
	}
	for _, skipped := range result.Skipped {
		if skipped.Reason != "binary" {
			report.noticef("skipped %s: %s", skipped.Path, skipped.Reason)
		}
	}
	for i, err := range errs {
		if skipped, ok := errors.AsType[*syntax.Skipped](err); ok {
			report.noticef("skipped %s: %s", paths[i], skipped.Reason)
		} else if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(sources, func(s *source) bool { return s == nil }), nil
}
