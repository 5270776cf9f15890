package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Together these are the names of `git rev-parse --local-env-vars`, and two
// more that a server-side hook sets.
var (
	repositoryVariables = []string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
		"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
		"GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH",
		"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
	}
	configVariables = []string{"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"}
)

// behaviourVariables would change what a command matches, or when it answers.
var behaviourVariables = []string{"GIT_FLUSH", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS"}

// CleanEnv returns env without the variables that tie git to one repository.
// A child that inherited them from a hook would overwrite the user's index
// with its own git calls.
func CleanEnv(env []string) []string {
	return without(env, slices.Concat(repositoryVariables, configVariables))
}

// without never returns nil, which exec.Cmd takes for "inherit everything".
func without(env, names []string) []string {
	kept := make([]string, 0, len(env))
	for _, pair := range env {
		if name, _, _ := strings.Cut(pair, "="); !slices.Contains(names, name) {
			kept = append(kept, pair)
		}
	}
	return kept
}

// baseEnv is the environment of our own git children, less the repository's
// location. It keeps configVariables, through which CI sets safe.directory.
func baseEnv() []string {
	return slices.Clip(append(without(os.Environ(), slices.Concat(repositoryVariables, behaviourVariables)),
		"LC_ALL=C", // errors are told apart by their text
		"GIT_LITERAL_PATHSPECS=1",
		"GIT_NO_REPLACE_OBJECTS=1", // an id means the same in every clone
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // stops the fetch in versions that lack the line above
	))
}

// namedByEnv returns the repository that GIT_DIR and GIT_WORK_TREE name, if it
// holds dir and is nearer to it than the discovered one, which may be nil.
//
// Discovery comes first because GIT_DIR alone makes git take any directory for
// the top level, and a hook may scan a subdirectory or another repository.
func namedByEnv(ctx context.Context, dir string, base []string, discovered *Repo) *Repo {
	gitDir, workTree := absoluteEnv("GIT_DIR"), absoluteEnv("GIT_WORK_TREE")
	if workTree == "" && (gitDir == "" || discovered != nil && sameFile(gitDir, discovered.GitDir)) {
		return nil
	}
	env, start := base, dir
	if gitDir != "" {
		env = append(env, "GIT_DIR="+gitDir)
	}
	if workTree != "" {
		env = append(env, "GIT_WORK_TREE="+workTree)
	} else if cwd, err := os.Getwd(); err == nil {
		start = cwd
	}
	named, err := locate(ctx, start, env)
	if err != nil {
		return nil
	}
	top := named.TopLevel
	if top == "" {
		top = start
	}
	if _, holds := relativeTo(top, dir); !holds {
		return nil
	}
	if discovered != nil {
		if rel, nested := relativeTo(top, discovered.TopLevel); nested && rel != "." {
			return nil
		}
	}
	named.Dir = dir
	return named
}

// locationEnv names the repository, and the index and objects that a running
// hook has set up for it.
func (r *Repo) locationEnv() []string {
	env := []string{"GIT_DIR=" + r.GitDir}
	if r.TopLevel != "" {
		env = append(env, "GIT_WORK_TREE="+r.TopLevel)
	}
	if index := r.indexFromEnv(); index != "" {
		env = append(env, "GIT_INDEX_FILE="+index)
	}
	if sameFile(absoluteEnv("GIT_DIR"), r.GitDir) {
		for _, name := range []string{"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"} {
			if value := os.Getenv(name); value != "" {
				env = append(env, name+"="+value)
			}
		}
	}
	return env
}

// indexFromEnv returns GIT_INDEX_FILE as an absolute path, or "" if it is
// unset or belongs to another repository.
func (r *Repo) indexFromEnv() string {
	index := absoluteEnv("GIT_INDEX_FILE")
	if index == "" {
		return ""
	}
	if !exists(index) && r.TopLevel != "" {
		// The hook may have left the top level, which is where git looks.
		index = absoluteFrom(r.TopLevel, os.Getenv("GIT_INDEX_FILE"))
	}
	owner := filepath.Dir(index)
	if !exists(owner) || isGitDir(owner) && !sameFile(owner, r.GitDir) {
		return ""
	}
	return index
}

func absoluteEnv(name string) string {
	value := os.Getenv(name)
	if value == "" {
		return ""
	}
	if abs, err := filepath.Abs(value); err == nil {
		return abs
	}
	return value
}
