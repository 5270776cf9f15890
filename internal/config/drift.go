package config

import "strings"

// Drift says where driftsweep finds tables and modules.
type Drift struct{ Schema, Modules Source }

// A Source is a kind and a path, as written. Package schema checks both, since
// they also come from flags and from another tool's file.
type Source struct {
	Kind, Path string
	Line       int // for errors; 0 if the config does not set it
}

const noSource, moduleKind = "none", "fs-tree"

// SchemaSource reads KIND:PATH or "none". Anything else is a path with no kind.
func SchemaSource(written string) Source {
	kind, path, found := strings.Cut(strings.TrimSpace(written), ":")
	if !found && kind != noSource {
		return Source{Path: kind}
	}
	return Source{Kind: strings.ToLower(strings.TrimSpace(kind)), Path: path}
}

// ModuleSource reads DIR, fs-tree:DIR or "none".
func ModuleSource(written string) Source {
	if written == noSource {
		return Source{Kind: noSource}
	}
	return Source{Kind: moduleKind, Path: strings.TrimPrefix(written, moduleKind+":")}
}

func readDrift(table *node) (d Drift, err error) {
	if err := table.expect(aTable, `write [drift], and under it schema = "sql:db/migrations"`); err != nil {
		return d, err
	}
	for _, keys := range [][2]string{{"schema", "schema_source"}, {"modules", "module_source"}} {
		if second := table.byKey[keys[1]]; second != nil && table.byKey[keys[0]] != nil {
			return d, second.errorf("%q and %q set the same thing; keep one", keys[0], keys[1])
		}
	}
	err = table.readTable(fields{
		"schema":        into(&d.Schema, readSource(SchemaSource)),
		"schema_source": into(&d.Schema, readSource(SchemaSource)),
		"modules":       into(&d.Modules, readSource(ModuleSource)),
		"module_source": into(&d.Modules, readSource(ModuleSource)),
	})
	return d, err
}

// readSource reads a string, or a table with a kind and a path.
func readSource(parse func(string) Source) reader[Source] {
	return func(n *node) (s Source, err error) {
		if n.kind == aTable {
			err = n.readTable(fields{"kind": into(&s.Kind, readText), "path": into(&s.Path, readText)})
		} else {
			var written string
			written, err = readText(n)
			s = parse(written)
		}
		s.Line = n.line
		return s, err
	}
}
