package driftsweep

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/delta"
	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

// exemptCommand judges entries against every name that any sweep could report,
// so that prune on one branch keeps what a first audit needs.
func exemptCommand() *cobra.Command {
	f := &sweepFlags{Options: delta.Options{AllHistory: true, AlsoBranch: true}}
	var cmd *cobra.Command
	var found *delta.Delta
	detectors := func(ctx context.Context, w *workspace.Workspace, _ check.Options) (_ []check.Detector, err error) {
		if found == nil && w.IsBase { // `exempt check` reads only the comments there
			return []check.Detector{drift.Detector(&drift.Change{Owns: func(string) bool { return false }})}, nil
		}
		if found == nil {
			if found, err = f.find(ctx, cmd, w); err != nil {
				return nil, err
			}
			found.Notes = true
		}
		return []check.Detector{drift.Detector(&found.Change)}, nil
	}
	cmd = cli.ExemptCommand("driftsweep", check.Suite{Known: suite.RuleIDs, Detectors: detectors}, &f.ScanFlags)
	for _, sub := range cmd.Commands() {
		if sub.Name() == "check" { // whose --base is a commit
			addSourceFlags(sub.Flags(), &f.Sources)
		} else {
			f.add(sub.Flags())
		}
	}
	return cmd
}
