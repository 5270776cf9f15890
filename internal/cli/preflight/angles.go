package preflight

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/angles"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/workspace"
)

type anglesCommand struct {
	cli.ScanFlags
	options angles.Options
}

func newAnglesCommand() *cobra.Command {
	a := &anglesCommand{}
	cmd := &cobra.Command{
		Use:   "angles",
		Short: "Have agents search for one thing from several blind angles",
		Long: "angles is for \"find all X\". Each agent searches from one angle; their findings are merged,\n" +
			"checked against the files and remembered. `run` does it all; `brief` and `merge` are its steps.\n\n" +
			"It exits 0 with nothing found, 1 with findings, and 2 if an angle or a refuter failed.",
		Example: `  preflight angles run "places that trust the Host header" --term host --agent 'claude -p'`,
	}
	a.AddRoot(cmd.PersistentFlags())
	cmd.PersistentFlags().StringVar(&a.options.Task, "task", "", "the `ID` that names the journal (default: made from the goal)")
	cmd.PersistentFlags().StringVar(&a.options.JournalDir, "journal-dir", "", "keep the journal in `DIR` (default .preflight/quality-journals)")
	cmd.AddCommand(a.briefCommand(), a.mergeCommand(), a.runCommand())
	cli.NeedSubcommand(cmd)
	return cmd
}

func (a *anglesCommand) addTerms(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.options.Terms, "term", nil, "name the files that hold `TEXT` and that no angle touched; may be repeated")
}

// takeGoal reads the goal from the arguments.
func (a *anglesCommand) takeGoal(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("`%s` takes one goal; put it in quotes", cmd.CommandPath())
	}
	a.options.Goal = strings.Join(args, "")
	return nil
}

func (a *anglesCommand) in(cmd *cobra.Command, do func(context.Context, *workspace.Workspace, *angles.Sweep) error) error {
	if strings.TrimSpace(a.options.Goal) == "" && a.options.Task == "" {
		return fmt.Errorf("`%s` needs a goal, or the --task of a sweep that has one", cmd.CommandPath())
	}
	return a.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
		sweep, err := angles.Open(w, a.options)
		if err != nil {
			return err
		}
		return do(ctx, w, sweep)
	})
}

func (a *anglesCommand) briefCommand() *cobra.Command {
	var angle, refute string
	cmd := &cobra.Command{
		Use: "brief [GOAL]", Short: "Print the brief for one searcher, or for one refuter",
		Example: "  preflight angles brief \"swallowed errors\" --angle history\n  preflight angles brief --task errors --refute 'db.go:12#close-is-unchecked'",
		Args:    a.takeGoal,
	}
	cmd.Flags().StringVar(&angle, "angle", "", "the angle's `NAME`: "+strings.Join(angles.DefaultAngles(), ", ")+", gaps, or your own as 'NAME: what to look at'")
	cmd.Flags().StringVar(&refute, "refute", "", "ask for a refutation of the finding `ID`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if (angle == "") == (refute == "") {
			return errors.New("give either --angle NAME or --refute ID; the default angles are " + strings.Join(angles.DefaultAngles(), ", "))
		}
		return a.in(cmd, func(_ context.Context, _ *workspace.Workspace, sweep *angles.Sweep) (err error) {
			var brief string
			if refute != "" {
				brief, err = sweep.RefuteBrief(refute)
			} else if err = angles.CheckAngles(angle); err == nil {
				brief, err = sweep.SearchBrief(angle)
			}
			if err != nil {
				return err
			}
			return cli.PrintText(cmd, brief)
		})
	}
	return cmd
}

func (a *anglesCommand) runCommand() *cobra.Command {
	var agents cli.AgentFlags
	var plan angles.Plan
	cmd := &cobra.Command{
		Use: "run GOAL --agent CMD", Short: "Search, merge and refute, until a round is dry",
		Example: `  preflight angles run "swallowed errors" --angles content,history --rounds 3 --agent 'claude -p'`,
		Args:    a.takeGoal,
	}
	agents.Add(cmd.Flags(), angles.DefaultJobs())
	a.addTerms(cmd)
	cmd.Flags().StringSliceVar(&plan.Angles, "angles", angles.DefaultAngles(), "search from the angles `NAME,...`")
	cmd.Flags().IntVar(&plan.Rounds, "rounds", 1, "run at most `N` rounds")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if plan.Rounds < 1 || len(plan.Angles) == 0 {
			return errors.New("there is nothing to run; give --rounds of 1 or more, and at least one of --angles")
		}
		if err := angles.CheckAngles(plan.Angles...); err != nil {
			return err
		}
		return a.in(cmd, func(ctx context.Context, w *workspace.Workspace, sweep *angles.Sweep) (err error) {
			if plan.Agents, err = agents.Runner(cmd, w); err != nil {
				return err
			}
			plan.Log = func(line string) { cli.Notice(cmd, line) }
			result, err := sweep.Run(ctx, plan)
			if err != nil {
				return err
			}
			return printAngles(cmd, result)
		})
	}
	return cmd
}

func printAngles(cmd *cobra.Command, result *angles.Result) error {
	if err := cli.PrintJSON(cmd, result); err != nil {
		return err
	}
	cli.Notice(cmd, result.Summary())
	switch {
	case len(result.Failed) > 0:
		return fmt.Errorf("the sweep is incomplete, since these failed: %s; see \"dropped\" for why, and ask them again", strings.Join(result.Failed, ", "))
	case result.HasFindings():
		return cli.ErrFindings
	}
	return nil
}
