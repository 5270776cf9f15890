//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

// unprivileged prepares a run that permissions hold for, as they do not for root.
func unprivileged(t *testing.T, repo *gittest.Repo, args ...string) *process {
	t.Helper()
	p := preflight(t, repo.Dir, args...)
	if os.Geteuid() != 0 {
		return p
	}
	const nobody = 65534
	// This directory holds every temporary one of the test.
	must(t, filepath.WalkDir(filepath.Dir(repo.Dir), func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			err = os.Lchown(path, nobody, nobody)
		}
		return err
	}))
	p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return p
}

func chmod(t *testing.T, path string, mode fs.FileMode) {
	t.Helper()
	must(t, os.Chmod(path, mode))
	t.Cleanup(func() { must(t, os.Chmod(path, 0o755)) })
}

func TestUnreadableFile(t *testing.T) {
	t.Parallel()
	for file, content := range map[string]string{
		"docs/a.md": staleLine, "docs/.gitignore": "", configFile: "", exemptionFile: `{"exemptions": []}`,
	} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			repo := stalePack(t)
			repo.Write(file, content)
			unprivileged(t, repo).exits(1)
			chmod(t, repo.Path(file), 0)
			unprivileged(t, repo, "--fail-on", "never").refuses(`^preflight: cannot read ` + file + `: permission denied; make it .*readable`)
			if strings.HasPrefix(file, "docs/") {
				unprivileged(t, repo, "--exclude", file).exits(1).says(`\A\z`)
			}
		})
	}
}

func TestUnreadableDirectory(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	repo.Write("private/a.md", staleLine)
	chmod(t, repo.Path("private"), 0)
	const wayOut = `^preflight: cannot read private.*: permission denied; make .*readable`
	for _, command := range []string{"--fail-on never", "private", "private/a.md", "--files", "facts", "init", "exempt prune"} {
		unprivileged(t, repo, strings.Fields(command)...).refuses(wayOut)
	}

	// The way out works, however it is spelled.
	for _, glob := range []string{"private", "private/", "private/**"} {
		unprivileged(t, repo, "--exclude", glob).exits(1).says(`\A\z`)
	}

	// Out of scope it can still hold members, so it is named.
	unprivileged(t, repo, "README.md").exits(1).says(`cannot read private: .*a count may be wrong`)

	// A file that can be reached but not listed is not passed over.
	chmod(t, repo.Path("private"), 0o111)
	unprivileged(t, repo, "private/a.md").refuses(wayOut)
}

func TestReadOnlyRepository(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	chmod(t, repo.Dir, 0o555)
	chmod(t, repo.Path(".git"), 0o555)
	unprivileged(t, repo).exits(1).prints(`true when written`)
	unprivileged(t, repo, "init").refuses(`cannot create .*` + configFile + `: permission denied; check the permissions`)
	unprivileged(t, repo, "exempt", "add", "README.md:1", "--reason", "r").refuses(`cannot write .*` + exemptionFile + `: permission denied; check`)
}

func mkfifo(t *testing.T, path string) {
	t.Helper()
	must(t, os.RemoveAll(path))
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, syscall.Mkfifo(path, 0o666))
}

func TestFIFOsAndSymlinkLoopsAreNotRead(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	repo.Write("tracked.md", staleLine)
	repo.Git("add", "tracked.md")
	for _, name := range []string{"pipe.md", "tracked.md", "package.json", "VERSION", "skills/pipe/SKILL.md", "docs/.gitignore"} {
		mkfifo(t, repo.Path(name))
	}
	repo.Symlink("a.md", "b.md")
	repo.Symlink("b.md", "a.md")
	repo.Symlink("skills/again", ".")
	repo.Symlink("docs/up", "..")
	preflight(t, repo.Dir).exits(1).prints(`skills/ holds 9$`).prints(`^1 error, 0 warnings, .* 10 files$`)
	preflight(t, repo.Dir, "pipe.md", "a.md").exits(0).says(`nothing was scanned`)
	preflight(t, repo.Dir, "a.md/b.md").refuses(`a.md/b.md: `)
}

func TestOurOwnFilesMustBeRegular(t *testing.T) {
	t.Parallel()
	for kind, create := range map[string]func(*testing.T, *gittest.Repo, string){
		"fifo": func(t *testing.T, repo *gittest.Repo, name string) { mkfifo(t, repo.Path(name)) },
		"loop": func(_ *testing.T, repo *gittest.Repo, name string) { repo.Symlink(name, filepath.Base(name)) },
	} {
		for name, flags := range map[string]string{configFile: "", exemptionFile: "", "named.json": " --exemptions named.json"} {
			t.Run(kind+" "+filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				repo := stalePack(t)
				create(t, repo, name)
				for _, command := range []string{"", "--staged", "exempt add --all --reason r"} {
					preflight(t, repo.Dir, strings.Fields(command+flags)...).refuses(`^preflight: cannot read ` + name + `: .*; .* a readable file`)
				}
			})
		}
	}
}
