package preflight

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/agent"
	"github.com/preflight/preflight/internal/angles"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/workspace"
)

func (a *anglesCommand) mergeCommand() *cobra.Command {
	var round angles.Round
	var verdictFiles []string
	cmd := &cobra.Command{
		Use: "merge [[ANGLE=]FILE...]", Short: "Merge and check the replies of one round, or verdicts on its findings",
		Example: "  preflight angles merge --task errors --goal \"swallowed errors\" --term err content.md history.md\n" +
			"  preflight angles merge --task errors --verdict refuter.md",
		Args: cobra.ArbitraryArgs,
	}
	a.addTerms(cmd)
	flags := cmd.Flags()
	flags.StringVar(&a.options.Goal, "goal", "", "the `GOAL` of the search (default: the journal's)")
	flags.StringSliceVar(&round.Launched, "angles", nil, "the angles `NAME,...` that were launched; one with no reply has failed")
	flags.StringSliceVar(&round.Deferred, "deferred", nil, "the angles `NAME,...` that were put off to a later round")
	flags.StringArrayVar(&verdictFiles, "verdict", nil, "a refuter's reply or a dismissal, as `[ID=]FILE`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		if len(files)+len(verdictFiles)+len(round.Launched) == 0 {
			return errors.New("there is nothing to merge; give each searcher's reply as a FILE, or a --verdict FILE")
		}
		if err := angles.CheckAngles(slices.Concat(round.Launched, round.Deferred)...); err != nil {
			return err
		}
		if round.Answers, err = a.readAnswers(cmd, files); err != nil {
			return err
		}
		verdicts, err := a.readAnswers(cmd, verdictFiles)
		if err != nil {
			return err
		}
		return a.in(cmd, func(ctx context.Context, _ *workspace.Workspace, sweep *angles.Sweep) error {
			result, err := sweep.Merge(ctx, round, verdicts)
			if err != nil {
				return err
			}
			return printAngles(cmd, result)
		})
	}
	return cmd
}

// readAnswers stops at a file that cannot be read, so that a typo costs no round.
func (a *anglesCommand) readAnswers(cmd *cobra.Command, args []string) (answers []angles.Answer, err error) {
	for _, path := range args {
		var answer angles.Answer
		if _, err := os.Stat(path); err != nil {
			if i := strings.LastIndexByte(path, '='); i >= 0 {
				answer.For, path = path[:i], path[i+1:]
			}
		}
		name, data, err := cli.ReadInput(cmd, path)
		if err != nil {
			return nil, err
		}
		answer.Source = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		answer.Text, answer.Err = agent.Clean(data)
		answers, a.options.ReplyFiles = append(answers, answer), append(a.options.ReplyFiles, path)
	}
	return answers, nil
}
