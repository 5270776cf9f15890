package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

type place struct {
	path string
	line int
}

// lines holds where a program found something, and a few words on what.
type lines map[place]string

// preflightLines returns the findings and the suppressed of a run that prints JSON.
func preflightLines(ctx context.Context, scan command) (lines, error) {
	out, err := scan.output(ctx)
	if err != nil {
		return nil, err
	}
	var report struct {
		Findings, Suppressed []struct {
			Path, Text, By string
			Line           int
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("preflight's output: %w", err)
	}
	found := lines{}
	for _, f := range slices.Concat(report.Suppressed, report.Findings) {
		found[place{f.Path, f.Line}] = cmp.Or(f.Text, f.By)
	}
	return found, nil
}

// compare prints how the two differ, and reports whether they are the same.
func compare(out io.Writer, ours, theirs lines) bool {
	onlyOurs, onlyTheirs := ours.without(theirs), theirs.without(ours)
	fmt.Fprintf(out, "%d lines found by both, %d only by preflight, %d only by the peer\n",
		len(ours)-len(onlyOurs), len(onlyOurs), len(onlyTheirs))
	ours.sample(out, "only preflight", onlyOurs)
	theirs.sample(out, "only the peer", onlyTheirs)
	return len(onlyOurs)+len(onlyTheirs) == 0
}

func (l lines) without(other lines) []place {
	var rest []place
	for p := range l {
		if _, shared := other[p]; !shared {
			rest = append(rest, p)
		}
	}
	slices.SortFunc(rest, func(a, b place) int { return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line) })
	return rest
}

func (l lines) sample(out io.Writer, label string, places []place) {
	const shown = 8
	for _, p := range places[:min(len(places), shown)] {
		fmt.Fprintf(out, "  %s: %q line %d: %.120q\n", label, p.path, p.line, l[p])
	}
	if len(places) > shown {
		fmt.Fprintf(out, "  %s: and %d more\n", label, len(places)-shown)
	}
}
