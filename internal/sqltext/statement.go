package sqltext

import "github.com/preflight/preflight/internal/english"

// A Table is a table that a statement names.
type Table struct {
	Schema string // "" if it is not written
	Name   string
	// Local is set for a name that the statement defines, with WITH.
	Local bool
}

// A Statement is what one statement names.
type Statement struct {
	Tables []*Table
	// Aliases maps each name that a column may be qualified by to its tables. A
	// subquery's has none.
	Aliases map[string][]*Table
	// Labels holds the names given with AS.
	Labels map[string]bool
	// Removes is set for a statement that drops or renames: it names what is
	// gone on purpose.
	Removes bool
	// Plausible is set if the words are SQL and not English that happens to
	// say "select" and "from".
	Plausible  bool
	Start, End int

	tokens   []token
	tablesAt map[int]*Table
	owners   map[int]*Table
}

func (s *Statement) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{kind: opaque}
	}
	return s.tokens[i]
}

var (
	// fromFunctions take FROM before a column.
	fromFunctions = english.Set("extract substring trim overlay position")
	// afterFrom end a list of tables.
	afterFrom = english.Set("select where group order having window limit offset returning set union intersect except for conflict values into with")
	// notTables come between a keyword and its table.
	notTables = english.Set("only if not exists lateral table ignore")
)

func readStatement(text []byte, tokens []token) *Statement {
	s := &Statement{
		tokens: tokens, Start: tokens[0].start, End: tokens[len(tokens)-1].end,
		Aliases: map[string][]*Table{}, Labels: map[string]bool{}, tablesAt: map[int]*Table{}, owners: map[int]*Table{},
	}
	closers, locals := s.matchBrackets(), map[string]bool{}
	var calls []string // the word before each open bracket
	var target *Table  // of the INSERT or UPDATE
	setDepth := -1
	inFrom := map[int]bool{} // by depth: whether a comma there comes before a table
	for i, t := range tokens {
		if t.kind == word && afterFrom[t.text] {
			inFrom[len(calls)] = false
		}
		switch previous := s.at(i - 1); {
		case t.is("("):
			calls = append(calls, previous.text)
			inFrom[len(calls)] = false
		case t.is(",") && inFrom[len(calls)] && (previous.is(")") || s.at(i-2).is(")") || s.at(i-2).is("as") || s.at(i-2).is(".")):
			s.readTables(i+1, closers, true) // after a subquery or a join's condition
		case t.is(")") && len(calls) > 0:
			calls = calls[:len(calls)-1]
			s.readAlias(i+1, nil)
		case t.is("as"):
			s.readLabel(i, closers, locals)
		case t.is("drop") || t.is("rename"):
			s.Removes = s.Removes || !s.at(i+1).is("not") && !s.at(i+1).is("default") && !s.at(i+1).is("constraint")
		case t.is("set"):
			setDepth = len(calls)
		case t.is("where") || t.is("returning"):
			setDepth = -1
		case t.is("from") && (previous.is("distinct") || len(calls) > 0 && fromFunctions[calls[len(calls)-1]]):
		case t.is("update") && (previous.is("for") || previous.is("do") || previous.is("on") || previous.is("key")):
		case t.is("into"), t.is("update"), t.is("copy"):
			target = s.readTables(i+1, closers, false)
		case t.is("from"), t.is("truncate"), t.is("using") && !s.at(i+1).is("(") && (tokens[0].is("delete") || tokens[0].is("merge")):
			s.readTables(i+1, closers, true)
			inFrom[len(calls)] = t.is("from")
		case t.is("join"), t.is("references"), t.is("table"), t.is("on") && s.indexesOrGrants(i):
			s.readTables(i+1, closers, false)
		case t.isName() && target != nil && setDepth == len(calls) && s.at(i+1).is("=") && (previous.is("set") || previous.is(",")):
			s.owners[i] = target
		}
	}
	for _, table := range s.Tables {
		table.Local = table.Schema == "" && locals[table.Name]
	}
	s.Plausible = s.readsAsSQL(text)
	return s
}

// matchBrackets maps each bracket's index to its partner's.
func (s *Statement) matchBrackets() map[int]int {
	partners := map[int]int{}
	var open []int
	for i, t := range s.tokens {
		if t.is("(") {
			open = append(open, i)
		} else if t.is(")") && len(open) > 0 {
			partners[open[len(open)-1]], partners[i] = i, open[len(open)-1]
			open = open[:len(open)-1]
		}
	}
	return partners
}

// indexesOrGrants tells the ON of CREATE INDEX, a policy or a GRANT from a join's.
func (s *Statement) indexesOrGrants(on int) bool {
	if s.at(on+2).is(".") && !s.at(on+4).is("(") && !s.at(on+4).is("using") || on > 16 {
		return false
	}
	for _, t := range s.tokens[:on] {
		if t.is("join") || t.is("on") {
			return false
		}
	}
	return s.tokens[0].is("grant") || s.tokens[0].is("revoke") || s.tokens[0].is("create") && !s.at(1).is("table")
}

// readLabel reads "x AS name", and "name [(columns)] AS (" in a WITH.
func (s *Statement) readLabel(as int, partners map[int]int, locals map[string]bool) {
	next, name := s.at(as+1), as-1
	if !next.is("(") && !next.is("materialized") && !next.is("not") {
		if next.isName() && s.at(as-1).text != next.text {
			s.Labels[next.text] = true
		}
		return
	}
	if open, ok := partners[name]; ok {
		s.labelList(open, name)
		name = open - 1
	}
	locals[s.at(name).text] = true
}

// maxList bounds the columns of one list; PostgreSQL allows 1,600.
const maxList = 20_000

func (s *Statement) labelList(open, closer int) {
	for _, t := range s.tokens[open:max(open, min(closer, open+maxList))] {
		if t.isName() {
			s.Labels[t.text] = true
		}
	}
}

// readTables reads a table with its alias and its columns, and if list is set
// the tables after commas too. It returns the first.
func (s *Statement) readTables(i int, partners map[int]int, list bool) (first *Table) {
	for {
		for s.at(i).kind == word && notTables[s.at(i).text] && (s.at(i+1).isName() || s.at(i+1).is("(")) && !keywords[s.at(i+1).text] ||
			s.at(i).is("if") || s.at(i).is("not") || s.at(i).is("exists") {
			i++
		}
		if !s.at(i).isName() && !s.at(i+1).is(".") || s.at(i).kind == word && keywords[s.at(i).text] || s.tablesAt[i] != nil {
			return first
		}
		table := &Table{}
		for ; s.at(i+1).is(".") && s.at(i+2).isName(); i += 2 {
			table.Schema = s.at(i).text
		}
		if table.Name = s.at(i).text; list && s.at(i+1).is("(") {
			return first // a function
		}
		s.Tables, s.tablesAt[i] = append(s.Tables, table), table
		if first == nil {
			first = table
		}
		next := s.readAlias(i+1, table)
		if next == i+1 {
			s.Aliases[table.Name] = append(s.Aliases[table.Name], table)
		}
		if s.at(next).is("(") && !s.at(next+1).is("select") {
			s.readColumns(next, partners, table)
		}
		if !list || !s.at(next).is(",") {
			return first
		}
		i = next + 1
	}
}

var notAliases = english.Set("add alter drop rename enable owner partition inherits cascade prewhere")

// readAlias reads "[AS] name" and returns the index after it.
func (s *Statement) readAlias(i int, table *Table) int {
	at := i
	if s.at(at).is("as") {
		at++
	}
	t := s.at(at)
	if !t.isName() || t.kind == word && (keywords[t.text] || notAliases[t.text]) {
		return i
	}
	if table != nil {
		s.Aliases[t.text] = append(s.Aliases[t.text], table)
	} else if s.Aliases[t.text] == nil {
		s.Aliases[t.text] = []*Table{}
	}
	return at + 1
}

// readColumns gives a table the first name of each item in a bracketed list.
func (s *Statement) readColumns(open int, partners map[int]int, table *Table) {
	for i := open + 1; i < min(len(s.tokens), open+maxList) && !s.at(i).is(")"); i++ {
		if s.at(i).isName() && (i == open+1 || s.at(i-1).is(",")) && !s.at(i+1).is("(") {
			s.owners[i] = table
		}
		i = max(i, partners[i])
	}
}

var (
	// clauses maps a word that opens a statement or a fragment to those that may follow.
	clauses = map[string]map[string]bool{
		"select": english.Set("from"), "with": english.Set("select update insert delete"), "insert": english.Set("into"),
		"update": english.Set("set"), "delete": english.Set("from"), "create": english.Set("table index view policy trigger"),
		"alter": english.Set("table"), "drop": english.Set("table"), "truncate": english.Set("table ;"), "copy": english.Set("stdin stdout csv"),
		"join": english.Set("on"), "left": english.Set("join"), "inner": english.Set("join"), "from": english.Set("where join"),
		"where": english.Set("="), "and": english.Set("="), "order": english.Set("by"), "merge": english.Set("into"),
		"explain": english.Set("select"), "grant": english.Set("on"),
	}
	englishWords = english.Set("the an your you this please")
	shouted      = english.Set("select from join into update where table truncate set values returning")
)

// readsAsSQL wants keywords in capitals, or else a statement from its first word.
func (s *Statement) readsAsSQL(text []byte) bool {
	var follows map[string]bool
	found, opening := false, 0
	for s.at(opening).kind == opaque && opening < len(s.tokens) || s.at(opening).is("(") {
		opening++
	}
	for i, t := range s.tokens {
		switch {
		case t.kind == word && shouted[t.text] && text[t.end-1] < 'a':
			return true
		case t.kind == word && englishWords[t.text]:
			follows, found = nil, false
		case i == opening:
			follows = clauses[t.text]
		case follows[t.text]:
			found = true
		}
	}
	return found
}
