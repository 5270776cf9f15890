package cli

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/agent"
	"github.com/preflight/preflight/internal/workspace"
)

// AgentFlags are the flags of every command that starts agents.
type AgentFlags struct {
	Command string
	Jobs    int
	Timeout time.Duration
}

// Add adds the flags.
func (f *AgentFlags) Add(flags *pflag.FlagSet, defaultJobs int) {
	flags.StringVar(&f.Command, "agent", "", "shell `COMMAND` that gets a brief on stdin and answers on stdout")
	flags.IntVar(&f.Jobs, "jobs", defaultJobs, "run at most `N` agents at once")
	flags.DurationVar(&f.Timeout, "timeout", 15*time.Minute, "stop an agent after `TIME`, such as 90s or 20m")
}

// Runner returns a runner that works in the root, with its progress on stderr.
func (f *AgentFlags) Runner(cmd *cobra.Command, w *workspace.Workspace) (*agent.Runner, error) {
	return f.RunnerAt(cmd, w, func() (string, error) { return w.Stamp(cmd.Context()) })
}

// RunnerAt is Runner for a caller that has the stamp, which takes a read of every file to make.
func (f *AgentFlags) RunnerAt(cmd *cobra.Command, w *workspace.Workspace, stampOf func() (string, error)) (*agent.Runner, error) {
	switch {
	case strings.TrimSpace(f.Command) == "":
		return nil, errors.New("--agent needs a command that reads a brief on stdin, such as --agent 'codex exec --sandbox read-only -'")
	case f.Jobs < 1 || f.Timeout <= 0:
		return nil, errors.New("--jobs and --timeout must be above zero")
	}
	stamp, err := stampOf()
	if err != nil {
		return nil, err
	}
	// In git's directory, replies are neither committed by mistake nor read by other agents.
	var store string
	if w.Repo != nil {
		store = filepath.Join(w.Repo.GitDir, "preflight-replies")
	} else if store, err = w.Writable(".preflight/replies"); err != nil {
		return nil, err
	}
	return &agent.Runner{
		Command: f.Command, Dir: w.Root, Jobs: f.Jobs, Timeout: f.Timeout, Store: store, Stamp: stamp,
		Progress: func(line string) { Notice(cmd, line) },
	}, nil
}
