package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/report"
)

// generatedRepo has docs of very different sizes, so that threads finish out of
// order, and findings of every level over several commits.
func generatedRepo(t *testing.T) *gittest.Repo {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	nouns := []string{"skills", "rules", "agents"}
	lines := []string{
		"We ship %d %s.", "All %d %s are tested.", "Previously it had %d %s.", "These %d %s help.", "Section %d %s apply.",
		"Try %d %s. <!-- preflight-ignore: a sample -->", "The current version is 1.%d.0, with its %s.",
	}
	repo := gittest.New(t)
	for size := 1; size <= 9; size++ {
		for _, noun := range nouns {
			repo.Write(fmt.Sprintf("%s/m%d.md", noun, size), "# Member\n")
		}
		if size < 6 {
			continue
		}
		repo.Write("VERSION", fmt.Sprintf("1.%d.0\n", size))
		for doc := range 50 {
			var text strings.Builder
			for range random.IntN(8) {
				text.WriteString(strings.Repeat("Plain words.\n\n", 1<<random.IntN(10)))
				fmt.Fprintf(&text, lines[random.IntN(len(lines))]+"\n\n", size-2+random.IntN(3), nouns[random.IntN(len(nouns))])
			}
			repo.Write(fmt.Sprintf("docs/d%d/page%d-%d.md", doc%7, size, doc), text.String())
		}
		repo.Write(fmt.Sprintf("docs/scan%d.md", size), "\x00\x00\x01")
		repo.Commit("Grow")
	}
	return repo
}

func TestThreadsDoNotChangeTheOutput(t *testing.T) {
	t.Parallel()
	repo := generatedRepo(t)
	preflight(t, repo.Dir).exits(1).prints(`^[1-9]\d* errors, [1-9]\d* warnings, [1-9]\d* notes .* [1-9]\d* suppressed, 4 skipped`)
	commands := map[string]int{"brief": 0, "exempt list": 0, "--staged": 1, "--since HEAD~1": 1}
	for _, format := range report.Formats() {
		commands["--all --format "+format] = 1
	}
	for command, code := range commands {
		output := func(threads string) string {
			p := preflight(t, repo.Dir, strings.Fields(command+" --threads "+threads)...)
			p.Env = append(p.Env, "GOMAXPROCS="+threads)
			return p.exits(code).stdout.String() + p.stderr.String()
		}
		if output("1") != output("8") {
			t.Errorf("%s: 1 and 8 threads print different bytes", command)
		}
	}
}

func TestFiftyMegabyteLine(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("writes large files")
	}
	const size = 50_000_000
	for _, tt := range []struct {
		name, unit string
		stale      bool
	}{
		{name: "words", unit: "Plain words go on. "},
		{name: "true claims", unit: "We ship 9 skills, and plain words go on and on. "},
		{name: "ignore marks", unit: "The preflight-ignore mark. "},
		{name: "stale claims", unit: "We ship 8 skills. " + strings.Repeat("Plain words go on. ", 100), stale: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			repo := stalePack(t)
			repeats := size / len(tt.unit)
			repo.Write("long.md", strings.Repeat(tt.unit, repeats)+staleLine)
			warnings := 1
			if tt.stale {
				warnings += repeats
			}
			p := preflight(t, repo.Dir).exits(1)
			if want := fmt.Sprintf("1 error, %d warning", warnings); !strings.HasPrefix(p.lastLine(), want) {
				t.Errorf("the summary is %q, want %q", p.lastLine(), want)
			}
			if last := fmt.Sprintf("\nlong.md:1:%d: ", repeats*len(tt.unit)+len("We ship 8")); !strings.Contains(p.stdout.String(), last) {
				t.Errorf("the last claim is not reported at %q", last)
			}
		})
	}
}

func TestCrowdedLineFoldsOnlyRepeats(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("writes a large file")
	}
	repo := stalePack(t)
	repo.Write(configFile, "[[collection]]\nname = \"skills\"\nglob = \"skills/*/SKILL.md\"\n")
	repo.Write("long.md", strings.Repeat("A rival has 40 skills. ", 100_501)+staleLine)
	preflight(t, repo.Dir, "long.md").exits(1).prints(`^long.md:1:\d+: error PF-01 says 8 skills`).prints(`^1 error, 0 warnings, 100001 notes`).
		says(`^preflight: long.md:1 has over 100000 candidates, so 500 that repeat an earlier one are not listed; `)
}

func TestHundredThousandFiles(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("writes many files")
	}
	repo := stalePack(t)
	for dir := range 100 {
		first := fmt.Sprintf("docs/d%d/0.md", dir)
		repo.Write(first, "We ship 9 skills.\n")
		// A link is far quicker to make than a file, and is read as one.
		for file := 1; file < 1000; file++ {
			must(t, os.Link(repo.Path(first), repo.Path(fmt.Sprintf("docs/d%d/%d.md", dir, file))))
		}
	}
	repo.Write("zz.md", staleLine)
	preflight(t, repo.Dir).exits(1).prints(`^zz.md:1:9: `).prints(`^1 error, 1 warning, .* 100011 files$`)
}
