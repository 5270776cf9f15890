package dupes

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/workspace"
)

// The buckets, from the least cautious.
var buckets = []string{"cheap-and-safe", "partial", "needs-design"}

const (
	cheapAndSafe = iota
	partial
	needsDesign

	maxCheapFiles   = 5
	maxPartialFiles = 20
)

// The kinds of change that a merge takes.
const (
	mechanical         = "mechanical"
	localRefactor      = "local-refactor"
	interfaceMigration = "interface-migration"
	frameworkBound     = "framework-bound"
)

// A cost is what merging a pair would take.
type cost struct {
	files, public int
	kind          string
	packages      int
	// binding is what forces the shape, for frameworkBound.
	binding string
}

func (c cost) bucket() int {
	switch {
	case c.files > maxPartialFiles, c.kind == interfaceMigration, c.kind == frameworkBound:
		return needsDesign
	case c.files > maxCheapFiles, c.public > 0, c.packages > 1:
		return partial
	}
	return cheapAndSafe
}

// Triage gives each finding a cost and a bucket. Callers are counted in scope.
func Triage(ctx context.Context, w *workspace.Workspace, r *Report, scope *Scope) error {
	usage, err := readUsage(ctx, w, r, scope)
	if err != nil {
		return err
	}
	for _, f := range r.Findings() {
		c, a, b := usage.costOf(f)
		// Code cannot see every constraint, so what came with the finding is never lowered.
		given := slices.IndexFunc(buckets, func(bucket string) bool {
			return strings.HasPrefix(strings.Join(english.Words(f.Triage), "-"), bucket)
		})
		if given < 0 && f.Triage != "" {
			r.noticef("%s came with the bucket %q, which is none of the three, and was taken as needs-design", f.FileA, f.Triage)
			given = needsDesign
		}
		bucket := max(c.bucket(), given, bucketOfCost(f.Cost))
		if given >= 0 && bucket > given {
			r.noticef("%s was promoted from %s, which its cost contradicts", f.FileA, buckets[given])
		}
		if bucketOfCost(f.Cost) > c.bucket() {
			f.Extra = append(f.Extra, "cost_as_given: "+f.Cost)
		}
		f.Triage, f.Cost = buckets[bucket], fmt.Sprintf("%d files touched, %d public symbols moved, %s", c.files, c.public, c.kind)
		if bucket == partial && f.NextStep == "" {
			f.NextStep = fmt.Sprintf("choose a home for the shared code, then point the %s at it", plain.Plural(c.files, "file"))
		}
		if bucket >= partial && f.DesignQuestion == "" {
			f.DesignQuestion = c.question(a, b)
		}
	}
	return nil
}

var (
	givenFiles  = lazy.Regexp(`(\d+)\+? files?\b`)
	givenPublic = lazy.Regexp(`(\d+) public\b`)
	givenKind   = lazy.Regexp(interfaceMigration + "|" + frameworkBound)
)

// bucketOfCost reads a cost that came with a finding. What it does not state counts as nothing.
func bucketOfCost(written string) int {
	number := func(of *regexp.Regexp) (n int) {
		if match := of.FindStringSubmatch(written); match != nil {
			n, _ = strconv.Atoi(match[1])
		}
		return n
	}
	return cost{files: number(givenFiles()), public: number(givenPublic()), kind: givenKind().FindString(written)}.bucket()
}

func (c cost) question(a, b string) string {
	switch {
	case c.kind == frameworkBound:
		return fmt.Sprintf("the shape is fixed by %s; can %s and %s share a helper behind it, or are they meant to differ?", c.binding, a, b)
	case c.kind == interfaceMigration:
		return fmt.Sprintf("%s and %s take different parameters; which contract wins, and how do the other's callers move to it?", a, b)
	case c.files > maxPartialFiles:
		return fmt.Sprintf("%d files use %s or %s; can their callers move in steps, and which behaviour do they expect?", c.files, a, b)
	}
	return fmt.Sprintf("which of %s and %s has the right behaviour, and which package should own it?", a, b)
}
