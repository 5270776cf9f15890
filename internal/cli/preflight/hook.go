package preflight

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/agenthook"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

type hookCommand struct {
	cli.ScanFlags
	level string
}

func newHookCommand() *cobra.Command {
	h := &hookCommand{}
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Tell a coding agent what its edits made stale",
		Long: "hook reads a PostToolUse, Stop or SubagentStop event of Claude Code on stdin, and reports\n" +
			"what uncommitted edits made stale. It sends a stopping agent back only once.\n\n" +
			"Its exit codes are the agent's: 0 is silence, 2 gives stderr to the model, and 1, as when\n" +
			"it could not check, shows stderr to the user and blocks nothing.",
		Example: `  echo '{"hook_event_name": "Stop"}' | preflight hook`,
		Args:    cobra.ArbitraryArgs,
		RunE:    h.run,
	}
	cmd.SetFlagErrorFunc(couldNotCheck)
	h.AddRoot(cmd.Flags())
	h.AddScan(cmd.Flags())
	cmd.Flags().StringVar(&h.level, "level", "error", "report findings of `LEVEL` or above: error, warning or note")
	return cmd
}

func (h *hookCommand) run(cmd *cobra.Command, paths []string) error {
	// A signal or a panic would otherwise end in exit 2, which blocks the agent.
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	debug.SetTraceback("crash")

	event, err := enterEvent(cmd)
	if err != nil {
		return couldNotCheck(cmd, err)
	}
	feedback, err := h.check(cmd, paths)
	switch {
	case feedback == "" && err == nil:
		return nil
	case feedback == "":
		return couldNotCheck(cmd, err)
	case event.Continued:
		return tellUser(cmd, errors.Join(errors.New("the agent was sent back once, and may now stop, though "+feedback), err))
	default:
		return errors.Join(errors.New(feedback), err)
	}
}

// enterEvent moves to where the agent works, which may be a worktree of its own.
func enterEvent(cmd *cobra.Command) (agenthook.Event, error) {
	_, data, err := cli.ReadInput(cmd, "-")
	if err != nil {
		return agenthook.Event{}, err
	}
	event, err := agenthook.Parse(data)
	if err == nil && event.Dir != "" && !cmd.Flags().Changed("root") {
		err = os.Chdir(event.Dir)
	}
	return event, err
}

// check returns both feedback and an error if it could read only some files.
func (h *hookCommand) check(cmd *cobra.Command, paths []string) (feedback string, err error) {
	level, err := finding.ParseLevel(h.level)
	if err != nil {
		return "", fmt.Errorf("--level: %w", err)
	}
	h.How.Since, h.How.Notes = "HEAD", level == finding.Note
	err = h.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
		if w.Commit == "" {
			return fmt.Errorf("%s has no git commit to compare the edits with; make one", w.Root)
		}
		outcome, err := suite.Claims.Run(ctx, w, h.How)
		if err != nil {
			return err
		}
		if feedback, err = agenthook.Feedback(outcome.Findings, level); err != nil || len(outcome.TooLarge) == 0 {
			return err
		}
		return fmt.Errorf("not read: %s; raise --max-file-size, or use --exclude", strings.Join(outcome.TooLarge, ", "))
	})
	return feedback, err
}

func couldNotCheck(cmd *cobra.Command, err error) error {
	return tellUser(cmd, fmt.Errorf("could not check the edits: %w", err))
}

// tellUser ends the hook with exit 1, which an agent shows to its user and otherwise ignores.
func tellUser(cmd *cobra.Command, message error) error {
	cli.Notice(cmd, message.Error())
	return cli.ErrFindings
}
