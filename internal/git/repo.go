// Package git is the only code that starts git.
//
// A scanned repository is untrusted: nothing here runs a program that its
// configuration names, reaches the network or takes a lock, and the user's
// display settings do not change a result. It needs git 2.31 or later.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository means that the directory is in no repository, or that git
// is not installed.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is a repository seen from one directory. Every path that goes into or
// comes out of its methods is relative to Dir and uses "/", and only what is
// under Dir is listed. It is safe for concurrent use.
type Repo struct {
	Dir       string // absolute
	TopLevel  string // the top of the working tree; "" in a bare repository
	GitDir    string // belongs to this worktree
	CommonDir string // shared by linked worktrees
	Shallow   bool

	env     []string // pins every child to this repository, wherever it starts
	objects *objectPool
}

// Open finds the repository that holds dir. The variables of a running hook
// apply if they describe that repository. Cancelling ctx also ends the
// processes behind ReadObject.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	base := baseEnv()
	repo, err := discover(ctx, dir, base)
	if named := namedByEnv(ctx, dir, base, repo); named != nil {
		repo, err = named, nil
	}
	if err != nil {
		return nil, err
	}
	repo.env = slices.Concat(base, repo.locationEnv())
	repo.objects = newObjectPool(ctx, repo)
	return repo, nil
}

// At returns the same repository seen from dir, which is absolute or relative
// to Dir. The two share their processes, so closing one closes both.
func (r *Repo) At(dir string) *Repo {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	view := *r
	view.Dir = filepath.Clean(dir)
	return &view
}

// Prefix returns the path from TopLevel to Dir: "" or, say, "docs/api/".
func (r *Repo) Prefix() string {
	if r.TopLevel == "" || r.TopLevel == r.Dir {
		return ""
	}
	if rel, ok := relativeTo(r.TopLevel, r.Dir); ok && rel != "." {
		return filepath.ToSlash(rel) + "/"
	}
	return ""
}

// Close ends the processes behind ReadObject. A nil Repo may be closed.
func (r *Repo) Close() {
	if r != nil {
		r.objects.close()
	}
}

// discover looks upwards from dir, as git does when no variable guides it.
func discover(ctx context.Context, dir string, env []string) (*Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	repo, err := locate(ctx, dir, env)
	switch {
	case err == nil:
		if repo.TopLevel != "" && !exists(filepath.Join(repo.TopLevel, ".git")) {
			return nil, fmt.Errorf("%s: core.worktree points outside the checkout, at %s; unset it, or name that directory in GIT_WORK_TREE",
				repo.GitDir, repo.TopLevel)
		}
		return repo, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: git is not installed", ErrNoRepository)
	case errors.Is(err, ErrNoRepository), ctx.Err() != nil:
		return nil, err
	case complains(err, "not a git repository (or any"):
		if damaged := damagedGitDir(dir); damaged != "" {
			return nil, fmt.Errorf("%s is damaged: it lacks a valid HEAD, objects or refs; clone again, or remove it to scan a plain directory", damaged)
		}
		return nil, ErrNoRepository
	case complains(err, "dubious ownership"), complains(err, "unsafe repository"):
		// Git's own message holds the safe.directory command that cures it.
		return nil, fmt.Errorf("%s: %w", dir, err)
	default:
		return nil, fmt.Errorf("%s: %w; repair the repository until `git status` works there", dir, err)
	}
}

// locate asks git where the repository is.
func locate(ctx context.Context, dir string, env []string) (*Repo, error) {
	repo := &Repo{Dir: dir, env: env}
	out, err := repo.output(ctx, "rev-parse", "--is-shallow-repository", "--is-bare-repository",
		"--is-inside-work-tree", "--absolute-git-dir", "--show-cdup")
	if err != nil {
		return nil, err
	}
	// rev-parse has no -z, so ask for one path only: it may hold a newline.
	fields := strings.SplitN(strings.TrimSuffix(out, "\n"), "\n", 4)
	if len(fields) < 4 {
		return nil, fmt.Errorf("git rev-parse gave the unexpected answer %q", out)
	}
	repo.Shallow = fields[0] == "true"
	gitDir := fields[3]
	switch bare, inWorkTree := fields[1] == "true", fields[2] == "true"; {
	case inWorkTree:
		end := strings.LastIndexByte(gitDir, '\n')
		if end < 0 {
			return nil, fmt.Errorf("git rev-parse gave the unexpected answer %q", out)
		}
		repo.TopLevel = climb(dir, gitDir[end+1:])
		gitDir = gitDir[:end]
	case !bare:
		return nil, ErrNoRepository
	}
	repo.GitDir = filepath.Clean(gitDir)
	repo.CommonDir = commonDir(repo.GitDir)
	return repo, nil
}
