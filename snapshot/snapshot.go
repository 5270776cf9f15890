// Package snapshot records which tables, columns and modules a project has, and
// tells which are gone between two such records. The format is Agentic Foundry's.
package snapshot

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// version is the schema_version that this package reads and writes.
const version = 1

// A Snapshot is a project's tables and modules at one moment.
type Snapshot struct {
	SchemaVersion       int               `json:"schema_version"`       // of the format
	SchemaGrounded      bool              `json:"schema_grounded"`      // tables were looked for
	ModuleGrounded      bool              `json:"module_grounded"`      // modules were looked for
	GroundingConfigured bool              `json:"grounding_configured"` // either was
	Entities            map[string]Entity `json:"entities"`             // tables, by identifier
	Modules             []string          `json:"modules"`
	Signature           string            `json:"signature"`
}

// An Entity is a table.
type Entity struct {
	Columns    []string `json:"columns"`
	Identifier string   `json:"identifier"`
}

// New returns a signed snapshot of tables, each with its columns, and of modules.
// A nil argument means that they were not looked for, and an empty one that there
// are none. Lists are copied, sorted and rid of repeats.
func New(tables map[string][]string, modules []string) *Snapshot {
	s := &Snapshot{
		SchemaVersion:       version,
		SchemaGrounded:      tables != nil,
		ModuleGrounded:      modules != nil,
		GroundingConfigured: tables != nil || modules != nil,
		Entities:            make(map[string]Entity, len(tables)),
		Modules:             sortedNames(modules),
	}
	for table, columns := range tables {
		id := asUnicode(table)
		s.Entities[id] = Entity{Identifier: id, Columns: sortedNames(slices.Concat(s.Entities[id].Columns, columns))}
	}
	s.Signature = s.sign()
	return s
}

func sortedNames(names []string) []string {
	sorted := make([]string, len(names))
	for i, name := range names {
		sorted[i] = asUnicode(name)
	}
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// asUnicode replaces the bytes that JSON cannot hold, so that a snapshot reads
// back as it was made.
func asUnicode(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return string([]rune(name))
}

// SignatureMatches reports whether Signature is that of the other fields.
func (s *Snapshot) SignatureMatches() bool { return s.Signature == s.sign() }

// Dropped returns, sorted, what base has and head lacks: a table, a column as
// "table::column" (those of a dropped table too), or a module. Tables count only
// if both snapshots looked for them, and so do modules.
func Dropped(base, head *Snapshot) []string {
	if !base.GroundingConfigured || !head.GroundingConfigured {
		return nil
	}
	gone := map[string]bool{}
	if base.SchemaGrounded && head.SchemaGrounded {
		for table, before := range base.Entities {
			after, kept := head.Entities[table]
			if !kept {
				gone[table] = true
			}
			for _, column := range without(before.Columns, after.Columns) {
				gone[table+"::"+column] = true
			}
		}
	}
	if base.ModuleGrounded && head.ModuleGrounded {
		for _, module := range without(base.Modules, head.Modules) {
			gone[module] = true
		}
	}
	return slices.Sorted(maps.Keys(gone))
}

func without(names, kept []string) []string {
	kept = slices.Sorted(slices.Values(kept))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(kept, name)
		return found
	})
}
