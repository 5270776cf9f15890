package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	for name, pattern := range map[string]string{
		"rare":   "defer $X.Rollback()",
		"return": "return nil, $E",
		"if":     "if err != nil { $$$ }",
		"len":    "len($X) == 0",
	} {
		benchmarks["pattern-"+name] = func(ctx context.Context, b *workbench) (contest, error) {
			return patternContest(ctx, b, pattern)
		}
	}
}

// patternContest looks for a code pattern in Go's own source.
func patternContest(ctx context.Context, b *workbench, pattern string) (contest, error) {
	astGrep, err := exec.LookPath("ast-grep")
	if err != nil {
		return contest{}, fmt.Errorf("%w: ast-grep is not installed", errLeftOut)
	}
	goroot, err := command{Args: []string{"go", "env", "GOROOT"}}.output(ctx)
	if err != nil {
		return contest{}, err
	}
	dir := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	match := b.preflight(dir, "match", "--lang", "go", "-p", pattern)
	// The glob names the directories that a scan leaves out.
	peer := command{Dir: dir, Searches: true, Args: []string{
		astGrep, "run", "--lang", "go", "-p", pattern, "--no-ignore", "hidden", "--globs", "!{vendor,build,dist,coverage}/",
	}}
	ours, err := matchLines(ctx, match)
	if err != nil {
		return contest{}, err
	}
	theirs, err := astGrepLines(ctx, peer)
	if err != nil {
		return contest{}, err
	}
	fmt.Fprintf(b.out, "%s: ", pattern)
	if !compare(b.out, ours, theirs) || len(ours) == 0 {
		return contest{}, errors.New("the two did not find the same lines, so their times cannot be compared")
	}
	return contest{isSlow: true, ours: []entrant{{pattern, match}}, peer: peer}, nil
}

func matchLines(ctx context.Context, match command) (lines, error) {
	out, err := match.with("--format", "json").output(ctx)
	if err != nil {
		return nil, err
	}
	var report struct {
		Matches []struct {
			Path string
			Line int
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("preflight's output: %w", err)
	}
	found := lines{}
	for _, m := range report.Matches {
		found[place{m.Path, m.Line}] = "a match"
	}
	return found, nil
}

func astGrepLines(ctx context.Context, search command) (lines, error) {
	out, err := search.with("--json=compact").output(ctx)
	if err != nil {
		return nil, err
	}
	var matches []struct {
		File, Text string
		Range      struct{ Start struct{ Line int } }
	}
	if err := json.Unmarshal(out, &matches); err != nil {
		return nil, fmt.Errorf("ast-grep's output: %w", err)
	}
	found := lines{}
	for _, m := range matches {
		found[place{filepath.ToSlash(m.File), m.Range.Start.Line + 1}] = m.Text
	}
	return found, nil
}
