package schema

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/replay"
	"github.com/preflight/preflight/internal/tree"
)

const (
	journalFile    = "meta/_journal.json"
	snapshotSuffix = "_snapshot.json"
	journalShape   = `{"entries": [{"idx": 0, "tag": "0000_name"}]}, as drizzle-kit writes it`
	snapshotShape  = `{"tables": {"public.orders": {"columns": {"id": {}}}}}, as drizzle-kit writes it`
)

type journal struct {
	Dialect string `json:"dialect"`
	Entries []struct {
		Idx *uint  `json:"idx"`
		Tag string `json:"tag"`
	} `json:"entries"`
}

func hasJournal(t *tree.Tree, dir string) bool {
	return t.Kind(path.Join(dir, journalFile)) != tree.Missing
}

func readJournal(t *tree.Tree, dir string) (journal, error) {
	file := path.Join(dir, journalFile)
	j, err := readJSON[journal](t, file, journalShape)
	if err == nil && len(j.Entries) == 0 {
		err = fmt.Errorf("%s has no entries; it should hold %s", file, journalShape)
	}
	return j, err
}

// A drizzleStep is a migration, and the snapshot of the schema after it.
type drizzleStep struct{ migration, snapshot string }

// drizzleSteps follows the journal, or with none the snapshots' numbers.
func drizzleSteps(t *tree.Tree, dir string) (steps []drizzleStep, err error) {
	meta := path.Join(dir, "meta")
	if !hasJournal(t, dir) {
		for _, file := range filesUnder(t, meta) {
			if path.Dir(file) == meta && isDrizzleSnapshot(file) {
				steps = append(steps, drizzleStep{file, file})
			}
		}
		if len(steps) == 0 {
			return nil, fmt.Errorf("%s has no meta/NNNN%s; name the directory that drizzle-kit writes to, which holds meta", dir, snapshotSuffix)
		}
		slices.SortStableFunc(steps, func(a, b drizzleStep) int {
			return compareVersions(versionOf(path.Base(a.snapshot)), versionOf(path.Base(b.snapshot)))
		})
		return steps, nil
	}
	j, err := readJournal(t, dir)
	if err != nil {
		return nil, err
	}
	for i, entry := range j.Entries {
		if entry.Idx == nil {
			return nil, fmt.Errorf(`%s: entry %d has no "idx"; the file should hold %s`, path.Join(dir, journalFile), i+1, journalShape)
		}
		file := path.Join(meta, fmt.Sprintf("%04d%s", *entry.Idx, snapshotSuffix))
		// drizzle-kit can be told to number its files by the time.
		prefix, _, _ := strings.Cut(entry.Tag, "_")
		if timed := path.Join(meta, prefix+snapshotSuffix); t.Kind(file) == tree.Missing && t.Kind(timed) == tree.File {
			file = timed
		}
		steps = append(steps, drizzleStep{path.Join(dir, entry.Tag+".sql"), file})
	}
	return steps, nil
}

func isDrizzleSnapshot(file string) bool {
	number, found := strings.CutSuffix(path.Base(file), snapshotSuffix)
	return found && number != "" && strings.Trim(number, digits) == "" && path.Base(path.Dir(file)) == "meta"
}

func readDrizzle(t *tree.Tree, dir string) (*history, error) {
	steps, err := drizzleSteps(t, dir)
	if err != nil {
		return nil, err
	}
	h := &history{files: slices.Clone(filesUnder(t, path.Join(dir, "meta"))), hasSteps: true}
	for i, step := range steps {
		h.files = append(h.files, step.migration)
		isLast := i == len(steps)-1
		if !isLast && t.Kind(step.snapshot) == tree.Missing {
			continue // a migration written by hand; the next snapshot shows what it did
		}
		s, err := readDrizzleSnapshot(t, step.snapshot)
		if err != nil && isLast {
			return nil, err
		}
		if err != nil {
			h.notices = append(h.notices, fmt.Sprintf("%v; what it dropped is put down to the next migration", err))
			continue
		}
		h.removals = append(h.removals, s.removedFrom(h.tables, step.migration)...)
		h.tables, h.views = s.columns(), slices.Sorted(maps.Keys(s.Views))
	}
	return h, nil
}

type drizzleSnapshot struct {
	Tables map[string]struct {
		Columns map[string]unread `json:"columns"`
	} `json:"tables"`
	Views map[string]unread `json:"views"`
	// Renames go from "schema"."table"."column" to the same, with the quotes.
	Renames struct {
		Tables  map[string]string `json:"tables"`
		Columns map[string]string `json:"columns"`
	} `json:"_meta"`
}

// unread is a JSON value of any type, of which only the key matters.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

func readDrizzleSnapshot(t *tree.Tree, file string) (drizzleSnapshot, error) {
	s, err := readJSON[drizzleSnapshot](t, file, snapshotShape)
	if err != nil {
		return s, err
	}
	if s.Tables == nil {
		return s, fmt.Errorf(`%s has no "tables" object; it should hold %s`, file, snapshotShape)
	}
	for _, id := range slices.Sorted(maps.Keys(s.Tables)) {
		if s.Tables[id].Columns == nil {
			return s, fmt.Errorf(`%s: table %q has no "columns" object; the file should hold %s`, file, id, snapshotShape)
		}
	}
	return s, nil
}

func (s drizzleSnapshot) columns() map[string][]string {
	tables := make(map[string][]string, len(s.Tables))
	for id, table := range s.Tables {
		tables[id] = slices.AppendSeq([]string{}, maps.Keys(table.Columns))
		slices.Sort(tables[id])
	}
	return tables
}

// removedFrom returns what the tables before this snapshot had, and it has not.
func (s drizzleSnapshot) removedFrom(before map[string][]string, migration string) (removals []replay.Removal) {
	renames := s.renames()
	for _, id := range slices.Sorted(maps.Keys(before)) {
		table, kept := s.Tables[id]
		newID := renames[name{table: id}].table
		if !kept {
			removals = append(removals, replay.Removal{Table: id, Script: migration, NewName: newID})
		}
		for _, column := range before[id] {
			if _, kept := table.Columns[column]; !kept {
				// A column's rename is written under its table's new name.
				renamed := cmp.Or(renames[name{newID, column}], renames[name{id, column}])
				removals = append(removals, replay.Removal{Table: id, Column: column, Script: migration, NewName: renamed.column})
			}
		}
	}
	return removals
}

// renames spells tables as their keys do, which have no schema in older
// snapshots and other dialects.
func (s drizzleSnapshot) renames() map[name]name {
	key := func(quoted string) string { return strings.ReplaceAll(quoted, `"`, "") }
	spell := func(old, renamed name) (name, name) {
		if _, found := s.Tables[renamed.table]; !found {
			old.table, renamed.table = strings.TrimPrefix(old.table, "public."), strings.TrimPrefix(renamed.table, "public.")
		}
		return old, renamed
	}
	column := func(quoted string) name {
		dot := max(0, strings.LastIndex(quoted, `"."`))
		return name{key(quoted[:dot]), strings.TrimPrefix(key(quoted[dot:]), ".")}
	}
	renames := map[name]name{}
	for _, from := range slices.Sorted(maps.Keys(s.Renames.Tables)) {
		old, renamed := spell(name{table: key(from)}, name{table: key(s.Renames.Tables[from])})
		renames[old] = renamed
	}
	for _, from := range slices.Sorted(maps.Keys(s.Renames.Columns)) {
		old, renamed := spell(column(from), column(s.Renames.Columns[from]))
		renames[old] = renamed
	}
	return renames
}
