// Package preflight wires the flags and subcommands of the preflight command.
package preflight

import (
	"context"
	"errors"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

// Main runs the command and returns its exit code.
func Main() int { return cli.Main(rootCommand()) }

type scanCommand struct {
	cli.ScanFlags
	report    cli.ReportFlags
	listFiles bool
	fix, diff bool
}

func rootCommand() *cobra.Command {
	s := &scanCommand{}
	cmd := &cobra.Command{
		Use:   "preflight [PATH...]",
		Short: "Find claims in docs that the repository has made false",
		Long: "preflight finds claims in docs that the repository has made false. It needs no config.\n" +
			"PATH narrows what is scanned, never where facts come from.\n\n" +
			"It exits 0 if nothing fails, 1 if a finding does, and 2 if it could not check.",
		Example: `  preflight                      # check this repository
  preflight --fix                # correct what is certain
  preflight --staged             # check what is about to be committed
  preflight --since origin/main  # report only what this branch made stale
  preflight --format sarif > preflight.sarif`,
		Args: cobra.ArbitraryArgs,
		RunE: s.run,
	}
	addScanFlags(cmd, &s.ScanFlags)
	s.report.Add(cmd.Flags())
	cmd.Flags().BoolVar(&s.listFiles, "files", false, "print the files that would be scanned")
	cmd.Flags().BoolVar(&s.fix, "fix", false, "rewrite the findings that have one certain replacement, then report the rest")
	cmd.Flags().BoolVar(&s.diff, "diff", false, "print those fixes as a patch, and write nothing")

	exemptFlags := &cli.ScanFlags{How: check.Options{Notes: true}}
	exempt := cli.ExemptCommand("preflight", suite.Claims, exemptFlags)
	exemptFlags.AddTree(exempt.PersistentFlags())
	exemptFlags.AddEvidence(exempt.PersistentFlags())
	cmd.AddCommand(briefCommand(), newDupesCommand(), newMatchCommand(), explainCommand(), factsCommand(), initCommand(), exempt,
		newSweepCommand(), newAnglesCommand(), newMCPCommand(), newHookCommand())
	return cmd
}

func addScanFlags(cmd *cobra.Command, f *cli.ScanFlags) {
	f.AddRoot(cmd.Flags())
	f.AddTree(cmd.Flags())
	f.AddScan(cmd.Flags())
	f.AddEvidence(cmd.Flags())
	cmd.Flags().StringVar(&f.How.Since, "since", "", "report only findings that commit `REV` did not have")
}

func (s *scanCommand) run(cmd *cobra.Command, paths []string) error {
	if err := errors.Join(s.report.Check(), s.checkFixFlags()); err != nil {
		return err
	}
	if s.fix && !s.diff {
		// What is reported is a second check, of the files as they are then.
		err := s.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
			outcome, err := suite.Claims.Run(ctx, w, s.How)
			if err != nil {
				return err
			}
			return applyFixes(cmd, w, outcome)
		})
		if err != nil {
			return err
		}
	}
	return s.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
		if s.listFiles {
			return cli.PrintFiles(ctx, cmd, suite.Claims, w, s.How)
		}
		s.How.Notes = s.report.ShowsNotes(w.Config)
		outcome, err := scan(ctx, w, s.How)
		if err != nil {
			return err
		}
		if s.diff {
			return s.printPatch(cmd, w, outcome)
		}
		return s.report.Print(cmd, w.Config, outcome)
	})
}

// scan runs the rules, and says so if it had to do without history.
func scan(ctx context.Context, w *workspace.Workspace, options check.Options) (*check.Outcome, error) {
	outcome, err := suite.Claims.Run(ctx, w, options)
	if err != nil || options.NoHistory {
		return outcome, err
	}
	wayOut := ", or pin the facts with `preflight init`"
	if len(w.Config.Collections)+len(w.Config.Versions) > 0 {
		wayOut = ", or pin each fact in " + w.Config.Name + ", as `preflight init` does"
	}
	switch outcome.History {
	case finding.ShallowHistory:
		outcome.Notices = append(outcome.Notices, "this clone is shallow, so warnings stand in for proof; "+
			"fetch the history (`git fetch --unshallow`, or `fetch-depth: 0` in CI)"+wayOut)
	case finding.NoHistory:
		if _, err := exec.LookPath("git"); err != nil {
			outcome.Notices = append(outcome.Notices, "git is not installed, so warnings stand in for proof; install it"+wayOut)
			break
		}
		outcome.Notices = append(outcome.Notices, "there is no git history, so warnings stand in for proof; "+
			"fetch or commit the history"+wayOut)
	}
	return outcome, nil
}
