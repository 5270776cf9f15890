package dupes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/clock"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/verifier"
	"github.com/preflight/preflight/internal/workspace"
)

// ExemptionID is the pattern_id of an exemption that holds under every pattern.
const ExemptionID = "dupes"

// A checker keeps the findings that hold.
type checker struct {
	lines      *lineCache
	runner     verifier.Runner
	exemptions *exempt.List
	now        time.Time
	cap        int
}

// Verify takes out of a report what does not hold, cannot be run, is exempt, or
// comes after limit others of its pattern. A limit of 0 keeps all.
func Verify(ctx context.Context, w *workspace.Workspace, r *Report, limit int) error {
	self, selfErr := os.Executable()
	exemptions, listErr := w.Exemptions(false)
	now, clockErr := clock.Now()
	err := errors.Join(selfErr, listErr, clockErr)
	if err != nil {
		return err
	}
	v := &checker{lines: newLineCache(w), runner: verifier.Runner{Root: w.Root, Self: self}, exemptions: exemptions, now: now, cap: limit}
	for _, p := range r.Patterns {
		if p.Findings, err = v.keep(ctx, r, p.ID, p.Findings); err != nil {
			return err
		}
	}
	r.Gaps, err = v.keep(ctx, r, "checklist gaps", r.Gaps)
	return err
}

func (v *checker) keep(ctx context.Context, r *Report, id string, findings []*Finding) ([]*Finding, error) {
	kept, exempted, capped := []*Finding{}, 0, 0
	seen := map[[2]place]bool{}
	for _, f := range findings {
		a, _, _ := v.lines.at(f.FileA)
		b, _, _ := v.lines.at(f.FileB)
		switch {
		case v.isExempt(id, f):
			exempted++
			continue
		case v.cap > 0 && len(kept) == v.cap:
			capped++
			continue
		}
		reason, err := "it repeats an earlier finding", error(nil)
		if !seen[[2]place{a, b}] && !seen[[2]place{b, a}] {
			reason, err = v.flaw(ctx, f)
		}
		refusal, refused := errors.AsType[*verifier.Refusal](err)
		switch {
		case refused:
			r.Unverified = append(r.Unverified, Unverified{id, f, refusal.Cause})
		case err != nil:
			return nil, err
		case reason != "":
			r.Dropped = append(r.Dropped, fmt.Sprintf("dropped %s and %s, under %s: %s", cmp.Or(f.FileA, "?"), cmp.Or(f.FileB, "?"), id, reason))
		default:
			kept, seen[[2]place{a, b}] = append(kept, f), true
		}
	}
	if exempted > 0 {
		r.noticef("%s: left out %s with an exemption", id, plain.Plural(exempted, "finding"))
	}
	if capped > 0 {
		r.noticef("%s: dropped %s past the cap of %d; --max-findings-per-pattern 0 lifts it", id, plain.Plural(capped, "more finding"), v.cap)
	}
	return kept, nil
}

func (v *checker) isExempt(id string, f *Finding) bool {
	for _, written := range []string{f.FileA, f.FileB} {
		p, line, err := v.lines.at(written)
		for _, rule := range []string{ExemptionID, id} {
			if entry, found := v.exemptions.Find(p.path, rule, exempt.LineHash(line)); err == nil && found && !entry.Expired(v.now) {
				return true
			}
		}
	}
	return false
}

// flaw returns why a finding does not hold, or "".
func (v *checker) flaw(ctx context.Context, f *Finding) (string, error) {
	a, _, errA := v.lines.at(f.FileA)
	b, _, errB := v.lines.at(f.FileB)
	switch missing := cmp.Or(errA, errB); {
	case f.Command == "":
		return "it has no verifier", nil
	case isVague(f.Hypothesis):
		return "its hypothesis is vague: it does not say what goes wrong", nil
	case missing != nil:
		return missing.Error(), nil //nolint:nilerr // a missing line is the finding's flaw, not our failure
	case a == b:
		return "it cites one place twice", nil
	}
	result, err := v.runner.Run(ctx, f.Command)
	switch {
	case err != nil:
		return "", err
	case result.ExitCode > 1 || result.ExitCode != 0 && result.Output != "":
		return fmt.Sprintf("its verifier fails, with exit code %d", result.ExitCode), nil
	case strings.TrimSpace(result.Output) == "":
		return "its verifier fails: it prints nothing", nil
	}
	return v.unshown(result.Output, f.Command, a, b), nil
}

// unshown says which of two places a verifier's output lacks, or "".
func (v *checker) unshown(output, command string, a, b place) string {
	root := filepath.ToSlash(v.runner.Root) + "/"
	output = strings.ReplaceAll(filepath.ToSlash(colourCode().ReplaceAllString(output, "")), root, "")
	if a.path != b.path {
		for _, p := range []place{a, b} {
			if linesNaming(output, p.path) == 0 {
				return "its verifier does not show " + p.path + "; its output must name both files, as grep -H does"
			}
		}
		return ""
	}
	output = withoutContext(output, a, b)
	// Given one file, grep and rg leave its name out.
	named, all := linesNaming(output, a.path), len(strings.Split(strings.TrimSpace(output), "\n"))
	if named >= 2 || all >= 2 && (named == 0 && strings.Contains(command, path.Base(a.path)) || named == 1 && strings.HasPrefix(output, a.path+"\n") && all > 2) {
		return ""
	}
	return "its verifier does not show two places in " + a.path
}

var contextLine = lazy.Regexp(`^(?:--\n|-?(\d+)-)`)

// withoutContext takes out the lines that -A, -B and -C add, unless they are cited: one match is not two places.
func withoutContext(output string, a, b place) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		match := contextLine().FindStringSubmatch(strings.TrimPrefix(strings.TrimPrefix(line, "./"), a.path))
		if match == nil || match[1] == strconv.Itoa(a.line) || match[1] == strconv.Itoa(b.line) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// linesNaming counts the lines that are about a file, and do not just mention it.
func linesNaming(output, name string) int {
	n := 0
	for line := range strings.Lines(output) {
		afterCount := strings.TrimLeft(line, " 0123456789") // that of uniq -c
		for _, whole := range []string{line, afterCount} {
			whole = strings.TrimPrefix(whole, "./")
			if rest, ok := strings.CutPrefix(whole, name); ok && (rest == "" || strings.IndexByte(":-\r\n\x00", rest[0]) >= 0) && rest != ":0\n" ||
				strings.Contains(line, `": "`+name+`"`) || strings.Contains(line, `":"`+name+`"`) {
				n++
				break
			}
		}
	}
	return n
}
