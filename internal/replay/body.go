package replay

import (
	"cmp"
	"regexp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// Limits on the work for one top-level statement.
const (
	maxNesting = 32
	maxSteps   = 200000
)

// A body is the code of a routine or DO block. It is read only when it is called,
// and parsed only if it could change something.
type body struct {
	language string
	source   string
	atomic   *pg.Node // in place of source, for BEGIN ATOMIC and RETURN
	line     int      // where a DO block's source starts

	tokens  tokens
	read    bool
	changes bool // it has DDL or dynamic SQL of its own
	calls   []string
	program *block
}

var ddlInForeignCode = regexp.MustCompile(`(?i)\b(create|alter|drop)\s`)

// skimmed fills in what can be told without parsing.
func (b *body) skimmed() *body {
	if b.read || b.atomic != nil {
		return b
	}
	b.read = true
	if b.language != "sql" && b.language != "plpgsql" {
		b.changes = ddlInForeignCode.MatchString(b.source)
		return b
	}
	b.tokens = tokenize(b.source)
	b.calls = calledNames(b.tokens)
	b.changes = b.tokens.has("create", "alter", "drop", "execute", "call", "search_path", "schema") ||
		b.language == "sql" && intoIndex(b.tokens) < len(b.tokens)
	return b
}

func (db *database) runDo(st *statement, stmt *pg.DoStmt) {
	code := option(stmt.GetArgs(), "as")
	db.runBody(&body{
		language: cmp.Or(option(stmt.GetArgs(), "language").GetArg().GetString_().GetSval(), "plpgsql"),
		source:   code.GetArg().GetString_().GetSval(),
		line:     st.lineAt(int(code.GetLocation())),
	}, variables{})
}

// nested runs code that a statement holds or calls.
func (db *database) nested(run func()) {
	if db.nesting == maxNesting {
		db.unresolved("calls nest more than %d deep here, and the rest are not followed", maxNesting)
		db.steps = maxSteps + 1
		return
	}
	guards := db.guards
	db.nesting++
	run()
	db.nesting--
	db.guards = guards
}

// spend counts a step, and reports whether it may be taken.
func (db *database) spend() bool {
	if db.steps++; db.steps == maxSteps+1 {
		db.unresolved("this takes more than %d steps, and the rest are not followed", maxSteps)
	}
	return db.steps <= maxSteps
}

func (db *database) runBody(b *body, vars variables) {
	if !b.skimmed().changes && !db.anyMatters(b.calls) || !db.spend() {
		return
	}
	db.nested(func() {
		switch {
		case b.atomic != nil:
			db.runCalls(b.atomic, vars)
		case b.language == "sql":
			db.runSQL(b.source, vars)
		case b.language == "plpgsql":
			db.runPLpgSQL(b, vars)
		default:
			db.unresolved("code in %s may change tables or columns", b.language)
		}
	})
}

func (db *database) runPLpgSQL(b *body, vars variables) {
	if b.program == nil {
		program, err := parsePLpgSQL(b.source, b.tokens)
		if err != nil {
			db.unresolved("this code may change tables or columns, and cannot be read: %v", err)
			return
		}
		b.program = program
	}
	f := &frame{db: db, vars: vars, editsBefore: db.edits}
	if db.nesting == 1 { // else the line to name is that of the call
		f.firstLine = b.line
	}
	b.program.run(f)
}

// runSQL runs statements that are held in a string.
func (db *database) runSQL(sql string, vars variables) {
	for _, st := range splitSQL(sql, 1) {
		db.runInner(st, vars)
	}
}

// runInner runs a statement of a body, and parses it only if it must.
func (db *database) runInner(st *statement, vars variables) {
	if st.role == definition && st.trees == nil && st.problem == "" {
		if f := st.parse(); f != nil {
			st.problem = "this may change tables or columns, and does not parse: " + f.brief()
		}
	}
	db.run(st, vars)
}

// execute runs SQL that was put together.
func (db *database) execute(sql value) {
	if sql.null {
		sql = unknown // it must have been set in a way that was not followed
	}
	if db.spend() {
		db.nested(func() { db.runSQL(strings.TrimSpace(sql.text), nil) })
	}
}

// executeResults is psql's \gexec.
func (db *database) executeResults(query *pg.SelectStmt) {
	for _, row := range evalQuery(query, nil).rows {
		for _, sql := range row {
			db.execute(sql)
		}
	}
}
