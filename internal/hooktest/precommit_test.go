package hooktest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/tree"
)

// A hookRepository is what a .pre-commit-config.yaml names as repo and rev.
type hookRepository struct{ dir, rev string }

// publishHooks commits a copy of this project's files, since pre-commit
// installs only from a commit, and gives pre-commit a store of its own.
func publishHooks(t *testing.T) hookRepository {
	t.Helper()
	if _, err := exec.LookPath("pre-commit"); err != nil {
		t.Skip("pre-commit is not installed")
	}
	shareGoCaches(t)
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	t.Setenv("PRE_COMMIT_COLOR", "never")
	t.Setenv("SKIP", "")

	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Listed without git, so that this works in an archive too.
	project, err := tree.Working(t.Context(), root, nil)
	if err != nil {
		t.Fatal(err)
	}
	repo := gittest.New(t)
	for _, path := range project.Files() {
		// go test sees what package os reads, and drops its cached result when that changes.
		data, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		repo.Write(path, string(data))
	}
	return hookRepository{repo.Dir, repo.Commit("publish")}
}

// shareGoCaches pins what pre-commit's private GOPATH and gittest's empty
// config directory would move, so that nothing is downloaded twice.
func shareGoCaches(t *testing.T) {
	t.Helper()
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOENV").Output()
	if err != nil {
		t.Fatalf("go env: %v", err)
	}
	var settings map[string]string
	if err := json.Unmarshal(out, &settings); err != nil {
		t.Fatalf("go env: %v", err)
	}
	for name, value := range settings {
		t.Setenv(name, value)
	}
}

func installHooks(t *testing.T, repo *gittest.Repo) {
	t.Helper()
	install := exec.Command("pre-commit", "install", "--install-hooks")
	install.Dir, install.Env = repo.Dir, repo.Command().Env
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("pre-commit install: %v\n%s", err, out)
	}
}
