// Package replay works out which tables and columns PostgreSQL holds after a
// series of scripts, with no database.
//
// The scripts are taken to have worked. A statement that PostgreSQL would refuse
// because its effect is already there, or its object is not, changes nothing.
package replay

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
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

// Removal is a name that existed before a script, and that the script took away.
// The same script or a later one may have given it to something else.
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
	if !hasParser {
		return nil, ErrNoParser
	}
	type parsed struct {
		statements []*statement
		err        error
	}
	results := make([]chan parsed, len(scripts))
	for i := range results {
		results[i] = make(chan parsed, 1)
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	defer workers.Wait()
	defer taken.Store(int64(len(scripts))) // after an error, parse no more
	for range min(runtime.GOMAXPROCS(0), len(scripts)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(scripts); i = int(taken.Add(1)) - 1 {
				statements, err := parseScript(scripts[i])
				results[i] <- parsed{statements, err}
			}
		})
	}

	db := newDatabase()
	for i, script := range scripts {
		p := <-results[i]
		if p.err != nil {
			return nil, p.err
		}
		db.runScript(script.Name, p.statements)
	}
	return db.finish(), nil
}
