// Package examples checks that the README shows what the example really prints.
package examples

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/cli/driftsweep"
	"github.com/preflight/preflight/internal/cli/preflight"
	"github.com/preflight/preflight/internal/gittest"
)

// asCommand, in the environment, turns the test binary into the command that it names.
const asCommand = "PREFLIGHT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	switch os.Getenv(asCommand) {
	case "preflight":
		os.Exit(preflight.Main())
	case "driftsweep":
		os.Exit(driftsweep.Main())
	}
	gittest.Main(m)
}

func TestReadmeShowsTheOutput(t *testing.T) {
	t.Run("preflight", func(t *testing.T) { compareWithReadme(t, "preflight", "skills-pack") })
	t.Run("driftsweep", func(t *testing.T) { compareWithReadme(t, "driftsweep", "shop", "--all-history") })
}

func compareWithReadme(t *testing.T, tool, example string, flags ...string) {
	args := append([]string{"--root", "examples/" + example}, flags...)
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	prompt := "$ go run ./cmd/" + tool + " " + strings.Join(args, " ") + "\n"
	_, after, found := strings.Cut(strings.ReplaceAll(string(readme), "\r\n", "\n"), prompt)
	if !found {
		t.Fatalf("the README lacks %q", prompt)
	}
	shown, _, _ := strings.Cut(after, "exit status 1\n```")

	clone, shallow, archive := gittest.New(t), gittest.TempDir(t), gittest.TempDir(t)
	for _, dir := range []string{clone.Dir, archive} {
		if err := os.CopyFS(dir+"/examples/"+example, os.DirFS(example)); err != nil {
			t.Fatal(err)
		}
	}
	clone.Commit("add the example")
	clone.Commit("go on")
	clone.Git("clone", "--quiet", "--no-local", "--depth=1", ".", shallow)

	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, dir := range map[string]string{"clone": clone.Dir, "shallow clone": shallow, "archive": archive} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command(self, args...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), asCommand+"="+tool)
			out, err := cmd.Output()
			if string(out) != shown || cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("got (%v):\n%s\nthe README shows (exit status 1):\n%s", err, out, shown)
			}
		})
	}
}
