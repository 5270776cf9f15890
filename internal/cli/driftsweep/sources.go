package driftsweep

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/schema"
)

func addSourceFlags(flags *pflag.FlagSet, f *schema.Flags) {
	flags.Var((*filled)(&f.Schema), "schema", "read tables from `KIND:PATH`, where KIND is sql, drizzle-meta or schema-json; or none (default: the config's, else discovered)")
	flags.Var((*filled)(&f.Modules), "modules", "take the directories under `DIR` for modules; or none")
}

// filled is a string flag that refuses "", so that an unset variable in a script
// does not turn into a read of something else.
type filled string

func (f *filled) Set(typed string) error {
	if typed == "" {
		return errors.New("it is empty; give it a value, or leave it out")
	}
	*f = filled(typed)
	return nil
}

func (f *filled) String() string { return string(*f) }

func (*filled) Type() string { return "string" }
