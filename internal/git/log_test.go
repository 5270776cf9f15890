package git

import (
	"bufio"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

// summarise renders a log as one "subject: Apath Mpath" for each commit.
func summarise(t *testing.T, repo *Repo, paths ...string) (lines []string) {
	t.Helper()
	err := repo.FirstParentLog(t.Context(), "HEAD", paths, func(c *Commit) bool {
		words := []string{c.Subject + ":"}
		for _, change := range c.Changes {
			words = append(words, string(change.Status)+change.Path)
		}
		lines = append(lines, strings.Join(words, " "))
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func historyWithMerge(t *testing.T, initArgs ...string) *gittest.Repo {
	r := gittest.New(t, initArgs...)
	r.Write("a.md", "a")
	r.Write("docs/é [x].md", "some text")
	r.Commit("root é")
	r.Git("switch", "--quiet", "--create", "topic")
	r.Write("docs/new.md", "new")
	r.Commit("side")
	r.Git("switch", "--quiet", "main")
	r.Git("mv", "a.md", "z.md")
	r.Commit("rename")
	r.Git("merge", "--quiet", "--message=merge", "topic")
	r.Commit(":empty")
	r.Write("docs/new.md", "newer")
	r.Commit("edit\n\nbody")
	return r
}

func TestFirstParentLog(t *testing.T) {
	check := func(t *testing.T, r *gittest.Repo) {
		repo := open(t, r.Dir)
		for _, tt := range []struct {
			dir         string
			paths, want []string
		}{
			{".", nil, []string{"edit: Mdocs/new.md", ":empty:", "merge: Adocs/new.md", "rename: Da.md Az.md", "root é: Aa.md Adocs/é [x].md"}},
			{".", []string{"z.md"}, []string{"rename: Az.md"}},
			{".", []string{"docs/é [x].md", "a.md"}, []string{"rename: Da.md", "root é: Aa.md Adocs/é [x].md"}},
			{".", []string{"*.md", ":(top)a.md", "A.MD"}, nil},
			{"docs", nil, []string{"edit: Mnew.md", ":empty:", "merge: Anew.md", "rename:", "root é: Aé [x].md"}},
			{"docs", []string{"new.md"}, []string{"edit: Mnew.md", "merge: Anew.md"}},
			{"docs", []string{"."}, []string{"edit: Mnew.md", "merge: Anew.md", "root é: Aé [x].md"}},
		} {
			if got := summarise(t, repo.At(tt.dir), tt.paths...); !slices.Equal(got, tt.want) {
				t.Errorf("in %s, %q:\n got %q\nwant %q", tt.dir, tt.paths, got, tt.want)
			}
		}
	}
	t.Run("plain", func(t *testing.T) { check(t, historyWithMerge(t)) })
	t.Run("SHA-256", func(t *testing.T) { check(t, historyWithMerge(t, "--object-format=sha256")) })
	t.Run("user's settings", func(t *testing.T) {
		r := historyWithMerge(t)
		r.Write(".git/order", "z.md\ndocs\n")
		for _, setting := range []string{
			"diff.renames=copies", "diff.orderFile=" + r.Path(".git/order"), "diff.relative=false", "color.ui=always",
			"log.follow=true", "log.showRoot=false", "log.diffMerges=combined", "log.decorate=full", "log.abbrevCommit=true",
			"core.abbrev=7", "format.pretty=oneline", "i18n.logOutputEncoding=latin1", "log.showSignature=true",
		} {
			key, value, _ := strings.Cut(setting, "=")
			r.Git("config", key, value)
		}
		r.Git("notes", "add", "--message=note")
		r.Git("replace", "--graft", "HEAD")
		t.Setenv("GIT_ICASE_PATHSPECS", "1")
		check(t, r)
	})
}

func TestLogFieldsAndEarlyStop(t *testing.T) {
	r := gittest.New(t)
	r.Write("gone", "1")
	r.Write("link", "2")
	r.Commit("one")
	r.Remove("gone")
	r.Remove("link")
	r.Symlink("link", "new")
	r.Write("new", "3")
	head := r.Commit("two")
	var got []*Commit
	err := open(t, r.Dir).FirstParentLog(t.Context(), head, nil, func(c *Commit) bool {
		got = append(got, c)
		return false
	})
	if err != nil || len(got) != 1 {
		t.Fatalf("visited %d commits, %v", len(got), err)
	}
	blob := func(rev string) string { return r.Git("rev-parse", rev) }
	want := []Change{
		{"gone", 'D', blob("HEAD~:gone"), "", ModeRegular, ModeNone},
		{"link", 'T', blob("HEAD~:link"), blob("HEAD:link"), ModeRegular, ModeSymlink},
		{"new", 'A', "", blob("HEAD:new"), ModeNone, ModeRegular},
	}
	if c := got[0]; c.ID != head || fmt.Sprint(c.Time) != r.Git("log", "-1", "--format=%ct") || !slices.Equal(c.Changes, want) {
		t.Errorf("got %+v, want changes %+v", c, want)
	}
}

func TestLogOfOddAndManyPaths(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	r := gittest.New(t)
	paths := []string{"\n:a", "--", ":b", "c\r"}
	for _, path := range paths {
		r.Write(path, "x")
	}
	r.Write("unasked", "x")
	r.Commit("odd")
	for i := range 15_000 { // more than a command line holds
		paths = append(paths, fmt.Sprintf("%0200d", i))
	}
	if got, want := summarise(t, open(t, r.Dir), paths...), []string{"odd: A\n:a A-- A:b Ac\r"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLogReportsWhatItCannotRead(t *testing.T) {
	r := historyWithMerge(t)
	repo := open(t, r.Dir)
	all := func(*Commit) bool { return true }
	wantError(t, repo.FirstParentLog(t.Context(), "--all", nil, all), "--all")
	lost := r.Git("rev-parse", "HEAD~3^{tree}")
	r.Remove(".git/objects/" + lost[:2] + "/" + lost[2:])
	wantError(t, repo.FirstParentLog(t.Context(), "HEAD", nil, all), lost)
}

func FuzzLogParser(f *testing.F) {
	id := strings.Repeat("a", 40)
	f.Add(id + " 1 subject\x00\n:000000 100644 " + id + " " + id + " A\x00:path\x00" + id + "  \x00")
	f.Add(id + " 1 cut short\x00\n:100644 100644 " + id)
	f.Fuzz(func(t *testing.T, log string) {
		parser := logParser{in: bufio.NewReaderSize(strings.NewReader(log), 16)}
		fields := 0
		for !parser.ended {
			c, err := parser.next()
			if err != nil {
				return
			}
			if c == nil {
				break
			}
			fields += 1 + 2*len(c.Changes)
			for _, change := range c.Changes {
				if !strings.Contains(log, string(change.Status)+"\x00"+change.Path+"\x00") {
					t.Errorf("invented the change %+v", change)
				}
			}
		}
		if want := strings.Count(log, "\x00"); fields != want {
			t.Errorf("accounted for %d of %d fields", fields, want)
		}
	})
}
