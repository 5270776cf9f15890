// Package cli holds what the two commands share: exit codes, signals, the scan
// flags, printing a report, and the exempt commands.
package cli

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

	"github.com/preflight/preflight/internal/plain"
)

// ErrFindings ends a command with exit code 1: it ran, and something fails.
var ErrFindings = errors.New("findings")

const (
	exitClean       = 0
	exitFindings    = 1
	exitCannotCheck = 2
)

// Main runs a command line and returns its exit code.
func Main(root *cobra.Command) int {
	// A run is short, so fewer collections are worth a few megabytes.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	// With the signal caught, a write to a closed pipe fails and the exit code stays ours.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once

	root.Version = Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(stdout{})
	root.SetFlagErrorFunc(explainFlag)
	err := root.ExecuteContext(ctx)
	switch {
	case ctx.Err() != nil:
		Notice(root, "interrupted")
	case err == nil:
		return exitClean
	case errors.Is(err, ErrFindings):
		return exitFindings
	default:
		Notice(root, err.Error())
	}
	return exitCannotCheck
}

// Notice prints a message on stderr, each line under the tool's name.
func Notice(cmd *cobra.Command, message string) {
	for line := range strings.SplitSeq(strings.TrimSpace(message), "\n") {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", cmd.Root().Name(), plain.Terminal(line))
	}
}

// Version returns the module version that the binary was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
