package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/preflight/preflight/internal/replay"
)

// A Removal is the migration that took a name away.
type Removal struct {
	File string
	Line int // 0 if it is not known
	// NewName is what a renamed table or column is called at the end: a table's
	// identifier, or a column's bare name. It is "" if that is gone too.
	NewName string
}

// A name is a table or one of its columns. The zero name is nothing.
type name struct{ table, column string }

func (n name) String() string {
	if n.column == "" {
		return n.table
	}
	return n.table + "::" + n.column
}

func (n name) in(tables map[string][]string) bool {
	columns, found := tables[n.table]
	return found && (n.column == "" || slices.Contains(columns, n.column))
}

// lastRemovals goes through the scripts from the last, so that where a new name
// ends up is known before the rename that gave it.
func lastRemovals(events []replay.Removal, tables map[string][]string) map[string]Removal {
	removals := map[string]Removal{}
	ends := map[name]name{} // of the names that later scripts removed
	for len(events) > 0 {
		first := len(events) - 1
		for first > 0 && events[first-1].Script == events[first].Script {
			first--
		}
		script := events[first:]
		events = events[:first]
		moves := successors(script)
		for _, event := range script {
			old := name{event.Table, event.Column}
			if end, moved := ends[moves[old]]; moved {
				moves[old] = end
			}
			if _, later := removals[old.String()]; later || old.in(tables) {
				continue
			}
			removal := Removal{File: event.Script, Line: event.Line}
			if end := moves[old]; end.in(tables) && (old.column == "" || old.column != end.column) {
				removal.NewName = cmp.Or(end.column, end.table)
			}
			removals[old.String()] = removal
		}
		maps.Copy(ends, moves)
	}
	return removals
}

// successors says what each name that one script removed is called after it.
func successors(script []replay.Removal) map[name]name {
	next := map[name]name{}
	for _, event := range script {
		if event.Column == "" {
			next[name{table: event.Table}] = name{table: event.NewName}
		}
	}
	for _, event := range script {
		old, movedTo := name{event.Table, event.Column}, next[name{table: event.Table}].table
		switch {
		case event.Column == "":
		case event.NewName == "" && movedTo == "":
			next[old] = name{}
		default:
			next[old] = name{cmp.Or(movedTo, event.Table), cmp.Or(event.NewName, event.Column)}
		}
	}
	return next
}
