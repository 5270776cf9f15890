package facts

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/plain"
)

const pinHeader = `# The facts that docs are checked against. A fact that is pinned here needs no
# history: a wrong total is an error, in a shallow clone too. Delete those that
# no doc speaks of; what is left out is still discovered.

# exclude = ["docs/archive/**"]  # paths that are not scanned
# include = ["src/**/*.py"]      # files to scan beside prose
# discover = false               # use only the facts below
`

// Pin writes the facts as a commented config that gives the same values.
func (s *Set) Pin(files []string) string {
	var out strings.Builder
	out.WriteString(pinHeader)
	for _, noun := range s.Nouns {
		collections := noun.Collections()
		if len(collections) == 0 {
			continue
		}
		c := collections[0]
		fmt.Fprintf(&out, "\n# Holds %d today.\n", c.Size())
		for _, other := range collections[1:] {
			fmt.Fprintf(&out, "# Also possible: %s, with %d.\n", plain.Terminal(other.Definition()), other.Size())
		}
		fmt.Fprintf(&out, "[[collection]]\nname = %s\n", quote(noun.Name))
		if c.Field != nil {
			c.Field.pin(&out)
			continue
		}
		fmt.Fprintf(&out, "glob = %s\n", quote(c.Glob.String()))
		if leftOut := c.Glob.LeftOut(files); len(leftOut) > 0 {
			for i, name := range leftOut {
				leftOut[i] = quote("/" + name)
			}
			fmt.Fprintf(&out, "exclude = [%s]\n", strings.Join(leftOut, ", "))
		}
	}
	taken := map[string]bool{}
	for _, v := range s.Versions {
		name := v.Name
		if taken[strings.ToLower(name)] {
			name = v.Field.File
		}
		taken[strings.ToLower(name)] = true
		fmt.Fprintf(&out, "\n# Is %s today.\n[[version]]\nname = %s\n", plain.Terminal(v.Value), quote(name))
		v.Field.pin(&out)
	}
	return out.String()
}

func (f *Field) pin(out *strings.Builder) {
	fmt.Fprintf(out, "file = %s\n", quote(f.File))
	if f.Key != "" {
		fmt.Fprintf(out, "key = %s\n", quote(f.Key))
	}
	if f.Pattern != nil {
		fmt.Fprintf(out, "pattern = '%s'\n", strings.TrimPrefix(f.Pattern.String(), "(?m)"))
	}
}

// quote writes a TOML string; JSON's escapes are a subset of TOML's.
func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}
