package main

import (
	"context"
	"fmt"
)

func init() { benchmarks["repo"] = repoContest }

// repoContest sets a whole default run beside the search that a person would do
// in its place.
func repoContest(_ context.Context, b *workbench) (contest, error) {
	if b.repo == "" {
		return contest{}, fmt.Errorf("%w; it needs -repo DIR", errLeftOut)
	}
	peer, err := ripgrep(b.repo, "*.{md,mdx,mdc,rst,adoc,txt}", claimPatterns(nouns)...)
	if err != nil {
		return contest{}, err
	}
	fmt.Fprintln(b.out, "repo: results are not compared; preflight also discovers facts and reads history")
	return contest{ours: []entrant{{"default", b.preflight(b.repo)}}, peer: peer}, nil
}
