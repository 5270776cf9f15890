package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const moduleRoot = "../.."

// binDir holds every command of the module.
var binDir string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	if binDir, err = os.MkdirTemp("", "e2e-bin"); err != nil {
		return err
	}
	defer os.RemoveAll(binDir)
	// Some tests run the commands as another user.
	if err := os.Chmod(binDir, 0o755); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binDir+string(filepath.Separator), "./cmd/...")
	build.Dir = moduleRoot
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the commands: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// touchSources makes `go test` forget a cached result when a source changes. It
// watches what a running test lists, and cannot see into the build above.
var touchSources = sync.OnceValue(func() error {
	return filepath.WalkDir(moduleRoot, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != moduleRoot && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
})

// environment hides the user's git configuration, and fixes every date.
func environment(home string) ([]string, error) {
	env := []string{
		"PATH=" + binDir + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "USERPROFILE=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + filepath.Join(home, "gitconfig"),
		"SOURCE_DATE_EPOCH=1768478400", // 2026-01-15
	}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=Test", role+"_EMAIL=test@example.com", role+"_DATE=1700000000 +0000")
	}
	const config = "[init]\ndefaultBranch = main\ntemplateDir =\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n"
	if err := os.WriteFile(filepath.Join(home, "gitconfig"), []byte(config), 0o644); err != nil {
		return nil, err
	}
	return env, touchSources()
}

// TestScripts runs each script with its files in $WORK, which the first commit
// makes a repository. $OUTSIDE is a directory in no repository, and $MODULE this checkout.
func TestScripts(t *testing.T) {
	module, err := filepath.Abs(moduleRoot)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join(moduleRoot, "testdata", "scripts"),
		Cmds: commands,
		Setup: func(e *testscript.Env) error {
			outside := e.WorkDir + "-outside"
			e.Defer(func() { os.RemoveAll(outside) })
			if err := os.Mkdir(outside, 0o777); err != nil {
				return err
			}
			env, err := environment(outside)
			e.Vars = append(append(e.Vars, env...), "OUTSIDE="+outside, "MODULE="+module)
			return err
		},
		RequireUniqueNames: true,
	})
}
