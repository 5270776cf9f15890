package angles

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/verifier"
)

// A gate checks what models say against the files as they are now.
type gate struct {
	files  *cite.Reader
	runner verifier.Runner
	own    []string
}

func (s *Sweep) gate() (*gate, error) {
	self, err := os.Executable()
	return &gate{cite.NewReader(s.w), verifier.Runner{Root: s.w.Root, Self: self}, s.own}, err
}

// A reading is what reopening some locations showed.
type reading struct {
	locations []string     // normalised; as written if they do not open
	opened    []string     // those that open
	paths     []string     // their files
	quoted    []cite.Place // the cited lines that the evidence quotes
	elsewhere []cite.Place // failing those, other lines of the files that it quotes
	faults    []string
}

func (r reading) holds() bool { return len(r.faults) == 0 }

func (r reading) fault() string { return strings.Join(r.faults, "; ") }

func (g *gate) reread(locations []string, evidence string) (r reading) {
	for _, written := range union(locations) {
		p, _, err := g.files.At(written)
		if err != nil {
			r.locations = union(r.locations, written)
			r.faults = append(r.faults, err.Error())
			continue
		}
		r.paths = union(r.paths, p.Path)
		if line, found := g.files.Quoted(p, evidence); found {
			p, r.quoted = line, append(r.quoted, line)
		}
		r.locations, r.opened = union(r.locations, p.String()), union(r.opened, p.String())
	}
	if len(r.quoted) > 0 || len(r.opened) == 0 {
		return r
	}
	fault := "the quote is not at " + strings.Join(r.opened, " or ")
	for _, path := range r.paths {
		if line, found := g.files.Find(path, evidence); found {
			r.elsewhere, fault = append(r.elsewhere, line), fault+", but at "+line.String()
		}
	}
	r.faults = append(r.faults, fault)
	return r
}

// judge reopens a finding's locations, and runs its oracles.
func (g *gate) judge(ctx context.Context, f *Finding) error {
	r := g.reread(f.Locations, f.Evidence)
	f.ReReadSources, f.WorkDone = list(r.opened), r.holds()
	if !r.holds() {
		f.settle(NeedsReview, "the re-read failed: "+r.fault())
		return nil
	}
	ran := []string{"re-read " + strings.Join(r.opened, ", ") + ": the quote is there"}
	for _, command := range f.OracleCommands {
		result, err := g.runner.Run(ctx, command)
		if refusal, refused := errors.AsType[*verifier.Refusal](err); refused {
			f.settle(NeedsReview, fmt.Sprintf("the oracle `%s` was not run: %s", command, refusal.Cause))
			return nil
		} else if err != nil {
			return err
		}
		hits := g.hits(result.Output)
		outcome := fmt.Sprintf("exit %d, %s", result.ExitCode, plain.Plural(hits, "line"))
		if result.ExitCode != 0 || hits == 0 {
			f.settle(NeedsReview, fmt.Sprintf("the oracle `%s` failed: %s", command, outcome))
			return nil
		}
		ran = append(ran, fmt.Sprintf("`%s`: %s", command, outcome))
	}
	f.Oracle = strings.Join(ran, "; ")
	f.settle(Confirmed, "")
	return nil
}

// noHit is a line that shows nothing in the code: blank, grep's separator, a count
// of zero, or one from where journals and waiting replies are kept.
var noHit = lazy.Regexp(`^(?:|--|[^:]*:0|(?:Binary file \./|Binary file )?\.(?:preflight|git)/.*)$`)

// hits leaves out lines from the journal and the replies, where a search for
// anything at all would find its own command.
func (g *gate) hits(output string) (n int) {
	for line := range strings.Lines(output) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "./")
		isFrom := func(name string) bool {
			return line == name || strings.HasPrefix(line, name+":") || strings.HasPrefix(line, name+"-")
		}
		if !noHit().MatchString(line) && !slices.ContainsFunc(g.own, isFrom) {
			n++
		}
	}
	return n
}

// dismiss drops a finding if the dismissal did the work, and else parks it for
// review. So one with evidence outweighs any number without.
func (g *gate) dismiss(j *journal, f *Finding, w work) {
	if f.Status == Dropped {
		return
	}
	f.LastRound = j.Round
	r := g.reread(w.ReReadSources, string(w.Evidence+"\n"+w.Reason))
	if flaw := g.flaw(f, w, r); flaw != "" {
		f.WorkDone = false
		f.settle(NeedsReview, strings.TrimPrefix(f.Reason+"; a dismissal did not count: "+flaw, "; "))
		return
	}
	f.WorkDone, f.ReReadSources = true, union(f.ReReadSources, r.opened...)
	f.settle(Dropped, fmt.Sprintf("dismissed after a re-read of %s: %s", strings.Join(r.opened, ", "), w.Reason))
	j.drop("finding", f.ID, f.Reason)
}

func (g *gate) flaw(f *Finding, w work, r reading) string {
	own := g.reread(f.Locations, f.Evidence).paths
	switch {
	case !bool(w.WorkDone):
		return "workDone is not true"
	case len(w.ReReadSources) == 0:
		return "it has no reReadSources"
	case w.Reason == "":
		return "it gives no reason"
	case !r.holds():
		return r.fault()
	case len(own) > 0 && !slices.ContainsFunc(own, func(path string) bool { return slices.Contains(r.paths, path) }):
		return "it did not re-read " + strings.Join(own, " or ")
	}
	return ""
}
