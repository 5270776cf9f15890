// Package clitest holds the checks that the tests of both commands share.
package clitest

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// RequireExamples fails for each command, from cmd down, whose Example does not show it in use.
func RequireExamples(t *testing.T, cmd *cobra.Command) {
	t.Helper()
	if !strings.Contains(cmd.Example, cmd.CommandPath()) {
		t.Errorf("`%s` needs an Example that runs it, and has %q", cmd.CommandPath(), cmd.Example)
	}
	for _, member := range cmd.Commands() {
		RequireExamples(t, member)
	}
}
