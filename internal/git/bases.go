package git

import (
	"context"
	"strings"
)

// Bases returns the commits in the history of from on which those that only to
// has were built. Both are full ids.
func (r *Repo) Bases(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.output(ctx, "rev-list", "--boundary", "--end-of-options", from+".."+to, "--")
	if err != nil {
		return nil, err
	}
	var bases []string
	for id := range strings.FieldsSeq(out) {
		if base, ok := strings.CutPrefix(id, "-"); ok {
			bases = append(bases, base)
		}
	}
	return bases, nil
}
