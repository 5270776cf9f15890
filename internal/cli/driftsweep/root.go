// Package driftsweep wires the flags and subcommands of the driftsweep command.
package driftsweep

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/delta"
	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

// Main runs the command and returns its exit code.
func Main() int { return cli.Main(rootCommand()) }

// sweepFlags say what is compared with what.
type sweepFlags struct {
	cli.ScanFlags
	delta.Options
	base, head string // snapshot files
}

func (f *sweepFlags) add(flags *pflag.FlagSet) {
	addSourceFlags(flags, &f.Sources)
	flags.StringVar(&f.BaseRef, "base-ref", "", "compare with commit `REV` (default: the merge base with the default branch)")
	flags.StringVar(&f.base, "base", "", "the snapshot `FILE` from before the migration; - is stdin")
	flags.StringVar(&f.head, "head", "", "the snapshot `FILE` from after it")
	flags.BoolVar(&f.How.NoHeuristics, "no-heuristics", false, "report what the heuristics would suppress")
}

type sweepCommand struct {
	sweepFlags
	report          cli.ReportFlags
	corpusRoot      string
	docs, listFiles bool
}

func rootCommand() *cobra.Command {
	s := &sweepCommand{}
	cmd := &cobra.Command{
		Use:   "driftsweep [PATH...]",
		Short: "Name every spec, doc and query that a migration made stale",
		Long: "driftsweep finds the tables, columns and modules that are gone since a base, and names every\n" +
			"spec, doc and query that still refers to one. On a branch it needs no config.\n\n" +
			"With --base and --head it sweeps authorized contracts instead, and prints fixed JSON.\n" +
			"It exits 0 if nothing fails, 1 if a finding does, and 2 if it could not check.",
		Example: `  driftsweep                               # what this branch made stale
  driftsweep --all-history                 # a first audit
  driftsweep --base-ref v1.0 --schema sql:db/migrations
  driftsweep --base a.json --head b.json   # the contract sweep`,
		Args: cobra.ArbitraryArgs,
		RunE: s.run,
	}
	flags := cmd.Flags()
	s.add(flags)
	s.AddRoot(flags)
	s.AddTree(flags)
	s.AddScan(flags)
	s.report.Add(flags)
	flags.StringVar(&s.Where.Ref, "head-ref", "", "read the schema and the files from commit `REV` (default: the working tree)")
	flags.Lookup("ref").Usage = "the same as --head-ref `REV`"
	flags.BoolVar(&s.AllHistory, "all-history", false, "take every name that the migrations ever dropped")
	flags.BoolVar(&s.docs, "docs", false, "with --base and --head, sweep the repository and not the contracts")
	flags.StringVar(&s.corpusRoot, "corpus-root", "", "look for contracts under `DIR` (default: $CLAUDE_PROJECT_DIR, else here)")
	flags.BoolVar(&s.listFiles, "files", false, "print the files that would be scanned")
	cmd.AddCommand(snapshotCommand(), exemptCommand())
	return cmd
}

func (s *sweepCommand) run(cmd *cobra.Command, paths []string) error {
	if err := s.checkFlags(cmd, paths); err != nil {
		return err
	}
	if s.base != "" && !s.docs {
		return runContractSweep(cmd, s.base, s.head, s.corpusRoot)
	}
	if s.Where.Root == "" {
		s.Where.Root = s.corpusRoot
	}
	return s.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
		d, err := s.find(ctx, cmd, w)
		if err != nil {
			return err
		}
		d.Notes = !s.AllHistory || s.report.All || s.report.FailOn == "note"
		detector := drift.Detector(&d.Change)
		if len(d.Gone) == 0 && !s.listFiles {
			detector.Reads = func(string) bool { return false }
		}
		sweep := check.Suite{Known: suite.RuleIDs, Detectors: func(context.Context, *workspace.Workspace, check.Options) ([]check.Detector, error) {
			return []check.Detector{detector}, nil
		}}
		if s.listFiles {
			return cli.PrintFiles(ctx, cmd, sweep, w, s.How)
		}
		outcome, err := sweep.Run(ctx, w, s.How)
		if err != nil {
			return err
		}
		outcome.Notices = append(d.Notices, outcome.Notices...)
		return s.report.Print(cmd, w.Config, outcome)
	})
}

// checkFlags refuses a flag that the chosen sweep would ignore.
func (s *sweepCommand) checkFlags(cmd *cobra.Command, paths []string) error {
	var err error
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		name := flag.Name
		switch {
		case flag.Value.String() == "":
			err = fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		case s.base == "" && (name == "head" || name == "docs" || name == "corpus-root"), s.head == "" && name == "base":
			err = fmt.Errorf("--%s goes with two snapshots; give both --base and --head, or use --base-ref for a commit", name)
		case s.base != "" && (name == "base-ref" || name == "all-history" || name == "schema" || name == "modules"):
			err = fmt.Errorf("--%s has no use with two snapshots; drop it, or drop --base and --head", name)
		case s.base != "" && !s.docs && name != "base" && name != "head" && name != "corpus-root" && (name != "format" || s.report.Format != "json"):
			err = fmt.Errorf("--%s has no use in the contract sweep, whose output is fixed; add --docs to sweep the repository", name)
		}
	})
	if err == nil && s.base != "" && !s.docs && len(paths) > 0 {
		err = errors.New("the contract sweep takes no paths; use --corpus-root, or add --docs to sweep the repository")
	}
	return errors.Join(err, s.report.Check())
}

// find works out what is gone, from two snapshot files or from the sources.
func (f *sweepFlags) find(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace) (*delta.Delta, error) {
	if f.base == "" {
		return delta.Find(ctx, w, f.Options)
	}
	base, head, err := readSnapshots(cmd, f.base, f.head)
	if err != nil {
		return nil, err
	}
	return delta.Between(base, head, f.base, f.head), nil
}
