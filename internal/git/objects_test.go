package git

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

func TestReadObjectConcurrently(t *testing.T) {
	r := gittest.New(t)
	for i := range 40 {
		r.Write(fmt.Sprint(i), strings.Repeat(fmt.Sprintln(i), i*i*50))
	}
	head := r.Commit("one")
	repo := open(t, r.Dir)
	entries, err := repo.ListCommit(t.Context(), head)
	if err != nil || len(entries) != 40 {
		t.Fatalf("listed %d, %v", len(entries), err)
	}
	var wg sync.WaitGroup
	for _, e := range entries {
		wg.Go(func() {
			if _, err := repo.ReadObject(strings.Repeat("1", 40)); !errors.Is(err, ErrMissingObject) {
				t.Errorf("absent object: %v", err)
			}
			want, _ := os.ReadFile(r.Path(e.Path))
			if got, err := repo.ReadObject(e.ID); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %d bytes, %v; want %d", e.Path, len(got), err, len(want))
			}
		})
	}
	wg.Wait()

	_, err = repo.ReadObject(head + "\n" + head)
	wantError(t, err, "not a full git object id")
	processes := slices.Clone(repo.objects.idle)
	repo.Close()
	if _, err := repo.ReadObject(head); err == nil {
		t.Error("read after Close")
	}
	for _, process := range processes {
		if process.ProcessState == nil {
			t.Error("Close left a process running")
		}
	}
}

func TestReadObjectPrefix(t *testing.T) {
	r := gittest.New(t)
	sizes := map[string]int{"drained": 100, "abandoned": 9 << 20}
	for name, size := range sizes {
		r.Write(name, strings.Repeat("x", size))
	}
	r.Commit("one")
	repo := open(t, r.Dir)
	for _, name := range []string{"drained", "abandoned", "drained"} {
		got, size, err := repo.ReadObjectPrefix(r.Git("rev-parse", "HEAD:"+name), []byte("old text"), 3)
		if string(got) != "xxx" || size != int64(sizes[name]) || err != nil {
			t.Errorf("%s: %q of %d, %v", name, got, size, err)
		}
	}
}

func TestPartialCloneIsNotFetchedFrom(t *testing.T) {
	origin := gittest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Write("a", "old a")
	origin.Write("b", "old b")
	origin.Commit("one")
	origin.Write("a", "new a")
	origin.Write("b", "new b")
	origin.Commit("two")
	r := clone(t, origin, "--filter=blob:none")
	before := r.Git("count-objects", "-v")
	repo := open(t, r.Dir)
	for _, name := range []string{"a", "b"} {
		if _, err := repo.ReadObject(origin.Git("rev-parse", "HEAD~:"+name)); !errors.Is(err, ErrMissingObject) {
			t.Errorf("old %s: %v", name, err)
		}
		if got, err := repo.ReadObject(origin.Git("rev-parse", "HEAD:"+name)); string(got) != "new "+name {
			t.Errorf("new %s: %q, %v", name, got, err)
		}
	}
	if got := summarise(t, repo); len(got) != 2 {
		t.Errorf("log is %q", got)
	}
	if after := r.Git("count-objects", "-v"); after != before {
		t.Errorf("objects were fetched:\n%s\n%s", before, after)
	}
}
