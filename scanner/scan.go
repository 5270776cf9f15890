package scanner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/preflight/preflight/internal/text"
)

const defaultMaxFileSize = 64 << 20

// Scan runs the rules on the files of fsys that paths name. Only regular files
// are read, and a symbolic link is not followed. If any file cannot be read,
// Scan returns no result and the error of the first such path.
//
// If fsys has the method
//
//	ReadInto(path string, buf []byte, limit int64) ([]byte, error)
//
// Scan reads with that, from several goroutines. It returns the first limit+1
// bytes of the file, or all if there are fewer, in buf's memory if they fit.
func Scan(ctx context.Context, fsys fs.FS, paths []string, rules []Rule, opts Options) (*Result, error) {
	if opts.Workers < 0 || opts.MaxFileSize < 0 {
		return nil, errors.New("scanner: Workers and MaxFileSize cannot be negative; leave them 0 for the defaults")
	}
	for _, rule := range rules {
		if rule.Run == nil {
			return nil, fmt.Errorf("scanner: rule %q has no Run function", rule.ID)
		}
	}
	// Readers ask for one byte more than the limit.
	limit := min(cmp.Or(opts.MaxFileSize, defaultMaxFileSize), math.MaxInt64-1)

	outcomes := make([]outcome, len(paths))
	var (
		taken  atomic.Int64
		failed atomic.Bool
		group  sync.WaitGroup
	)
	for range min(cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)), len(paths)) {
		group.Go(func() {
			w := worker{reader: newReader(fsys, limit), rules: rules}
			// Paths are taken in order and always finished, so every path before
			// one that failed has an outcome.
			for !failed.Load() && ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(paths) {
					return
				}
				if outcomes[i] = w.scan(i, paths[i]); outcomes[i].err != nil {
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return gather(outcomes)
}

// An outcome is what became of one file. At most one field is set.
type outcome struct {
	candidates []Candidate
	skipped    *Skipped
	err        error
}

func gather(outcomes []outcome) (*Result, error) {
	result := &Result{}
	for _, o := range outcomes {
		switch {
		case o.err != nil:
			return nil, o.err
		case o.skipped != nil:
			result.Skipped = append(result.Skipped, *o.skipped)
		default:
			result.Candidates = append(result.Candidates, o.candidates...)
			result.Files++
		}
	}
	return result, nil
}

// A worker scans one file after another, and reuses its memory.
type worker struct {
	reader *reader
	rules  []Rule
	pass   Pass
}

func (w *worker) scan(index int, path string) outcome {
	content, skipped, err := w.reader.read(path)
	if skipped != nil || err != nil {
		return outcome{skipped: skipped, err: err}
	}
	var matches []ruleMatch
	for _, rule := range w.rules {
		w.pass = Pass{Path: path, Index: index, Text: content, rule: rule.ID, matches: matches}
		rule.Run(&w.pass)
		matches = w.pass.matches
	}
	w.pass = Pass{}
	candidates, err := place(path, content, matches)
	return outcome{candidates: candidates, err: err}
}

func place(path string, content []byte, matches []ruleMatch) ([]Candidate, error) {
	slices.SortStableFunc(matches, func(a, b ruleMatch) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), strings.Compare(a.rule, b.rule))
	})
	var locator text.Locator
	locator.Reset(path, content)
	candidates := make([]Candidate, len(matches))
	for i, m := range matches {
		if m.Start < 0 || m.End < m.Start || m.End > len(content) {
			return nil, fmt.Errorf("%s: rule %q reported bytes %d to %d of %d; a match must lie within Pass.Text",
				path, m.rule, m.Start, m.End, len(content))
		}
		span := locator.Span(m.Start, m.End)
		candidates[i] = Candidate{
			Rule: m.rule, Path: path, Line: span.Line, Column: span.Column,
			Text: span.Text, LineHash: span.LineHash, Message: m.Message,
		}
	}
	return candidates, nil
}
