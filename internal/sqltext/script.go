package sqltext

import (
	"sort"

	"github.com/preflight/preflight/internal/english"
)

// A Script is some text, read as SQL.
type Script struct {
	text     []byte
	tokens   []token
	comments [][2]int
	// statements are read when a name in them is first asked about.
	statements map[int]*Statement // by first token
	starts     []int
}

// Read takes the parts of a text that together are the SQL.
func Read(text []byte, parts ...[2]int) *Script {
	s := &Script{text: text, statements: map[int]*Statement{}, starts: []int{0}}
	for _, part := range parts {
		s.tokenize(part[0], part[1])
	}
	for i, t := range s.tokens {
		if t.is(";") {
			s.starts = append(s.starts, i+1)
		}
	}
	return s
}

// CommentAt returns the bounds of the comment that holds an offset.
func (s *Script) CommentAt(offset int) (start, end int, ok bool) {
	i := sort.Search(len(s.comments), func(i int) bool { return s.comments[i][1] > offset })
	if i == len(s.comments) || s.comments[i][0] > offset {
		return 0, 0, false
	}
	return s.comments[i][0], s.comments[i][1], true
}

// A Use is a name at one place in a statement.
type Use struct {
	*Statement
	index int
}

// UseAt returns the name that starts at an offset. There is none in a literal,
// a placeholder or a comment.
func (s *Script) UseAt(offset int) (Use, bool) {
	i := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].end > offset })
	if i == len(s.tokens) || s.tokens[i].start != offset || !s.tokens[i].isName() {
		return Use{}, false
	}
	n := sort.SearchInts(s.starts, i+1) - 1
	first, end := s.starts[n], len(s.tokens)
	if n+1 < len(s.starts) {
		end = s.starts[n+1]
	}
	if s.statements[first] == nil {
		s.statements[first] = readStatement(s.text, s.tokens[first:end])
	}
	return Use{s.statements[first], i - first}, true
}

// Table returns the table that this use names, after FROM, JOIN or the like.
func (u Use) Table() (*Table, bool) {
	table, ok := u.tablesAt[u.index]
	return table, ok
}

// Qualifier returns the name before the dot in "v.vin", or "".
func (u Use) Qualifier() string {
	if u.at(u.index - 1).is(".") {
		if before := u.at(u.index - 2); before.isName() {
			return before.text
		}
		return "?"
	}
	return ""
}

// Owner returns the table whose column this must be, as in the list of an
// INSERT or before the = of a SET.
func (u Use) Owner() (*Table, bool) {
	table, ok := u.owners[u.index]
	return table, ok
}

// MayBeColumn is false for a function, a qualifier, a table, and a name that
// the statement itself gives.
func (u Use) MayBeColumn() bool {
	_, isTable := u.Table()
	next, previous := u.at(u.index+1), u.at(u.index-1)
	isArgument := previous.is("(") && u.at(u.index-4).is("sqlc")
	// A bare keyword is a column only where a column may stand.
	isKeyword := u.tokens[u.index].kind == word && keywords[u.tokens[u.index].text] && !previous.is(".")
	return !isTable && !next.is("(") && !next.is(".") && !previous.is("as") && !isArgument && !isKeyword
}

var keywords = english.Set(`all and any array as asc between by case cast check column constraint create cross default
	delete desc distinct do else end except exists false fetch for foreign from full group having in index inner insert
	intersect into is join lateral left like limit natural not null offset on only or order outer primary references
	returning right select set table tablesample then to true union unique update using values when where window with final`)
