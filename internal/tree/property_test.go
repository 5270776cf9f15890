package tree

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

var seeds = flag.Uint64("seeds", 25, "how many generated repositories to compare with git")

var (
	// No two names differ by case or normalisation alone, which some disks merge.
	portableNames = []string{"a", "b", "ab", "a.b", "a-b", "a b", "C.md", "x.log", "7", "日本", "ß", "#a", "!a", "[a]", "]", "-", ".h", "^"}
	linuxNames    = []string{"a ", " ", "*", "a?", `a\b`, `\`, "a\nb", "a\r", "\t", `"`, "caf\xe9", ":a"}

	patternPieces = []string{
		"*", "*", "?", "a", "b", ".", "*.log", "*.md", "[ab]", "[!a]", "[^a-c]", "[]]", "[a-]", "[--a]", "[c-a]", `[\]a]`, `[a-\c]`, "[a-c-e]",
		"[a/b]", "[[:alpha:]]", "[[:punct:][:space:]]", "[[:upper:]-a]", "[[:no:]]", "[[:a]", "[[::]]", "[a", `\*`, `\#`, `\!`, `\ `, `\\`, `\a`, "\xe6",
	}
)

type generator struct {
	*rand.Rand
	names []string
}

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

// pattern never puts "**" beside other text in an anchored pattern, where
// versions of git disagree.
func (g generator) pattern() string {
	segments := make([]string, 1+g.IntN(2)*g.IntN(4))
	for i := range segments {
		switch g.IntN(5) {
		case 0:
			segments[i] = g.pick("**", "**", "***", "*")
		case 1, 2:
			segments[i] = g.pick(g.names...)
		default:
			segments[i] = strings.ReplaceAll(g.pick(patternPieces...)+g.pick(patternPieces...), "**", "*") + g.pick("", "", "a*", "?*")
		}
	}
	return g.pick("", "", "!") + g.pick("", "", "", "/") + strings.Join(segments, g.pick("/", "/", "/", "/", "/", `\/`, "//")) +
		g.pick("", "", "", "/") + g.pick("", "", "", "", "", "  ", `\`, `\  `)
}

func (g generator) ignoreFile() string {
	lines := make([]string, 1+g.IntN(9))
	for i := range lines {
		lines[i] = g.pattern()
	}
	newline := g.pick("\n", "\r\n")
	return g.pick("", "", "\xef\xbb\xbf") + strings.Join(lines, newline) + g.pick("", newline)
}

// fill writes a tree and returns its files.
func (g generator) fill(r *gittest.Repo, dir string, depth int) (files []string) {
	if g.IntN(2) == 0 {
		r.Write(dir+ignoreFileName, g.ignoreFile())
	}
	for _, i := range g.Perm(len(g.names))[:4+depth] {
		if path := dir + g.names[i]; depth > 0 && g.IntN(2) == 0 {
			files = append(files, g.fill(r, path+"/", depth-1)...)
		} else {
			r.Write(path, path)
			files = append(files, path)
		}
	}
	return files
}

func listedByGit(r *gittest.Repo, options ...string) []string {
	paths := strings.Split(r.Git(append([]string{"ls-files", "-z", "--exclude-standard"}, options...)...), "\x00")
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Lstat(r.Path(path))
		return err != nil || !info.Mode().IsRegular()
	})
	slices.Sort(paths)
	return paths
}

func TestFilesEqualGits(t *testing.T) {
	names := portableNames
	if runtime.GOOS == "linux" {
		names = slices.Concat(portableNames, linuxNames)
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(seed, 1)), names}
			r := gittest.New(t)
			r.Git("config", "core.ignoreCase", "false")
			r.Git("config", "core.excludesFile", ".git/global")
			r.Write(".git/global", g.pattern())
			r.Write(".git/info/exclude", g.pattern())
			r.Write(ignoreFileName, g.ignoreFile())
			files := slices.Concat(g.fill(r, "a/", 2), g.fill(r, "b/", 2))

			g.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			r.Git(append([]string{"update-index", "--add", "--"}, files[:len(files)/4+2]...)...)
			r.Remove(files[0])
			r.Remove(files[1])
			touch(r, files[1]+"/a")

			compareWithGit(t, r)
			compareWithGit(t, r.At("a"))
		})
	}
}

func compareWithGit(t *testing.T, r *gittest.Repo) {
	tree := working(t, r.Dir)
	wantFiles(t, tree, listedByGit(r, "--cached", "--others")...)
	for _, path := range tree.Files() {
		want, _ := os.ReadFile(r.Path(path))
		wantText(t, tree, path, string(want))
	}
	for _, path := range listedByGit(r, "--cached", "--others", "--ignored") {
		if !tree.Ignored(path, false) {
			t.Errorf("git ignores %q", path)
		}
	}
	for _, path := range listedByGit(r, "--others") {
		if tree.Ignored(path, false) {
			t.Errorf("git does not ignore %q", path)
		}
	}
}
