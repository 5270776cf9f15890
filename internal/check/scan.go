package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/scanner"
)

// scan reads the files in parallel, and returns their candidates in order.
func (o *Outcome) scan(ctx context.Context, r Request) ([]*Candidate, error) {
	paths, err := Files(r)
	if err != nil {
		return nil, err
	}
	if o.Notices, err = r.Workspace.Unlisted(); err != nil {
		return nil, err
	}
	type scanned struct {
		candidates []*Candidate
		comments   []*Comment
		notices    []string
		err        error
		skipped    string
	}
	results := make([]*scanned, len(paths))
	files := sync.Pool{New: func() any { return new(File) }}
	// Git takes longer over the history than we do over the files, so it starts at the first sign of need.
	prefetch := sync.OnceFunc(func() {
		if o.History == finding.FullHistory {
			go r.Workspace.Timeline() //nolint:errcheck // judge gets the same result
		}
	})
	runs := r.Selection.Runs
	detect := scanner.Rule{Run: func(pass *scanner.Pass) {
		file := files.Get().(*File)
		defer files.Put(file)
		file.Reset(pass.Path, pass.Text)
		*file = File{Doc: file.Doc, Heuristics: !r.NoHeuristics, Notes: r.Notes, runs: runs}
		file.Proves = o.History == finding.FullHistory
		if pass.Path == r.Explain.Path {
			file.explain = r.Explain.Line
			defer func() { o.Remarks = file.remarks }()
		}
		file.locator.Reset(pass.Path, pass.Text)
		for _, d := range o.detectors {
			if len(o.detectors) == 1 || d.Reads(pass.Path) {
				d.Scan(file)
			}
		}
		if len(file.candidates) == 0 && file.err == nil && file.skipped == "" && !r.AllComments {
			return
		}
		if slices.ContainsFunc(file.candidates, func(c *Candidate) bool { return c.Prove != nil }) {
			prefetch()
		}
		comments := findComments(&file.Doc)
		if !r.NoComments {
			attachComments(file.candidates, comments)
		}
		results[pass.Index] = &scanned{file.candidates, comments, file.repeats.notices(pass.Path), file.err, file.skipped}
	}}
	scan, err := scanner.Scan(ctx, r.Workspace.Tree, paths, []scanner.Rule{detect}, scanner.Options{Workers: r.Workers, MaxFileSize: r.MaxFileSize})
	if err != nil {
		return nil, err
	}
	var candidates []*Candidate
	for i, result := range results {
		if result == nil {
			continue
		}
		if result.err != nil {
			return nil, result.err
		}
		candidates, o.Comments = append(candidates, result.candidates...), append(o.Comments, result.comments...)
		o.Notices = append(o.Notices, result.notices...)
		if result.skipped != "" {
			scan.Skipped = append(scan.Skipped, scanner.Skipped{Path: paths[i], Reason: result.skipped})
			scan.Files--
		}
	}
	slices.SortFunc(scan.Skipped, func(a, b scanner.Skipped) int { return strings.Compare(a.Path, b.Path) })
	o.noteSkipped(r, paths, scan)
	return candidates, nil
}

func (o *Outcome) noteSkipped(r Request, paths []string, scan *scanner.Result) {
	skipped := map[string]bool{}
	for _, s := range scan.Skipped {
		skipped[s.Path] = true
		o.Skipped = append(o.Skipped, finding.Skipped{Path: s.Path, Reason: s.Reason})
		if s.TooLarge {
			o.TooLarge = append(o.TooLarge, s.Path)
		} else if s.Reason != "binary" {
			o.Notices = append(o.Notices, fmt.Sprintf("%s was not scanned: %s", s.Path, s.Reason))
		}
	}
	o.Files = scan.Files
	o.Scanned = slices.DeleteFunc(paths, func(path string) bool { return skipped[path] })
	switch {
	case len(o.Rules) == 0:
		o.Notices = append(o.Notices, "nothing was scanned: every rule is off; see --rules, and [levels] in .preflight.toml")
	case len(paths) == 0 && r.Workspace.IsNarrowed():
		o.Notices = append(o.Notices, "nothing was scanned: the paths given are ignored, excluded, symlinks or not docs; `include` in .preflight.toml adds files")
	}
}
