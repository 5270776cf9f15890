package replay

import (
	"maps"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// A frame is one run of a PL/pgSQL body.
//
// A condition that literals do not settle is a guard. Guards are ignored: all that
// they guard is run, which suits the usual IF NOT EXISTS since each change is idempotent.
type frame struct {
	db          *database
	vars        variables
	firstLine   int // of the body in the script, or 0 to leave the line as it is
	editsBefore int
}

type jumpKind uint8

const (
	noJump jumpKind = iota
	exited
	continued
	returned
	raised
)

// A jump is how a step ended.
type jump struct {
	kind  jumpKind
	label string
}

type step interface{ run(*frame) jump }

type located struct {
	line int // in the body, from 0
	step
}

func (f *frame) runAll(steps []located) jump {
	for _, s := range steps {
		if f.firstLine > 0 {
			f.db.line = f.firstLine + s.line
		}
		if !f.db.spend() {
			return jump{kind: returned}
		}
		if j := s.run(f); j.kind != noJump {
			return j
		}
	}
	return jump{}
}

// guarded runs steps that may not really run. It forgets the variables that they
// set, and reports whether there were any.
func (f *frame) guarded(steps []located) (forgot bool) {
	before := maps.Clone(f.vars)
	f.db.guards++
	if j := f.runAll(steps); j.kind == noJump || j.kind == raised { // else what follows is guarded too
		f.db.guards--
	}
	maps.DeleteFunc(f.vars, func(name string, v value) bool { return !v.equal(before.get(name)) })
	for name, v := range before {
		forgot = forgot || !v.equal(f.vars.get(name))
	}
	return forgot
}

// A query is SQL whose result a body uses. It is parsed when first needed.
type query struct {
	sql       string
	opaque    bool // its result is plainly unknown
	statement *statement
}

// rows runs the functions that q calls, and evaluates it if wanted.
func (f *frame) rows(q *query, wanted bool) table {
	if q.statement == nil {
		q.statement = &statement{}
		if ts := tokenize(q.sql); len(ts) > 0 {
			q.statement = newStatement(q.sql, ts, 1)
		}
	}
	st := q.statement
	var tree *pg.SelectStmt
	if st.role == data && wanted && !q.opaque && (st.trees != nil || st.read(true) == nil) && len(st.trees) == 1 {
		tree = st.trees[0].GetStmt().GetSelectStmt()
	}
	result := evalQuery(tree, f.vars)
	f.db.runInner(st, f.vars)
	return result
}

// value is null if there is no expression.
func (f *frame) value(q *query) value {
	if q == nil {
		return null
	}
	if t := f.rows(q, true); t.sure && len(t.rows) == 1 && len(t.rows[0]) == 1 {
		return t.rows[0][0]
	}
	return unknown
}

// assign puts a row into variables, or into the fields of one.
func (f *frame) assign(targets []string, t table, row []value) {
	for i, target := range targets {
		f.vars.forget(target)
		if i < len(row) {
			f.vars[target] = row[i]
		}
	}
	for i, v := range row {
		if len(targets) == 1 {
			f.vars[targets[0]+"."+t.name(i)] = v
		}
	}
}

type assignment struct {
	targets []string
	from    *query // nil for a declaration with no value
}

func (a *assignment) run(f *frame) jump {
	t := table{rows: [][]value{{null}}, sure: true}
	if a.from != nil {
		t = f.rows(a.from, len(a.targets) > 0)
	}
	var row []value
	if t.sure && len(t.rows) == 1 {
		row = t.rows[0]
	}
	f.assign(a.targets, t, row)
	return jump{}
}

type staticSQL []*statement

func (s staticSQL) run(f *frame) jump {
	for _, st := range s {
		f.db.runInner(st, f.vars)
	}
	return jump{}
}

type dynamicSQL struct {
	text    *query
	targets []string
}

func (d *dynamicSQL) run(f *frame) jump {
	f.db.execute(f.value(d.text))
	f.assign(d.targets, table{}, nil)
	return jump{}
}

type rollback struct{}

func (rollback) run(f *frame) jump {
	if f.db.edits > f.editsBefore {
		f.db.unresolved("this ROLLBACK may undo changes to tables, which is not followed inside a body")
	}
	return jump{}
}

// A leave is EXIT, CONTINUE, RETURN or RAISE.
type leave struct {
	jump
	condition, result *query
}

func (l *leave) run(f *frame) jump {
	if l.result != nil {
		f.rows(l.result, false)
	}
	if l.condition == nil {
		return l.jump
	}
	switch v := f.value(l.condition); {
	case v.isTrue():
		return l.jump
	case !v.fails():
		f.db.guards++
	}
	return jump{}
}

// A choice is IF or CASE.
type choice struct{ branches []branch }

type branch struct {
	condition *query // nil for ELSE
	steps     []located
}

func (c *choice) run(f *frame) jump {
	sure := true
	for _, b := range c.branches {
		v := boolValue(true)
		if b.condition != nil {
			v = f.value(b.condition)
		}
		switch {
		case v.fails():
			continue
		case v.isTrue() && sure:
			return f.runAll(b.steps)
		}
		sure = false
		if f.guarded(b.steps); v.isTrue() {
			break
		}
	}
	return jump{}
}

type block struct {
	label        string
	declarations []*assignment
	steps        []located
	handlers     [][]located
}

func (b *block) run(f *frame) jump {
	db := f.db
	for _, d := range b.declarations {
		name := d.targets[0]
		defer func(outer value) { f.vars[name] = outer }(f.vars.get(name))
		d.run(f)
	}
	mark, refusals := len(db.undo), db.refusals
	protected := min(len(b.handlers), 1)
	db.guards += protected
	j := f.runAll(b.steps)
	db.guards -= protected
	if j.kind == exited && j.label != "" && j.label == b.label {
		j = jump{}
	}
	if protected == 0 {
		return j
	}
	if j.kind == raised {
		db.rollBack(mark)
		j = jump{}
		db.refusals++
	}
	for _, handler := range b.handlers {
		f.handle(handler, db.refusals > refusals)
	}
	db.refusals = refusals
	return j
}

// handle runs an exception handler if its block failed. If not, it may yet fail
// for its data, so a handler that changes tables is reported.
func (f *frame) handle(handler []located, failed bool) {
	db := f.db
	mark, edits := len(db.undo), db.edits
	if f.guarded(handler); failed {
		return
	}
	db.rollBack(mark)
	if db.edits > edits {
		db.unresolved("this exception handler changes tables or columns, and is taken not to run")
	}
}
