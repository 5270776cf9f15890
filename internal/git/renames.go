package git

import (
	"context"
	"slices"
	"strings"
)

// Renames returns the new path of each file that moved between two commits, or
// between a commit and the index if to is "".
func (r *Repo) Renames(ctx context.Context, from, to string) (map[string]string, error) {
	command, trees := []string{"diff-tree", "-r"}, []string{from, to}
	if to == "" {
		command, trees = []string{"diff-index", "--cached"}, trees[:1]
	}
	compare := func(threshold string) (string, error) {
		options := []string{"-z", "--relative", "--name-status", "--diff-filter=R", "--no-ext-diff", "--no-textconv", "-l2000", threshold, "--end-of-options"}
		return r.output(ctx, slices.Concat(command, options, trees)...)
	}
	out, err := compare("-M")
	if err != nil && ctx.Err() == nil {
		// A partial clone lacks the blobs to compare, but still shows a move with no edit.
		out, err = compare("-M100%")
	}
	renames := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	return renames, err
}
