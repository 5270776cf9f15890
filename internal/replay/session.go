package replay

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// A session is what a connection remembers.
//
// SET LOCAL and ON COMMIT DROP hold until a COMMIT even with no BEGIN, because most
// migration tools open a transaction themselves. For the same reason, one that is
// still open at the end is kept.
type session struct {
	path, lastingPath []string // now, and once the transaction ends
	marks             []mark   // the open transaction, then its savepoints
	temporary         []*object
	untilCommit       []*object
}

type mark struct {
	savepoint string
	changes   int
}

// connect ends the session and starts another.
func (db *database) connect() {
	db.discard(pg.DiscardMode_DISCARD_TEMP)
	db.session = session{path: db.defaultPath, lastingPath: db.defaultPath}
}

func (db *database) discard(what pg.DiscardMode) {
	if what == pg.DiscardMode_DISCARD_ALL {
		db.setPath(db.defaultPath, false)
	}
	if what == pg.DiscardMode_DISCARD_ALL || what == pg.DiscardMode_DISCARD_TEMP {
		db.dropAll(db.temporary, true)
	}
}

func (db *database) transact(stmt *pg.TransactionStmt) {
	if db.nesting > 0 {
		return // a body may only commit, or roll back, which its caller looks out for
	}
	savepoint := 0
	for i, m := range db.marks {
		if m.savepoint == stmt.GetSavepointName() {
			savepoint = i
		}
	}
	switch stmt.GetKind() {
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN, pg.TransactionStmtKind_TRANS_STMT_START:
		db.begin()
	case pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		db.begin()
		db.marks = append(db.marks, mark{stmt.GetSavepointName(), len(db.undo)})
	case pg.TransactionStmtKind_TRANS_STMT_RELEASE:
		if savepoint > 0 {
			db.marks = db.marks[:savepoint]
		}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		if savepoint > 0 {
			db.rollBack(db.marks[savepoint].changes)
			db.marks = db.marks[:savepoint+1]
		}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		if len(db.marks) > 0 {
			db.rollBack(db.marks[0].changes)
		}
		db.endTransaction(stmt.GetChain())
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		db.endTransaction(stmt.GetChain())
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_PREPARED:
		db.unresolved("what ROLLBACK PREPARED undoes is not followed")
	}
}

func (db *database) begin() {
	if len(db.marks) == 0 {
		db.marks = []mark{{changes: len(db.undo)}}
	}
}

func (db *database) endTransaction(chain bool) {
	db.dropAll(db.untilCommit, true)
	db.path, db.marks, db.untilCommit, db.undo = db.lastingPath, nil, nil, nil
	if chain {
		db.begin()
	}
}

func (db *database) setPath(path []string, local bool) {
	set(&db.catalog, &db.path, path)
	if !local {
		set(&db.catalog, &db.lastingPath, path)
	}
}

// pathIn returns the search path that stmt sets, if it sets one.
func (db *database) pathIn(stmt *pg.VariableSetStmt, initial []string) ([]string, bool) {
	switch {
	case stmt.GetKind() == pg.VariableSetKind_VAR_RESET_ALL:
		return initial, true
	case !isSearchPath(stmt.GetName()):
		return nil, false
	case stmt.GetKind() == pg.VariableSetKind_VAR_SET_CURRENT:
		return db.path, true
	case stmt.GetKind() != pg.VariableSetKind_VAR_SET_VALUE:
		return initial, true
	}
	var path []string
	for _, arg := range stmt.GetArgs() {
		path = append(path, truncateName(arg.GetAConst().GetSval().GetSval()))
	}
	return path, true
}

func (db *database) setVariable(stmt *pg.VariableSetStmt) {
	if path, ok := db.pathIn(stmt, db.defaultPath); ok {
		db.setPath(path, stmt.GetIsLocal())
	}
}

func (db *database) setDefault(stmt *pg.VariableSetStmt) {
	if path, ok := db.pathIn(stmt, []string{"public"}); ok {
		set(&db.catalog, &db.defaultPath, path)
	}
}

// setConfig is the function set_config.
func (db *database) setConfig(args []value) {
	if len(args) != 3 || !isSearchPath(args[0].text) {
		return
	}
	path := db.defaultPath
	if !args[1].null {
		path = nil
		for _, t := range tokenize(args[1].text) {
			if t.isName() {
				path = append(path, t.text)
			}
		}
	}
	db.setPath(path, args[2].isTrue())
}

// searched lists the schemas in which to look for n.
func (db *database) searched(n name) []string {
	switch {
	case n.schema != "":
		return []string{n.schema}
	case len(db.temporary) == 0 || slices.Contains(db.path, tempSchema):
		return db.path
	}
	return append([]string{tempSchema}, db.path...)
}

// find returns the relation or type, or nil.
func (db *database) find(n name) *object {
	for _, schema := range db.searched(n) {
		if o := db.named[name{schema, n.base}]; o != nil {
			return o
		}
	}
	return nil
}

// findRelation looks past types, as PostgreSQL does.
func (db *database) findRelation(n name) *object {
	for _, schema := range db.searched(n) {
		if o := db.named[name{schema, n.base}]; o != nil && o.kind != scalarKind {
			return o
		}
	}
	return nil
}

// target returns the table that a statement changes, or nil.
func (db *database) target(n name, missingOK bool) *object {
	if !db.known(n.schema, n.base) {
		return nil
	}
	o := db.findRelation(n)
	if o == nil && db.known(db.searched(n)...) && !missingOK {
		db.refusals++
		if db.guards == 0 {
			db.unresolved("this changes %s, which no earlier statement created", n)
		}
	}
	return o
}

// place completes the name of a new object.
func (db *database) place(n name) name {
	if n.schema != "" {
		return n
	}
	for _, schema := range db.path {
		if db.schemas[schema] || schema == tempSchema || hasHole(schema) {
			return name{schema, n.base}
		}
	}
	for _, schema := range db.path { // then one was made outside these scripts
		if schema != "" && schema != "$user" {
			return name{schema, n.base}
		}
	}
	return name{"public", n.base}
}

// add creates o, unless its name is taken or unknown.
func (db *database) add(o *object, existingOK bool) bool {
	o.name = db.place(o.name)
	if o.kind == tableKind && o.schema != tempSchema && !db.known(o.schema, o.base) || hasHole(o.String()) {
		return false
	}
	if o.kind != routineKind && db.named[o.name] != nil {
		db.refuse(existingOK)
		return false
	}
	db.create(o)
	if o.schema == tempSchema {
		db.temporary = append(db.temporary, o)
	}
	return true
}

// refuse notes a statement that fails, unless it says IF EXISTS or the like.
func (db *database) refuse(allowed bool) {
	if !allowed {
		db.refusals++
	}
}
