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
	"github.com/preflight/preflight/internal/sweep"
	"github.com/preflight/preflight/internal/workspace"
)

type sweepCommand struct {
	cli.ScanFlags
	agents                      cli.AgentFlags
	format, authorized, trigger string
	only, known, debates        []string
}

func newSweepCommand() *cobra.Command {
	s := &sweepCommand{}
	s.How.Notes = true
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Have three agents review the repository, and check what they say",
		Long: "sweep writes briefs for three reviewers, checks their replies against the files, merges them, keeps a\n" +
			"history and says when to stop. `sweep run` is one whole iteration; the other steps are for orchestrators.",
		Example: "  preflight sweep run --agent 'codex exec --sandbox read-only -'\n  preflight sweep status",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("agent") {
				return errors.New("say what to do: `preflight sweep run --agent COMMAND`, or a step that `preflight sweep --help` lists")
			}
			return s.in(s.run)(cmd, args)
		},
	}
	s.AddRoot(cmd.PersistentFlags())
	cmd.PersistentFlags().StringVar(&s.format, "format", "text", "output `FORMAT`: text or json")
	run := &cobra.Command{
		Use: "run --agent COMMAND", Short: "Run one iteration: baseline, briefs, replies, debate, merge and record",
		Long:    "It exits 0 if the sweep is complete, 1 if something remains, and 2 if the baseline or a reviewer failed.",
		Example: "  preflight sweep run --agent 'claude -p --tools Read,Grep,Glob --strict-mcp-config'",
		Args:    cobra.NoArgs, RunE: s.in(s.run),
	}
	merge := &cobra.Command{
		Use: "merge A=FILE B=FILE C=FILE", Short: "Check the replies against the files, and merge them",
		Example: "  preflight sweep merge A=a.md B=b.md C=c.md --format json", RunE: s.in(s.merge),
	}
	merge.Flags().StringArrayVar(&s.debates, "debate", nil, "a reviewer's reply to its debate brief, as `A=FILE` (repeatable)")
	for _, c := range []*cobra.Command{cmd, run, merge} {
		c.Flags().StringSliceVar(&s.only, "only", nil, "use only these `REVIEWERS`; needs --authorized")
		c.Flags().StringVar(&s.authorized, "authorized", "", "who allowed fewer reviewers, and why; the `REASON` is recorded")
		c.Flags().StringArrayVar(&s.known, "known", nil, "a fault known before, as `PATH:LINE`, a fingerprint or a file of them (repeatable)")
		c.Flags().StringVar(&s.trigger, "trigger", "", "`TEXT` that says what prompted the sweep, for its record")
		if c != merge {
			s.agents.Add(c.Flags(), len(sweep.Reviewers))
		}
	}
	cmd.AddCommand(run, merge, s.briefCommand(), s.baselineCommand(), s.decideCommand(), s.recordCommand(), s.statusCommand())
	return cmd
}

// A sweepStep is one call of a subcommand.
type sweepStep struct {
	*sweep.Session
	cmd       *cobra.Command
	args      []string
	workspace *workspace.Workspace
}

func (s *sweepCommand) in(do func(context.Context, sweepStep) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := cli.CheckFormat(s.format, "text", "json"); err != nil {
			return err
		}
		return s.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
			session, err := sweep.Open(ctx, w)
			if err != nil {
				return err
			}
			return do(ctx, sweepStep{session, cmd, args, w})
		})
	}
}

// prepare checks the flags that run and merge share.
func (s *sweepCommand) prepare(step sweepStep) (sweep.Team, error) {
	for _, known := range s.known {
		if _, err := os.Stat(known); err == nil {
			if known, err = readReply(step.cmd, known); err != nil {
				return sweep.Team{}, err
			}
		}
		if err := step.Know(known); err != nil {
			return sweep.Team{}, fmt.Errorf("--known: %w", err)
		}
	}
	return sweep.NewTeam(s.only, s.authorized)
}

func (s *sweepCommand) run(ctx context.Context, step sweepStep) error {
	team, err := s.prepare(step)
	if err != nil {
		return err
	}
	runner, err := s.agents.RunnerAt(step.cmd, step.workspace, func() (string, error) { return step.Stamp(), nil })
	if err != nil {
		return err
	}
	if err := step.baseline(ctx); err != nil {
		return err
	}
	suspects, err := s.suspects(ctx, step)
	if err != nil {
		return err
	}
	it, err := step.Review(ctx, runner, team, suspects)
	if err != nil {
		return err
	}
	it.Trigger, it.Record = s.trigger, true
	status, err := s.conclude(step, it)
	if err != nil {
		return err
	}
	if err := runner.Forget(); err != nil {
		return err
	}
	return unlessComplete(status)
}

func (s *sweepCommand) merge(ctx context.Context, step sweepStep) error {
	team, err := s.prepare(step)
	if err != nil {
		return err
	}
	answers, err := readAnswers(step.cmd, step.args, team, step.CheckReply)
	if err != nil {
		return err
	}
	for _, tool := range team.Members {
		if _, given := answers[tool]; !given {
			return fmt.Errorf("the reply of %s is missing; give it as %[1]s=FILE, or have a person allow fewer with --only and --authorized REASON", tool)
		}
	}
	debates, err := readAnswers(step.cmd, s.debates, team, func(string) error { return nil })
	if err != nil {
		return err
	}
	if _, err := s.suspects(ctx, step); err != nil {
		return err
	}
	merged := step.Merge(answers)
	merged.Debate(debates)
	for _, tool := range team.Members {
		if _, answered := debates[tool]; !answered && merged.DebateBrief(tool) != "" {
			merged.Notices = append(merged.Notices, fmt.Sprintf("%s has a debate: put `preflight sweep brief %[1]s --debate` to it, and merge again with --debate %[1]s=FILE", tool))
		}
	}
	if _, err = s.conclude(step, sweep.Iteration{Trigger: s.trigger, Team: team, Answers: answers, Merged: merged}); err == nil && merged.HasFindings() {
		return cli.ErrFindings
	}
	return err
}

// readAnswers reads arguments such as A=FILE. A bad reply is an answer that failed.
func readAnswers(cmd *cobra.Command, args []string, team sweep.Team, check func(string) error) (map[string]sweep.Answer, error) {
	answers := map[string]sweep.Answer{}
	for _, arg := range args {
		typed, file, _ := strings.Cut(arg, "=")
		tool, err := sweep.Reviewer(typed)
		switch _, repeated := answers[tool]; {
		case err != nil || file == "":
			return nil, fmt.Errorf("%q is no reply; write A=FILE, B=FILE or C=FILE", arg)
		case repeated || !slices.Contains(team.Members, tool):
			return nil, fmt.Errorf("%s is one reply too many; give one for each of %s", arg, strings.Join(team.Members, ", "))
		}
		answer := sweep.Answer{}
		if answer.Text, err = readReply(cmd, file); err != nil {
			answer.Failure = err.Error()
		} else if err := check(answer.Text); err != nil {
			answer.Failure = file + ": " + err.Error()
		}
		answers[tool] = answer
	}
	return answers, nil
}

func readReply(cmd *cobra.Command, file string) (string, error) {
	name, data, err := cli.ReadInput(cmd, file)
	if err != nil {
		return "", err
	}
	reply, err := agent.Clean(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return reply, nil
}

// conclude saves an iteration and prints it. A reviewer that failed is an error, once the rest is shown.
func (s *sweepCommand) conclude(step sweepStep, it sweep.Iteration) (*sweep.Status, error) {
	status, saveErr := step.Save(it)
	var err error
	switch {
	case s.format == "json":
		err = cli.PrintJSON(step.cmd, struct {
			*sweep.Merged
			Status *sweep.Status `json:"status"`
		}{it.Merged, status})
	case status != nil:
		err = cli.PrintLines(step.cmd, append(it.Merged.Lines(), status.Lines(false)...)...)
	default:
		err = cli.PrintLines(step.cmd, it.Merged.Lines()...)
	}
	if len(it.Merged.Failed) > 0 {
		err = errors.Join(err, errors.New(strings.Join(it.Merged.Failed, "\n")+"\nthe sweep is incomplete; run it again, and only the missing replies are needed"))
	}
	return status, errors.Join(saveErr, err)
}

func unlessComplete(status *sweep.Status) error {
	if status.Complete {
		return nil
	}
	return cli.ErrFindings
}
