package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
)

func init() { subcommands["speed"] = speed }

// benchmarks holds, by name, functions that prepare a contest and check that
// its two sides do the same job.
var benchmarks = map[string]func(ctx context.Context, b *workbench) (contest, error){}

// errLeftOut is wrapped by a benchmark that lacks a flag or a program that it needs.
var errLeftOut = errors.New("left out")

// A contest is one or more ways to run preflight, and a peer's way to the same end.
type contest struct {
	ours []entrant
	peer command
	// isSlow says that the peer takes seconds, so that a few runs are enough.
	isSlow bool
}

const slowRuns = 3

type entrant struct {
	label string
	command
}

// A workbench is what benchmarks share.
type workbench struct {
	out     io.Writer
	scratch string
	bin     string // the directory of our programs
	repo    string // a real repository, or ""
	source  string // real Markdown, or "" to generate some
	copies  int    // of source
	runs    int
	corpus  *corpus // made on first use

	cleanups []func() // run when all is measured
}

func speed(ctx context.Context, args []string) error {
	b := &workbench{out: os.Stdout}
	flags := flag.NewFlagSet("speed", flag.ContinueOnError)
	flags.StringVar(&b.source, "corpus", "", "scan copies of the Markdown under `DIR`, not generated text")
	flags.IntVar(&b.copies, "copies", 10, "how many copies of -corpus to scan")
	flags.StringVar(&b.repo, "repo", "", "also time a default run in the git repository at `DIR`")
	flags.StringVar(&b.bin, "bin", "", "the `DIR` that holds preflight; by default it is built afresh")
	flags.IntVar(&b.runs, "runs", 11, "how many times to run each command")
	only := flags.String("only", "", "run only the benchmark `NAME`: "+listKeys(benchmarks))
	if err := flags.Parse(args); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(benchmarks))
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; speed takes only flags", flags.Arg(0))
	case b.runs < 1 || b.copies < 1:
		return errors.New("-runs and -copies must be at least 1")
	case *only != "" && benchmarks[*only] == nil:
		return fmt.Errorf("no benchmark is named %q; choose from %s", *only, listKeys(benchmarks))
	case *only != "":
		names = []string{*only}
	}

	var err error
	if b.scratch, err = os.MkdirTemp("", "preflight-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	defer func() {
		for _, cleanup := range b.cleanups {
			cleanup()
		}
	}()
	if err := b.findPrograms(ctx); err != nil {
		return err
	}
	return b.runAll(ctx, names)
}

func (b *workbench) findPrograms(ctx context.Context) (err error) {
	if b.bin == "" {
		b.bin = filepath.Join(b.scratch, "bin")
		build := command{Args: []string{"go", "build", "-o", b.bin + string(filepath.Separator), "github.com/preflight/preflight/cmd/..."}}
		if _, err := build.output(ctx); err != nil {
			return err
		}
	}
	if b.bin, err = filepath.Abs(b.bin); err != nil {
		return err
	}
	if _, err := exec.LookPath(b.preflight("").Args[0]); err != nil {
		return fmt.Errorf("%w; build it there, or leave out -bin", err)
	}
	return nil
}

func (b *workbench) preflight(dir string, args ...string) command {
	return command{Dir: dir, Args: []string{filepath.Join(b.bin, "preflight")}, Searches: true}.with(args...)
}

func (b *workbench) runAll(ctx context.Context, names []string) error {
	var rows []string
	for _, name := range names {
		more, err := b.runOne(ctx, name)
		if errors.Is(err, errLeftOut) && len(names) > 1 {
			fmt.Fprintf(b.out, "%s: %v\n", name, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		rows = append(rows, more...)
	}
	fmt.Fprintf(b.out, "\nMedian wall time of interleaved runs, on %d cores (%s/%s). A ratio under 1 is faster than the peer.\n\n",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "benchmark\trun\truns\tours\tpeer's\tratio\tour peak RSS\tpeer")
	fmt.Fprintln(table, strings.Join(rows, "\n"))
	return table.Flush()
}

// runOne returns a benchmark's rows of the table.
func (b *workbench) runOne(ctx context.Context, name string) ([]string, error) {
	c, err := benchmarks[name](ctx, b)
	if err != nil {
		return nil, err
	}
	about, err := command{Args: []string{c.peer.Args[0], "--version"}}.output(ctx)
	if err != nil {
		return nil, err
	}
	version, _, _ := strings.Cut(string(about), "\n")

	r := race{Commands: []command{c.peer}, Runs: b.runs}
	if c.isSlow {
		r.Runs = min(r.Runs, slowRuns)
	}
	for _, e := range c.ours {
		r.Commands = append(r.Commands, e.command)
	}
	timings, err := r.runApart(ctx)
	if err != nil {
		return nil, err
	}
	var rows []string
	for i, e := range c.ours {
		ours, peer := timings[i+1].Median.Seconds(), timings[0].Median.Seconds()
		memory := "unknown"
		if rss := timings[i+1].PeakRSS; rss > 0 {
			memory = fmt.Sprintf("%.0f MB", float64(rss)/1e6)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%d\t%.0f ms\t%.0f ms\t%.2f\t%s\t%s",
			name, e.label, r.Runs, 1000*ours, 1000*peer, ours/peer, memory, strings.TrimSpace(version)))
	}
	return rows, nil
}
