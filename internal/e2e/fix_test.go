package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

// fixPieces are lines of a doc, before and after a fix.
var fixPieces = [][2]string{
	{"This pack ships eight skills.", "This pack ships twenty-one skills."},
	{"Café: it ships **Eight** skills, naïvely.", "Café: it ships **Twenty-one** skills, naïvely."},
	{"WE SHIP EIGHT SKILLS", "WE SHIP TWENTY-ONE SKILLS"},
	{"We ship 8\nskills and it is currently v1.2.", "We ship 21\nskills and it is currently v1.10."},
	{"The current version is `1.2.3`. \t", "The current version is `1.10.0`. \t"},
	{"Read [the é guide](/docs/old.md#start).", "Read [the é guide](/docs/new%20name.md#start)."},
	{"It is in `docs/old.md`.", "It is in `docs/new name.md`."},
	{"Previously the pack held eight skills.", ""},
	{"On 2025-01-02 it ships 8 skills.", ""},
	{"Originally see [it](/docs/old.md), at the time.", ""},
	{"We ship 30+ skills, and these 8 skills are best.", ""},
	{"ÿ plain text with 8 and 1.2.3", ""},
}

// saveAs writes a doc in an encoding, or in UTF-8 for a name that is none.
func saveAs(t *testing.T, content, encodingName, lineEnd string) string {
	content = strings.ReplaceAll(content, "\n", lineEnd)
	if e := encodings[encodingName]; e != nil {
		var err error
		content, err = e.NewEncoder().String(content)
		must(t, err)
	}
	return content
}

func TestFixChangesOnlyTheClaim(t *testing.T) {
	rng, repo, want := rand.New(rand.NewPCG(8, 21)), gittest.New(t), map[string]string{}
	for _, encodingName := range []string{"utf8", "bom", "utf16le", "utf16be", "latin1"} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			for range 4 {
				var before, after []string
				for _, i := range rng.Perm(len(fixPieces))[:1+rng.IntN(len(fixPieces))] {
					piece := fixPieces[i]
					if piece[1] == "" {
						piece[1] = piece[0]
					}
					before, after = append(before, piece[0]), append(after, piece[1])
				}
				name, end := fmt.Sprintf("docs/é %d.md", len(want)), strings.Repeat("\n", rng.IntN(2))
				repo.Write(name, saveAs(t, strings.Join(before, "\n\n")+end, encodingName, lineEnd))
				want[name] = saveAs(t, strings.Join(after, "\n\n")+end, encodingName, lineEnd)
			}
		}
	}
	const record = "We ship eight skills. See [it](docs/old.md).\n"
	repo.Write("CHANGELOG.md", record)
	want["CHANGELOG.md"] = record
	addSkills := func(from, to int) {
		for i := from; i < to; i++ {
			repo.Write(fmt.Sprintf("skills/s%d/SKILL.md", i), "# Skill\n")
		}
	}
	addSkills(0, 8)
	repo.Write("VERSION", "1.2.3\n")
	repo.Write("docs/old.md", "# Start\n")
	must(t, os.Chmod(repo.Path("docs/é 0.md"), 0o755))
	repo.Commit("Write the pack")
	addSkills(8, 21)
	repo.Write("VERSION", "1.10.0\n")
	repo.Git("mv", "docs/old.md", "docs/new name.md")
	repo.Commit("Outgrow the docs")

	check := func(how string) {
		t.Helper()
		for name, content := range want {
			if got := readFile(t, repo.Path(name)); got != content {
				t.Fatalf("after %s, %s is\n%q, want\n%q", how, name, got, content)
			}
		}
		if summary := repo.Git("diff", "--summary"); summary != "" {
			t.Errorf("after %s, a mode changed: %s", how, summary)
		}
	}
	patch := t.TempDir() + "/fix.patch"
	must(t, os.WriteFile(patch, []byte(preflight(t, repo.Dir, "--diff").exits(1).stdout.String()), 0o600))
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Fatalf("--diff changed files:\n%s", status)
	}
	repo.Git("apply", "--whitespace=nowarn", patch)
	check("git apply")

	for _, flags := range [][]string{{"--fix"}, {"--fix", "--no-heuristics"}} {
		repo.Git("checkout", "--", ".")
		preflight(t, repo.Dir, flags...).exits(1) // the changelog's link stays dead
		check(fmt.Sprint(flags))
		preflight(t, repo.Dir, flags...).exits(1).says("fixed 0 findings")
		check(fmt.Sprint("a second ", flags))
	}
}
