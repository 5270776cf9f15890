package preflight

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/agent"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/dupes"
	"github.com/preflight/preflight/internal/workspace"
)

const dupesJobs = 3

type dupesCommand struct {
	cli.ScanFlags
	options           dupes.Options
	checklist, format string
	excludes, scope   []string
	triage            bool
	agents            cli.AgentFlags
}

func newDupesCommand() *cobra.Command {
	d := &dupesCommand{}
	cmd := &cobra.Command{
		Use:   "dupes [SCOPE]",
		Short: "Find copies of code that have drifted apart",
		Long: "dupes finds functions of which one got an edit that its twin lacks, or with a checklist the\n" +
			"places that match its patterns. Each finding has a command that shows it again.\n" +
			"SCOPE is a directory, a glob, or a comma-separated list. It exits 1 if there are findings.",
		Example: `  preflight dupes
  preflight dupes internal --triage
  preflight dupes --checklist examples/duplicates-checklist.md --format brief`,
		Args: cobra.ArbitraryArgs,
		RunE: d.sweep,
	}
	shared := cmd.PersistentFlags()
	d.AddRoot(shared)
	shared.StringArrayVar(&d.excludes, "exclude", nil, "leave out paths that match `GLOB,...`")
	shared.StringVar(&d.Where.Exemptions, "exemptions", "", "use exemption `FILE` (default .preflight/exemptions.json)")
	shared.StringVar(&d.format, "format", "text", "output `FORMAT`: text (Markdown), json, or for a sweep brief")
	shared.IntVar(&d.options.MaxFindings, "max-findings-per-pattern", 5, "keep `N` findings for each pattern; 0 keeps all")
	flags := cmd.Flags()
	flags.StringVar(&d.checklist, "checklist", "", "patterns to look for: a `FILE`, - for stdin, or the text itself")
	flags.IntVar(&d.options.MaxFiles, "max-files", 2000, "over `N` files, drop tests and fixtures; 0 keeps all")
	flags.BoolVar(&d.options.Alike, "alike", false, "also list similar functions that have not drifted")
	flags.BoolVar(&d.options.NoHistory, "no-history", false, "do not ask git; list similar functions")
	flags.BoolVar(&d.triage, "triage", false, "add to each finding what merging it would cost")

	verify := &cobra.Command{
		Use: "verify FILE", Short: "Run each finding's verifier again, and keep what holds",
		Example: "  preflight dupes verify findings.md\n  my-reviewer | preflight dupes verify -",
		Args:    oneInput, RunE: d.onFindings(d.verify),
	}
	triage := &cobra.Command{
		Use: "triage FILE", Short: "Give each finding a cost and one of three buckets",
		Example: "  preflight dupes | preflight dupes triage -",
		Args:    oneInput, RunE: d.onFindings(d.triageFindings),
	}
	triage.Flags().StringArrayVar(&d.scope, "scope", nil, "count callers only in `SCOPE`")
	d.agents.Add(flags, dupesJobs)
	d.agents.Add(triage.Flags(), dupesJobs)
	cmd.AddCommand(verify, triage, dupesExemptCommand(&d.ScanFlags))
	return cmd
}

func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("`%s` takes one file, or - for stdin", cmd.CommandPath())
	}
	return nil
}

// in checks the shared flags, and opens the workspace.
func (d *dupesCommand) in(cmd *cobra.Command, formats []string, do func(context.Context, *workspace.Workspace) error) error {
	if d.options.MaxFindings < 0 || d.options.MaxFiles < 0 {
		return errors.New("a cap cannot be negative; 0 lifts it")
	}
	if err := cli.CheckFormat(d.format, formats...); err != nil {
		return err
	}
	for _, list := range d.excludes {
		d.Where.Exclude = append(d.Where.Exclude, dupes.SplitList(list)...)
	}
	return d.In(cmd, nil, do)
}

func (d *dupesCommand) sweep(cmd *cobra.Command, args []string) error {
	return d.in(cmd, []string{"text", "json", "brief"}, func(ctx context.Context, w *workspace.Workspace) (err error) {
		if d.options.Scope, err = dupes.NewScope(w, args); err != nil {
			return err
		}
		if cmd.Flags().Changed("checklist") {
			if d.options.Checklist, err = d.readChecklist(ctx, cmd); err != nil {
				return err
			}
		}
		if d.format == "brief" && cmd.Flags().Changed("agent") {
			return errors.New("--format brief prints the prompt, and --agent sends it; choose one")
		}
		runner, err := d.runner(cmd, w)
		if err != nil {
			return err
		}
		report, err := dupes.Sweep(ctx, w, d.options)
		if err != nil {
			return err
		}
		if runner != nil {
			report, err = dupes.Review(ctx, w, runner, report, d.brief(w, report), d.options.MaxFindings)
		}
		if err == nil && d.triage {
			err = d.triageFindings(ctx, w, runner, report)
		}
		if err == nil && d.format == "brief" {
			return cli.PrintText(cmd, d.brief(w, report))
		}
		return d.conclude(cmd, runner, report, err)
	})
}

func (d *dupesCommand) brief(w *workspace.Workspace, report *dupes.Report) string {
	return dupes.Brief(report, d.options, slices.Concat(w.Config.Exclude, d.Where.Exclude))
}

// runner returns nil without --agent.
func (d *dupesCommand) runner(cmd *cobra.Command, w *workspace.Workspace) (*agent.Runner, error) {
	if !cmd.Flags().Changed("agent") {
		return nil, nil
	}
	return d.agents.Runner(cmd, w)
}

// conclude prints a report, even one that a failed reviewer has left incomplete.
func (d *dupesCommand) conclude(cmd *cobra.Command, runner *agent.Runner, report *dupes.Report, err error) error {
	switch {
	case errors.Is(err, dupes.ErrReviewer):
		_ = d.print(cmd, report) // the failure decides the exit code
		return err
	case err == nil && runner != nil:
		err = runner.Forget()
	}
	if err != nil {
		return err
	}
	return d.print(cmd, report)
}

func (d *dupesCommand) readChecklist(ctx context.Context, cmd *cobra.Command) (*dupes.Checklist, error) {
	if _, err := os.Stat(d.checklist); err != nil && (strings.Contains(d.checklist, "###") || strings.Contains(d.checklist, "\n")) {
		return dupes.ReadChecklist(ctx, "--checklist", []byte(d.checklist))
	}
	name, data, err := cli.ReadInput(cmd, d.checklist)
	if err != nil {
		return nil, err
	}
	return dupes.ReadChecklist(ctx, name, data)
}

// onFindings makes a command that reads a report, changes it, and prints it.
func (d *dupesCommand) onFindings(change func(context.Context, *workspace.Workspace, *agent.Runner, *dupes.Report) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return d.in(cmd, []string{"text", "json"}, func(ctx context.Context, w *workspace.Workspace) error {
			name, data, err := cli.ReadInput(cmd, args[0])
			if err != nil {
				return err
			}
			report, err := dupes.Parse(name, data)
			if err != nil {
				return err
			}
			runner, err := d.runner(cmd, w)
			if err != nil {
				return err
			}
			return d.conclude(cmd, runner, report, change(ctx, w, runner, report))
		})
	}
}

func (d *dupesCommand) verify(ctx context.Context, w *workspace.Workspace, _ *agent.Runner, report *dupes.Report) error {
	return dupes.Verify(ctx, w, report, d.options.MaxFindings)
}

func (d *dupesCommand) triageFindings(ctx context.Context, w *workspace.Workspace, runner *agent.Runner, report *dupes.Report) error {
	scope, err := dupes.NewScope(w, d.scope)
	if err != nil {
		return err
	}
	if err := dupes.Triage(ctx, w, report, scope); err != nil || runner == nil {
		return err
	}
	return dupes.SecondOpinions(ctx, runner, report)
}

func (d *dupesCommand) print(cmd *cobra.Command, report *dupes.Report) (err error) {
	if d.format == "json" {
		err = cli.PrintJSON(cmd, report)
	} else {
		err = cli.Print(cmd, report.WriteMarkdown)
	}
	for _, line := range report.Diagnostics() {
		cli.Notice(cmd, line)
	}
	if err == nil && !report.IsClean() {
		return cli.ErrFindings
	}
	return err
}
