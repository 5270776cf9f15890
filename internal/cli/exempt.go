package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/workspace"
)

// exemptCommands manages the exemptions of one tool's rules.
type exemptCommands struct {
	suite check.Suite
	flags *ScanFlags
}

// ExemptCommand returns `exempt` and its subcommands, for the rules of a suite.
func ExemptCommand(tool string, suite check.Suite, flags *ScanFlags) *cobra.Command {
	e := &exemptCommands{suite, flags}
	cmd := &cobra.Command{
		Use:   "exempt",
		Short: "Accept findings, and keep the list of them honest",
		Long: "An exemption accepts the findings of one rule on one line. It follows the line when it moves\n" +
			"within its file, and ends when the line's text changes or its date passes.",
		Example: fmt.Sprintf("  %s exempt add README.md:12 --reason \"describes another project\"\n  %[1]s exempt list", tool),
	}
	NeedSubcommand(cmd)
	flags.AddRoot(cmd.PersistentFlags())
	flags.AddScan(cmd.PersistentFlags())
	cmd.AddCommand(e.addCommand(tool), e.listCommand(tool), e.pruneCommand(tool), e.checkCommand(tool))
	return cmd
}

// scan runs the rules, and refuses a run that left files unread.
func (e *exemptCommands) scan(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace) (*check.Outcome, error) {
	options := e.flags.How
	options.AllComments = true
	outcome, err := e.suite.Run(ctx, w, options)
	if err != nil {
		return nil, err
	}
	return outcome, Conclude(cmd, outcome)
}
