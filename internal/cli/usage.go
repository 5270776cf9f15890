package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/spell"
)

// NoArgs refuses arguments, with the way out.
func NoArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("`%s` takes no arguments, and was given %q; see `%[1]s --help`", cmd.CommandPath(), args[0])
	}
	return nil
}

// NeedSubcommand makes a bare group of commands, or a misspelled member, exit 2.
func NeedSubcommand(group *cobra.Command) {
	group.Args = cobra.ArbitraryArgs
	group.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("`%s` needs a command; see `%[1]s --help`", cmd.CommandPath())
		}
		if meant, ok := nearestCommand(cmd, args[0]); ok {
			return fmt.Errorf("there is no command `%s %s`; did you mean `%s`?", cmd.CommandPath(), args[0], meant)
		}
		return fmt.Errorf("there is no command `%s %s`; see `%[1]s --help`", cmd.CommandPath(), args[0])
	}
}

// nearestCommand returns, in full, the subcommand that a word may be a slip for.
func nearestCommand(group *cobra.Command, word string) (string, bool) {
	var names []string
	for _, member := range group.Commands() {
		names = append(names, member.Name())
	}
	name, ok := spell.Suggest(word, names)
	return group.CommandPath() + " " + name, ok
}

func explainFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if meant, ok := spell.Suggest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, meant)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}
