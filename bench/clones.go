package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/preflight/preflight/internal/clones"
)

func init() { benchmarks["clones"] = clonesContest }

// clonesContest looks for copies in Go's own source, and first says how the time
// grows from a tenth of it to the whole.
func clonesContest(ctx context.Context, b *workbench) (contest, error) {
	jscpd, err := exec.LookPath("jscpd")
	if err != nil {
		return contest{}, fmt.Errorf("%w: jscpd is not on the PATH; install it with npm", errLeftOut)
	}
	goroot, err := command{Args: []string{"go", "env", "GOROOT"}}.output(ctx)
	if err != nil {
		return contest{}, err
	}
	whole, tenth := filepath.Join(b.scratch, "clones-whole"), filepath.Join(b.scratch, "clones-tenth")
	wholeBytes, tenthBytes, err := copyCandidates(os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src")), whole, tenth)
	if err != nil {
		return contest{}, err
	}
	sweep := func(dir string) command { return b.preflight(dir, "dupes", "--no-history", "--max-files", "0") }
	found, err := sweep(whole).output(ctx)
	if err != nil {
		return contest{}, err
	}
	if !strings.Contains(string(found), "file_a") {
		return contest{}, errors.New("the sweep found no copies, so its time means nothing")
	}
	timings, err := race{Commands: []command{sweep(tenth), sweep(whole)}, Runs: b.runs}.runApart(ctx)
	if err != nil {
		return contest{}, err
	}
	small, large := timings[0].Median.Seconds(), timings[1].Median.Seconds()
	fmt.Fprintf(b.out, "clones: %.1f MB takes %.0f ms and %.1f MB takes %.0f ms: %.1f times the code, %.1f times the time\n",
		float64(tenthBytes)/1e6, 1000*small, float64(wholeBytes)/1e6, 1000*large, float64(wholeBytes)/float64(tenthBytes), large/small)
	return contest{
		isSlow: true,
		ours:   []entrant{{"no history", sweep(whole)}},
		peer:   command{Dir: whole, Args: []string{jscpd, "--reporters", "silent", "."}},
	}, nil
}

// maxCloneFile is a size under which both programs read every file.
const maxCloneFile = 100_000

// copyCandidates copies the Go files that a sweep reads to whole, so that the
// peer reads no more, and a tenth of their bytes to tenth.
func copyCandidates(source fs.FS, whole, tenth string) (wholeBytes, tenthBytes int, err error) {
	err = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") {
			return err
		}
		text, err := fs.ReadFile(source, name)
		if err != nil || len(text) > maxCloneFile || !clones.IsCandidate(name, text) {
			return err
		}
		dirs := []string{whole}
		if wholeBytes += len(text); 10*tenthBytes < wholeBytes {
			dirs, tenthBytes = append(dirs, tenth), tenthBytes+len(text)
		}
		for _, dir := range dirs {
			// A flat name keeps a package called build or coverage from being left out.
			path := filepath.Join(dir, strings.ReplaceAll(name, "/", "+"))
			if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(path, text, 0o666)); err != nil {
				return err
			}
		}
		return nil
	})
	return wholeBytes, tenthBytes, err
}
