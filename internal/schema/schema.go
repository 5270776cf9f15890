// Package schema finds where a repository keeps its tables and modules, and
// reads them from any of its trees.
//
// To add a kind of source, write a reader in a file of its own, and give it a
// row in kinds.
package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/replay"
	"github.com/preflight/preflight/internal/spell"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/snapshot"
)

// ErrAbsent is wrapped by the error for a source that a tree does not have.
var ErrAbsent = errors.New("the source is absent")

// An absence is ErrAbsent in words of its own.
type absence string

func (a absence) Error() string { return string(a) }
func (absence) Unwrap() error   { return ErrAbsent }

const (
	kindSQL     = "sql"
	kindDrizzle = "drizzle-meta"
	kindJSON    = "schema-json"
	kindNone    = "none"
	kindModules = "fs-tree"
)

var kinds = map[string]func(t *tree.Tree, path string) (*history, error){
	kindSQL:     readSQL,
	kindDrizzle: readDrizzle,
	kindJSON:    readSchemaJSON,
}

// A Source is where tables come from. The zero Source is none.
type Source struct {
	Kind string
	Path string // from the root
}

// String returns the source as --schema takes it.
func (s Source) String() string { return s.Kind + ":" + s.Path }

// Sources are what a snapshot is built from.
type Sources struct {
	Schema     Source
	Modules    string // a directory from the root, or "" for none
	Discovered bool   // nobody named Schema
}

// A State is what the sources hold in one tree.
type State struct {
	Snapshot       *snapshot.Snapshot
	Tables         map[string][]string // nil without a schema source
	Views, Modules []string
	// Removals has the last removal of each name that is gone at the end, by
	// "table" or "table::column".
	Removals map[string]Removal
	// HasHistory is false for a source that shows only the present, such as a dump.
	HasHistory bool
	// Owns reports whether a file is part of the schema source.
	Owns    func(path string) bool
	Notices []string
}

// A history is what a reader makes of a source.
type history struct {
	tables   map[string][]string
	views    []string
	removals []replay.Removal
	files    []string // that the source consists of
	notices  []string
	hasSteps bool // it consists of migrations
}

// Build reads the sources in a tree.
func Build(t *tree.Tree, s Sources) (*State, error) {
	h := &history{}
	var err error
	if s.Schema != (Source{}) {
		if h, err = readSource(t, s.Schema); err != nil {
			return nil, err
		}
	}
	var modules []string
	if s.Modules != "" {
		if modules, err = readModules(t, s.Modules); err != nil {
			return nil, err
		}
	}
	if s.Discovered && isAside(s.Schema.Path) {
		h.notices = append(h.notices, s.Schema.Path+" looks like a test or an example, but no other schema was found; name another with --schema KIND:PATH")
	}
	slices.Sort(h.files)
	owns := func(path string) bool {
		_, found := slices.BinarySearch(h.files, path)
		return found
	}
	return &State{
		Snapshot: snapshot.New(h.tables, modules), Tables: h.tables, Views: h.views, Modules: modules,
		Removals: lastRemovals(h.removals, h.tables), HasHistory: h.hasSteps || len(h.removals) > 0,
		Owns: owns, Notices: h.notices,
	}, nil
}

func readSource(t *tree.Tree, s Source) (*history, error) {
	if err := checkKind(s.Kind, schemaKinds()); err != nil {
		return nil, err
	}
	if err := checkPresent(t, s.Path); err != nil {
		return nil, err
	}
	h, err := kinds[s.Kind](t, s.Path)
	if err == nil && len(h.tables) == 0 {
		h.tables = map[string][]string{}
		h.notices = append(h.notices, s.Path+" holds no tables")
	}
	return h, err
}

func schemaKinds() []string { return slices.Sorted(maps.Keys(kinds)) }

func checkKind(kind string, known []string) error {
	if slices.Contains(known, kind) {
		return nil
	}
	if meant, ok := spell.Suggest(kind, known); ok {
		return fmt.Errorf("%q is not a kind of source; did you mean %q?", kind, meant)
	}
	return fmt.Errorf("%q is not a kind of source; use %s or %s", kind, strings.Join(known, ", "), kindNone)
}
