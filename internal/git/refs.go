package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Resolve returns the id of the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	id, ok, err := r.peel(ctx, rev)
	switch {
	case err != nil:
		return "", fmt.Errorf("git ref %q: %w", rev, err)
	case !ok && r.Shallow:
		return "", fmt.Errorf("unknown git ref %q: %s", rev, shallowRemedy)
	case !ok:
		return "", fmt.Errorf("unknown git ref %q: check its spelling, or fetch it with `git fetch`", rev)
	}
	return id, nil
}

const shallowRemedy = "this clone is shallow; fetch the rest with `git fetch --unshallow`, or set `fetch-depth: 0` in CI"

// Head returns the current commit; ok is false on a branch with none yet.
func (r *Repo) Head(ctx context.Context) (id string, ok bool, err error) {
	if id, ok, err = r.peel(ctx, "HEAD"); ok || err != nil {
		return id, ok, err
	}
	// A branch that is damaged must not pass for one that is unborn.
	_, pointsSomewhere, err := r.verify(ctx, "HEAD")
	if err == nil && !pointsSomewhere {
		if _, err = r.output(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
			return "", false, nil
		}
	}
	if ctx.Err() != nil {
		return "", false, ctx.Err()
	}
	return "", false, fmt.Errorf("%s: HEAD names no readable commit; run `git fsck`, or clone again", r.GitDir)
}

// peel returns the commit that rev names, through any tags.
func (r *Repo) peel(ctx context.Context, rev string) (id string, ok bool, err error) {
	if strings.HasPrefix(rev, ":/") {
		// A search of commit messages would take the suffix for more text.
		return r.verify(ctx, rev)
	}
	return r.verify(ctx, rev+"^{commit}")
}

func (r *Repo) verify(ctx context.Context, rev string) (id string, ok bool, err error) {
	out, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	if err != nil && !saidNo(err) {
		return "", false, err
	}
	if id = strings.TrimSpace(out); !isObjectID(id) {
		return "", false, nil
	}
	return id, true, nil
}

// MergeBase returns the best common ancestor of two revisions.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	out, err := r.output(ctx, "merge-base", "--end-of-options", a, b)
	if err == nil {
		return strings.TrimSpace(out), nil
	}
	for _, rev := range []string{a, b} {
		if _, err := r.Resolve(ctx, rev); err != nil {
			return "", err
		}
	}
	switch {
	case !saidNo(err):
		return "", err
	case r.Shallow:
		return "", fmt.Errorf("found no common ancestor of %q and %q: %s", a, b, shallowRemedy)
	default:
		return "", fmt.Errorf("%q and %q have no common ancestor; name a base from the same history", a, b)
	}
}

// defaultBranches are tried in order.
var defaultBranches = []string{
	"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master",
	"refs/heads/main", "refs/heads/master",
	"refs/remotes/origin/trunk", "refs/heads/trunk", "refs/remotes/origin/develop", "refs/heads/develop",
}

// DefaultBranch returns the name of the branch that work is merged into, such
// as "origin/main".
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	rows, err := r.listRefs(ctx, []string{"refname", "symref:short", "refname:short"}, defaultBranches...)
	if err != nil {
		return "", err
	}
	for _, candidate := range defaultBranches {
		for _, row := range rows {
			ref, target, name := row[0], row[1], row[2]
			if ref == candidate && target != "" {
				return target, nil
			}
			if ref == candidate {
				return name, nil
			}
		}
	}
	if r.Shallow {
		return "", errors.New("found no default branch: " + shallowRemedy)
	}
	return "", errors.New("found no default branch (origin/HEAD, main or master); name the base, or run `git remote set-head origin --auto`")
}

// Tag is a tag and the commit behind it.
type Tag struct {
	Name   string // without "refs/tags/"
	Commit string
}

// Tags returns the tags of commits, sorted by name. Unless mergedInto is "",
// only those that it can reach are returned.
func (r *Repo) Tags(ctx context.Context, mergedInto string) ([]Tag, error) {
	args := []string{"refs/tags"}
	if mergedInto != "" {
		args = []string{"--merged=" + mergedInto, "refs/tags"}
	}
	rows, err := r.listRefs(ctx, []string{"refname:lstrip=2", "objecttype", "objectname", "*objecttype", "*objectname"}, args...)
	if err != nil {
		return nil, err
	}
	tags := make([]Tag, 0, len(rows))
	for _, row := range rows {
		kind, id := row[1], row[2]
		if kind == "tag" {
			kind, id = row[3], row[4]
		}
		isCommit := kind == "commit"
		if kind == "tag" { // before 2.45, git peels one level only
			if id, isCommit, err = r.peel(ctx, id); err != nil {
				return nil, err
			}
		}
		if isCommit {
			tags = append(tags, Tag{Name: row[0], Commit: id})
		}
	}
	return tags, nil
}

// listRefs returns one row of fields for each ref. No ref name holds a newline.
func (r *Repo) listRefs(ctx context.Context, fields []string, args ...string) ([][]string, error) {
	format := "--format=%(" + strings.Join(fields, ")%00%(") + ")"
	out, err := r.output(ctx, append([]string{"for-each-ref", "--sort=refname", format}, args...)...)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for line := range strings.Lines(out) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		if len(row) != len(fields) {
			return nil, fmt.Errorf("git for-each-ref gave the unexpected line %q", line)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
