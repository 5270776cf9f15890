package replay

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// The parser's C code recurses with no check on its stack, so depth is bounded
// before it runs. Building a tree takes far more stack than checking syntax.
const (
	maxTreeDepth  = 3000
	maxCheckDepth = 30000
)

// A role says how much of a statement must be understood.
type role uint8

const (
	inert      role = iota // cannot change tables or columns
	data                   // can only by calling a function
	definition             // can
	generator              // a query whose results psql runs
	reconnect              // psql starts a new session
)

type statement struct {
	sql    string
	slim   string // the same change in fewer words, or ""
	before string // the script up to here, for an error's column
	line   int
	role   role
	calls  []string // names that are followed by a bracket
	depth  int      // no less than that of its tree, within a small factor

	problem string // why it cannot be followed, if so
	trees   []*pg.RawStmt
}

// A fault is why a statement does not parse.
type fault struct {
	message   string
	character int // where, counted from 0
}

// brief keeps the message to a line, though it may quote the rest of the script.
func (f *fault) brief() string {
	line, _, cut := strings.Cut(strings.ReplaceAll(f.message, hole, "…"), "\n")
	if runes := []rune(line); len(runes) > 160 {
		line, cut = string(runes[:160]), true
	}
	if cut {
		line += "…"
	}
	return line
}

func newStatement(sql string, ts tokens, line int) *statement {
	st := &statement{sql: sql, line: line, role: roleOf(ts), depth: depthOf(ts)}
	if st.role != inert {
		st.calls, st.slim = calledNames(ts), slimmed(sql, ts)
	}
	return st
}

func (st *statement) lineAt(offset int) int {
	return st.line + strings.Count(st.sql[:min(max(offset, 0), len(st.sql))], "\n")
}

// parse builds the tree of a statement that needs one, and checks the syntax of
// any other. A statement with holes is not at fault for failing.
func (st *statement) parse() *fault {
	if st.sql == "" {
		return nil
	}
	f := st.read(st.role >= definition)
	if f == nil || !hasHole(st.sql) {
		return f
	}
	// A hole after AS is a query, and the new relation's name is still worth having.
	start, found := strings.CutSuffix(strings.TrimRight(st.sql, "; \t\n"), hole)
	if ts := tokenize(start); found && ts.at(len(ts)-1).is("as") {
		if guess := (statement{sql: start + "TABLE " + hole, depth: st.depth}); guess.read(true) == nil {
			st.trees = guess.trees
			return nil
		}
	}
	if st.role >= definition {
		st.problem = dynamicReason
	}
	return nil
}

func (st *statement) read(wantTree bool) (f *fault) {
	limit := maxCheckDepth
	if wantTree {
		limit = maxTreeDepth
	}
	if st.depth > limit {
		return &fault{message: fmt.Sprintf("this statement nests more than %d deep; split it up", limit)}
	}
	if i := strings.IndexByte(st.sql, 0); i >= 0 { // C would take it for the end
		return &fault{"a NUL byte is not SQL; save the file as UTF-8 text", utf8.RuneCountInString(st.sql[:i])}
	}
	if st.slim != "" {
		if _, f = parseSQL(st.sql, false); f != nil {
			return f
		}
		if st.trees, f = parseSQL(st.slim, wantTree); f == nil {
			return nil
		}
	}
	st.trees, f = parseSQL(st.sql, wantTree)
	return f
}

func calledNames(ts tokens) []string {
	var names []string
	for i, t := range ts {
		if t.isName() && ts.at(i+1).is("(") {
			names = append(names, t.text)
		}
	}
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}

// depthOf bounds a tree's depth from above. Brackets are not the only nesting:
// each operator of 1+1+1 and each UNION adds a level.
func depthOf(ts tokens) int {
	type level struct {
		chained int // set operations and joins, which reach across commas
		run     int // tokens in the current list item
		inner   int // the deepest bracket in that item
		deepest int // of the items before
	}
	depth := func(l level) int { return l.chained + max(l.deepest, l.run+l.inner) }
	var outer []level
	var l level
	closeLevel := func() {
		inner := depth(l) + 2
		l, outer = outer[len(outer)-1], outer[:len(outer)-1]
		l.inner = max(l.inner, inner)
	}
	for i, t := range ts {
		if t.kind != word && t.kind != symbol || t.kind == word && ts.at(i-1).is(".", "as") {
			continue
		}
		switch t.text {
		case "(", "[", "case":
			outer, l = append(outer, l), level{}
		case ")", "]", "end":
			if len(outer) > 0 {
				closeLevel()
			}
		case ",", ";", "and", "or", "when":
			l = level{chained: l.chained, deepest: max(l.deepest, l.run+l.inner)}
		case "union", "intersect", "except", "join", "between":
			l.chained++
		default:
			l.run++
		}
	}
	for len(outer) > 0 {
		closeLevel()
	}
	return depth(l)
}

func roleOf(ts tokens) role {
	var matters bool
	switch verb := ts[0]; {
	case verb.is("select", "with", "(", "values", "insert", "update", "delete", "merge"):
		if intoIndex(ts) == len(ts) {
			return data
		}
		matters = true
	case verb.is("create", "alter", "drop"):
		matters = changeMatters(verb, ts[1:].skip("or", "replace", "global", "local", "temp", "temporary",
			"unlogged", "materialized", "recursive", "foreign"))
	case verb.is("set", "reset"):
		setting := ts[1:].skip("local", "session").at(0)
		matters = setting.is("schema", "all") || isSearchPath(setting.text) || hasHole(setting.text)
	default:
		matters = hasHole(verb.text) || verb.is("do", "call", "explain", "discard",
			"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release")
	}
	if matters {
		return definition
	}
	return inert
}

func isSearchPath(setting string) bool { return strings.EqualFold(setting, "search_path") }

// intoIndex finds an INTO that names where a query's rows go, or else the end.
func intoIndex(ts tokens) int {
	for i, t := range ts {
		if t.is("into") && !ts.at(i-1).is("insert", "merge", ".", "as") {
			return i
		}
	}
	return len(ts)
}

// changeMatters judges CREATE, ALTER or DROP by the tokens from the object's kind on.
func changeMatters(verb token, ts tokens) bool {
	kind := ts.at(0)
	switch {
	case hasHole(kind.text):
		return true
	case verb.is("alter") && kind.is("database", "role", "user"):
		return slices.ContainsFunc(ts, func(t token) bool { return isSearchPath(t.text) })
	case verb.is("drop") && kind.is("owned", "collation", "operator", "cast", "text", "access", "language"):
		return true
	case !kind.is("table", "view", "schema", "type", "domain", "extension", "function", "procedure", "routine"):
		return false
	case !verb.is("alter"):
		return true
	}
	action := ts[1:].skip("if", "exists", "only").after(1)
	for action.at(0).is(".") {
		action = action.after(2)
	}
	return action.index(",") < len(action) || !isInertAlteration(action)
}

func isInertAlteration(action tokens) bool {
	switch verb := action.at(0); {
	case verb.is("add", "drop"):
		return action.at(1).is("constraint", "primary", "foreign", "unique", "check") ||
			action.at(1).is("value") && action.at(2).kind == stringLiteral
	case verb.is("alter"):
		change := action[1:].skip("column").after(1)
		return change.at(0).is("set", "drop") && change.at(1).is("default", "not")
	default:
		return verb.is("owner", "enable", "disable", "force", "validate", "replica")
	}
}
