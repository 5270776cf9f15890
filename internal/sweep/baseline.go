package sweep

import (
	"context"
	"fmt"
	"io"

	"github.com/preflight/preflight/internal/agent"
)

// A baseline is the last run of the audit command.
type baseline struct {
	Command     string `json:"command"`
	Stamp       string `json:"stamp"`
	Passed      bool   `json:"passed"`
	IsCommitted bool   `json:"committed"`
}

const noAudit = "none: no audit command is configured"

// Baseline shows the audit command, runs it with its output sent to log, and stores how it ended.
func (s *Session) Baseline(ctx context.Context, announce func(string), log io.Writer) error {
	command := s.workspace.Config.Sweep.Audit
	if command == "" {
		announce("baseline: " + noAudit + "; set `audit` under [sweep] in .preflight.toml")
		return nil
	}
	announce("baseline: running " + command)
	failure := agent.Shell{Command: command, Dir: s.workspace.Root, Stdout: log, Stderr: log}.Run(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, err := s.change(func(st *state) error {
		st.Baseline = &baseline{command, s.stamp, failure == nil, s.isCommitted}
		return nil
	})
	if failure != nil {
		return fmt.Errorf("the baseline failed: %s ended with %w; fix what it reports, then sweep", command, failure)
	}
	return err
}

// judgeBaseline describes a baseline, and says whether it speaks for the files as they are.
func (s *Session) judgeBaseline(b *baseline, afterFixes bool) (description string, isGreen bool) {
	switch command := s.workspace.Config.Sweep.Audit; {
	case command == "":
		return noAudit, true
	case b == nil || b.Command != command:
		return "not run: " + command, false
	case !b.Passed:
		return "failed: " + command, false
	case b.Stamp != s.stamp:
		return "passed, but files have changed since: " + command, false
	case afterFixes && !b.IsCommitted:
		return "passed, but not on a committed tree: " + command, false
	}
	return "passed: " + b.Command, true
}
