package dupes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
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
	// Items are as they were typed; none means everything.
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
		for _, item := range items {
			name, err := w.Locate(item)
			switch s.Items = append(s.Items, item); {
			case err == nil:
				s.named[name] = true
			case !strings.ContainsAny(item, "*?[{"):
				return nil, err
			default:
				if set, err := glob.Compile([]string{item}); err != nil || !slices.ContainsFunc(w.Tree.Files(), set.Match) {
					return nil, errors.Join(err, fmt.Errorf("the scope %q matches no file; write a glob from the root of the repository", item))
				}
				patterns = append(patterns, item)
			}
		}
	}
	var err error
	s.globs, err = glob.Compile(patterns)
	return s, err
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
	named := s.Checklist != nil && testWords.MatchString(s.Checklist.Text)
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
