// Package hooktest runs the hooks of .pre-commit-hooks.yaml under the real
// pre-commit, from git commit, as a user's repository does.
package hooktest

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

var skillsPack = map[string]string{
	"README.md":               "This pack ships three skills.\n",
	"skills/deploy/tool.json": "{}\n",
	"skills/review/tool.json": "{}\n",
	"skills/triage/tool.json": "{}\n",
}

// A commit is tried on a repository that holds the files of before.
type commit struct {
	name    string
	hook    string
	before  map[string]string
	write   map[string]string
	remove  []string
	finding string // that the hook shows
	blocks  bool
}

var commits = []commit{
	{
		name: "touches no doc", hook: "preflight", before: skillsPack,
		write:   map[string]string{"skills/revert/tool.json": "{}\n"},
		finding: "README.md:1:17: error PF-01 says 3 skills, but skills/ holds 4", blocks: true,
	},
	{
		name: "only deletes a file", hook: "preflight", before: skillsPack,
		remove:  []string{"skills/triage/tool.json"},
		finding: "README.md:1:17: error PF-01 says 3 skills, but skills/ holds 2", blocks: true,
	},
	{
		name: "keeps the doc true", hook: "preflight", before: skillsPack,
		write: map[string]string{"skills/revert/tool.json": "{}\n", "README.md": "This pack ships four skills.\n"},
	},
	{
		name: "drops a column", hook: "driftsweep",
		before:  map[string]string{"migrations/1_a.sql": "CREATE TABLE orders (id int, total int);\n", "a.md": "See orders.total.\n"},
		write:   map[string]string{"migrations/2_b.sql": "ALTER TABLE orders DROP total;\n"},
		finding: "a.md:1:12: error DS-02 names the column orders.total",
	},
}

func TestHooks(t *testing.T) {
	hooks := publishHooks(t)
	for _, c := range commits {
		t.Run(c.hook+"/"+c.name, func(t *testing.T) {
			repo := c.stage(t, hooks)
			before := repo.Git("rev-parse", "HEAD")
			raw, _ := repo.Command("commit", "--message", c.name).CombinedOutput() // HEAD tells how it ended
			out, committed := string(raw), repo.Git("rev-parse", "HEAD") != before

			verdict := "Passed"
			if c.blocks {
				verdict = "Failed"
			}
			// A hook that pre-commit skips lets the commit through too.
			if !regexp.MustCompile(`(?m)^` + c.hook + `\.+` + verdict).MatchString(out) {
				t.Errorf("the hook's verdict is not %s:\n%s", verdict, out)
			}
			if !strings.Contains(out, c.finding) {
				t.Errorf("the output lacks %q:\n%s", c.finding, out)
			}
			if want := !c.blocks; committed != want {
				t.Errorf("committed = %v, want %v:\n%s", committed, want, out)
			}
		})
	}
}

// stage returns a repository with the hook installed and the change in its index.
func (c commit) stage(t *testing.T, hooks hookRepository) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	files := maps.Clone(c.before)
	files[".pre-commit-config.yaml"] = fmt.Sprintf("repos:\n- repo: %q\n  rev: %q\n  hooks:\n  - id: %s\n", hooks.dir, hooks.rev, c.hook)
	for path, text := range files {
		repo.Write(path, text)
	}
	repo.Commit("start")
	installHooks(t, repo)
	for path, text := range c.write {
		repo.Write(path, text)
	}
	for _, path := range c.remove {
		repo.Remove(path)
	}
	repo.Git("add", "--all")
	return repo
}
