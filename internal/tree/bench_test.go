package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

// largeRepo has 10 files to a directory, and 200 ignore rules.
func largeRepo(b *testing.B, files int) *gittest.Repo {
	r := gittest.New(b)
	var rules strings.Builder
	for i := range 50 {
		fmt.Fprintf(&rules, "*.ext%d\ncache%d/\n/out%d\n**/gen%d/*.c\n", i, i, i, i)
	}
	r.Write(ignoreFileName, rules.String())
	for i := range files {
		r.Write(fmt.Sprintf("pkg%d/part%d/file%d.md", i/500, i/10, i), strings.Repeat(fmt.Sprintln("line", i%5000), 200))
	}
	r.Commit("one")
	r.Git("repack", "-adq")
	return r
}

func BenchmarkWorking(b *testing.B) {
	for _, files := range []int{5_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			repo := openRepo(b, largeRepo(b, files).Dir)
			for b.Loop() {
				if _, err := Working(b.Context(), repo.Dir, repo); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkReadInto(b *testing.B) {
	r := largeRepo(b, 5_000)
	for _, tree := range []*Tree{working(b, r.Dir), head(b, r.Dir)} {
		b.Run(fmt.Sprint("working=", tree.IsWorking()), func(b *testing.B) {
			buf, files := make([]byte, 1<<16), tree.Files()
			for i := 0; b.Loop(); i++ {
				if _, err := tree.ReadInto(files[i%len(files)], buf, 1<<20); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
