package git

import (
	"context"
	"strconv"
	"strings"
)

// RecentMerges returns the ids of the last n merges on the first-parent line of a commit.
func (r *Repo) RecentMerges(ctx context.Context, commit string, n int) ([]string, error) {
	out, err := r.output(ctx, "rev-list", "--first-parent", "--merges", "--max-count="+strconv.Itoa(n), commit, "--")
	return strings.Fields(out), err
}
