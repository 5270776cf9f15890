package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/preflight/preflight/internal/git"
)

const configFile = ".preflight.toml"

// FindRoot returns the absolute directory to scan, and its repository opened
// there, or nil outside git. The caller closes the repository.
//
// The root is explicitRoot, which may be relative to cwd; else the git top
// level above cwd; else the nearest directory with a config file; else cwd.
func FindRoot(ctx context.Context, cwd, explicitRoot string) (string, *git.Repo, error) {
	cwd, err := filepath.Abs(cwd)
	if err != nil {
		return "", nil, err
	}
	if explicitRoot != "" {
		if !filepath.IsAbs(explicitRoot) {
			explicitRoot = filepath.Join(cwd, explicitRoot)
		}
		return openExplicitRoot(ctx, filepath.Clean(explicitRoot))
	}
	repo, err := git.Open(ctx, cwd)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		return nearestConfigDir(cwd), nil, nil
	case err != nil:
		return "", nil, err
	case repo.TopLevel == "":
		return cwd, repo, nil
	}
	return repo.TopLevel, repo.At(repo.TopLevel), nil
}

func openExplicitRoot(ctx context.Context, root string) (string, *git.Repo, error) {
	info, err := os.Stat(root)
	if err == nil && !info.IsDir() {
		err = errors.New("not a directory")
	}
	if err != nil {
		return "", nil, fmt.Errorf("root %s: %w; give --root a directory", root, cause(err))
	}
	repo, err := git.Open(ctx, root)
	if errors.Is(err, git.ErrNoRepository) {
		return root, nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	if repo.Prefix() == "" {
		return root, repo, nil
	}
	// A directory in which git tracks nothing, such as an unpacked archive,
	// only happens to lie in the repository, whose rules may ignore all of it.
	tracked, err := repo.ListTracked(ctx)
	if err != nil || len(tracked) == 0 {
		repo.Close()
		return root, nil, err
	}
	return root, repo, nil
}

func nearestConfigDir(cwd string) string {
	for dir := cwd; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, configFile)); err == nil && !info.IsDir() {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return cwd
		}
	}
}
