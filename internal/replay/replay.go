// Package replay works out which tables and columns PostgreSQL holds after a
// series of scripts, with no database.
//
// The scripts are taken to have worked. A statement that PostgreSQL would refuse
// because its effect is already there, or its object is not, changes nothing.
package replay

import (
	"errors"
	"fmt"
)

// ErrNoParser is what [Run] returns in a build without cgo.
var ErrNoParser = errors.New("this build cannot read SQL, because PostgreSQL's parser is C code and cgo was off; " +
	"build with CGO_ENABLED=1 and a C compiler, or use a schema-json source")

// Script is one migration or dump, as psql would be given it.
type Script struct {
	Name string
	SQL  string // UTF-8 with LF line ends
}

// Result is the state after the last script, and how it came about.
type Result struct {
	Tables     map[string][]string // base tables: "public.t" to its sorted columns
	Views      []string            // views and materialized views, qualified and sorted
	Removals   []Removal           // in the order that they happened
	Unresolved []Unresolved        // in the order that they were met
}

// Removal is a name that existed before a script and not after it. A later
// script may have brought it back.
type Removal struct {
	Table  string // qualified, as it was before the script
	Column string // "" for the table itself
	Script string
	Line   int
	// NewName is "public.cars" for a renamed or moved table, and the bare name for
	// a renamed column. It is "" for a drop, and for columns that go with their table.
	NewName string
}

// Unresolved is a statement that may change tables or columns in a way that
// cannot be told from its text.
type Unresolved struct {
	Name   string
	Line   int
	Reason string
}

// SyntaxError is SQL that does not parse. Column counts characters from 1.
type SyntaxError struct {
	Name         string
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Name, e.Line, e.Column, e.Message)
}

// Run applies the scripts in order to an empty database, each in a new session.
// The error is [ErrNoParser], or a [*SyntaxError] for the first script that has one.
func Run(scripts []Script) (*Result, error) {
	return run(scripts)
}
