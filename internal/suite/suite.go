// Package suite puts preflight's rules together: it is what the command, the
// brief and every other caller run.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/refs"
	"github.com/preflight/preflight/internal/stale"
	"github.com/preflight/preflight/internal/workspace"
)

// Claims is the suite that preflight runs.
var Claims = check.Suite{Known: RuleIDs, Detectors: detectors}

// Rules lists the built-in rules of both tools.
func Rules() []finding.Rule {
	return slices.SortedFunc(slices.Values(slices.Concat(stale.Rules, refs.Rules, drift.Rules)), func(a, b finding.Rule) int {
		return cmp.Or(cmp.Compare(b.ID[:2], a.ID[:2]), cmp.Compare(a.ID, b.ID))
	})
}

// RuleIDs lists the rules that a config or --rules may name.
func RuleIDs(w *workspace.Workspace) []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	if w != nil {
		for _, rule := range w.Config.Rules {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// Facts loads the facts of a workspace.
func Facts(ctx context.Context, w *workspace.Workspace) (*facts.Set, error) {
	if _, err := w.Unlisted(); err != nil {
		return nil, err
	}
	return facts.Load(ctx, facts.Source{Tree: w.Tree, Config: w.Config, Repo: w.Repo, Commit: w.Commit, Lenient: w.IsBase})
}

func detectors(ctx context.Context, w *workspace.Workspace, options check.Options) ([]check.Detector, error) {
	set, err := Facts(ctx, w)
	if err != nil {
		return nil, err
	}
	included, err := glob.Compile(w.Config.Include)
	if err != nil {
		return nil, fmt.Errorf("%s: include: %w", w.Config.Name, err)
	}
	hasHistory := !options.NoHistory && w.History() == finding.FullHistory
	all := []check.Detector{stale.Detector(w.Tree, set, included, hasHistory), refs.Detector(ctx, w.Tree, set.Names, included), stale.Lists()}
	for _, rule := range w.Config.Rules {
		detector, err := configuredDetector(ctx, w.Config.Name, rule)
		if err != nil {
			return nil, err
		}
		all = append(all, detector)
	}
	return all, nil
}

// ListFacts returns the facts that stand for the whole repository.
func ListFacts(ctx context.Context, w *workspace.Workspace) ([]facts.Fact, error) {
	set, err := Facts(ctx, w)
	if err != nil {
		return nil, err
	}
	return set.List()
}

// FactLines describes each fact in a line, for a brief.
func FactLines(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	list, err := ListFacts(ctx, w)
	lines := make([]string, len(list))
	for i, fact := range list {
		lines[i] = fact.String()
	}
	return lines, err
}
