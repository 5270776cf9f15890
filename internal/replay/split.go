package replay

import (
	"strings"
	"unicode/utf8"
)

// A splitter cuts text into statements, where psql would.
type splitter struct {
	lexer
	psql       *psqlState // nil for text that only the server sees
	statements []*statement

	tokens         tokens // of the statement being read
	edits          []edit // to it
	parens, blocks int
	brackets       int

	line, counted int // the line of the byte at counted
}

type edit struct {
	start, end int
	text       string
}

// splitSQL splits text that starts on the given line, with nothing of psql's in it.
func splitSQL(sql string, line int) []*statement {
	return (&splitter{lexer: lexer{src: sql}, line: line}).split()
}

func splitScript(sql string) []*statement {
	return (&splitter{lexer: lexer{src: sql}, line: 1, psql: &psqlState{variables: map[string]string{}}}).split()
}

func (s *splitter) split() []*statement {
	for t := s.next(); t.kind != noToken; t = s.next() {
		switch {
		case s.psql != nil && t.is(`\`):
			s.command(t)
		case s.psql != nil && t.is(":", "$") && s.substitute(t):
		case t.is(";") && s.parens == 0 && s.blocks == 0:
			s.flush(t.end)
		default:
			s.tokens = append(s.tokens, t)
			s.nest(t)
		}
	}
	s.flush(s.tokens.at(len(s.tokens) - 1).end)
	return s.statements
}

// nest follows what a semicolon may be inside: a rule's brackets, or BEGIN ATOMIC.
func (s *splitter) nest(t token) {
	previous := s.tokens.at(len(s.tokens) - 2)
	switch {
	case t.is("("):
		s.parens++
	case t.is(")"):
		s.parens = max(s.parens-1, 0)
	case t.is("["):
		s.brackets++
	case t.is("]"):
		s.brackets = max(s.brackets-1, 0)
	case s.parens > 0 || t.kind != word:
	case t.is("atomic") && previous.is("begin") && s.tokens[0].is("create"):
		s.blocks++
	case t.is("end") && previous.is(";", "atomic") && s.blocks > 0:
		s.blocks--
	}
}

// flush ends the statement being read, if there is one.
func (s *splitter) flush(end int) {
	if ts := s.tokens; len(ts) > 0 {
		start := ts[0].start
		if len(s.edits) == 0 {
			s.statements = append(s.statements, newStatement(s.src[start:end], ts, s.lineOf(start)))
			s.statements[len(s.statements)-1].before = s.src[:start]
		} else {
			s.statements = append(s.statements, splitSQL(s.edited(start, end), s.lineOf(start))...)
		}
		if s.psql != nil && copiesFromScript(ts) {
			s.skipCopyData()
		}
	}
	s.discard()
}

func (s *splitter) discard() {
	s.tokens, s.edits = s.tokens[:0], nil
	s.parens, s.blocks, s.brackets = 0, 0, 0
}

func (s *splitter) edited(start, end int) string {
	var b strings.Builder
	for _, e := range s.edits {
		if e.end <= end {
			b.WriteString(s.src[start:e.start])
			b.WriteString(e.text)
			start = e.end
		}
	}
	return b.String() + s.src[start:end]
}

func (s *splitter) lineOf(offset int) int {
	s.line += strings.Count(s.src[min(s.counted, offset):offset], "\n")
	s.line -= strings.Count(s.src[offset:max(s.counted, offset)], "\n")
	s.counted = offset
	return s.line
}

func parseScript(script Script) ([]*statement, error) {
	statements := splitScript(script.SQL)
	for _, st := range statements {
		if f := st.parse(); f != nil {
			return nil, st.syntaxError(script.Name, f)
		}
	}
	return statements, nil
}

func (st *statement) syntaxError(name string, f *fault) *SyntaxError {
	offset := 0
	for range f.character {
		_, size := utf8.DecodeRuneInString(st.sql[offset:])
		offset += size
	}
	lead := st.before + st.sql[:offset]
	return &SyntaxError{
		Name:    name,
		Line:    st.lineAt(offset),
		Column:  utf8.RuneCountInString(lead[strings.LastIndexByte(lead, '\n')+1:]) + 1,
		Message: f.brief(),
	}
}
