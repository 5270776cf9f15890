package e2e

import (
	"strings"
	"testing"
)

const (
	configFile    = ".preflight.toml"
	exemptionFile = ".preflight/exemptions.json"
)

func TestCorruptFilesStopEveryScan(t *testing.T) {
	t.Parallel()
	const entry = `{"exemptions": [` + "\n" + `{"path": "README.md", "pattern_id": "PF-01", `
	for _, tt := range []struct{ name, file, content, want string }{
		{"config cut short", configFile, "\nexclude = [\"a", `:2: not valid TOML .*; a setting is key = value`},
		{"config of bytes", configFile, "\x00\x01\x02\x00\x00", `:1: cannot be read as text .*; save it as UTF-8`},
		{"config is a directory", configFile + "/a", "", `: it is not a regular file; make it a readable file`},
		{"list cut short", exemptionFile, entry, `:2: not valid JSON .*restore the file from git`},
		{"list empty", exemptionFile, "", `:1: the file is empty; restore it`},
		{"list in conflict", exemptionFile, "{\n<<<<<<< HEAD\n", `:2: a merge conflict is unresolved; keep`},
		{"list of another kind", exemptionFile, `{"name": "pack"}`, `:1: there is no "exemptions" key; check`},
		{"no reason", exemptionFile, entry + `"line_hash": "0123456789abcdef"}]}`, `:2: an exemption has no "reason"; say why`},
		{"short hash", exemptionFile, entry + `"line_hash": "01", "reason": "r"}]}`, `:2: "line_hash" is malformed .*; copy the 16`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			repo := stalePack(t)
			repo.Write(tt.file, tt.content)
			for _, command := range []string{
				"--fail-on never", "--staged", "--since HEAD", "--format sarif", "brief",
				"exempt list", "exempt prune", "exempt add --all --reason r", "exempt check --base HEAD",
			} {
				preflight(t, repo.Dir, strings.Fields(command)...).refuses(`^preflight: .*` + strings.TrimSuffix(tt.file, "/a") + tt.want)
			}
			if got := readFile(t, repo.Path(tt.file)); got != tt.content {
				t.Errorf("the file was changed to %q", got)
			}
		})
	}
}

func TestUnknownRef(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	for _, flag := range []string{"--ref", "--since", "brief --since", "--files --since", "facts --ref", "exempt check --base"} {
		// A ref is never taken for an option of git's, nor a file for a commit.
		for _, ref := range []string{"mian", "HEAD~9", "--all", "HEAD:README.md"} {
			preflight(t, repo.Dir, strings.Fields(flag+"="+ref)...).refuses(`unknown git ref "` + ref + `": check its spelling, or fetch it`)
		}
	}
}

func TestOversizeFile(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	const limit = 1024
	repo.Write("fits.md", strings.Repeat("a", limit))
	repo.Write("binary.md", strings.Repeat("\x00", 2*limit))
	preflight(t, repo.Dir, "--max-file-size", "1KiB").exits(1)

	repo.Write("big.md", strings.Repeat("a", limit+1))
	repo.Git("add", ".")
	const wayOut = `^preflight: big.md is over --max-file-size .*raise the limit, or leave the file out with --exclude$`
	for _, mode := range []string{"--fail-on=never", "--staged"} {
		preflight(t, repo.Dir, mode, "--max-file-size", "1KiB", "--format", "json").exits(2).says(wayOut).
			prints(`{"path":"big.md","reason":"larger than`).prints(`"level":"error"`)
	}
	preflight(t, repo.Dir, "--max-file-size", "1KiB", "--format", "sarif").exits(2).prints(`"executionSuccessful": false`)
	preflight(t, repo.Dir, "exempt", "add", "--all", "--reason", "r", "--max-file-size", "1KiB").refuses(wayOut)
	preflight(t, repo.Dir, "--max-file-size", "1KiB", "--exclude", "big.md").exits(1).says(`\A\z`)
}

func TestWithoutGitInstalled(t *testing.T) {
	t.Parallel()
	p := preflight(t, stalePack(t).Dir)
	p.Env = append(p.Env, "PATH="+binDir)
	p.exits(0).prints(`^README.md:1:9: warning`).says(`\Apreflight: git is not installed, .*preflight init.\n\z`)
}
