package claim

import (
	"bytes"

	"github.com/preflight/preflight/internal/english"
)

// numberAfter reads the forms in which the noun, text[start:end], comes first.
func numberAfter(text []byte, start, end int) (number, Form, bool) {
	switch byteAt(text, end) {
	case '-':
		n, ok := badgeNumber(text, start, end)
		return n, Badge, ok
	case '/':
		n, ok := treeComment(text, end+1)
		return n, TreeComment, ok && !bytes.Contains(text[max(0, start-maxWord):start], []byte("~/"))
	}
	at := skipForward(text, end)
	switch byteAt(text, at) {
	case '(':
		n, rest, ok := valueAt(text, at+1)
		return n, Label, ok && at > end && byteAt(text, rest) == ')'
	case ':':
		n, rest, ok := valueAt(text, at+1)
		return n, Label, ok && endsLabel(text, rest)
	case '|':
		if n, rest, ok := valueAt(text, at+1); ok {
			return n, Cell, byteAt(text, rest) == '|' || endsLabel(text, rest)
		}
		n, ok := cellBelow(text, start)
		return n, Cell, ok
	}
	return number{}, 0, false
}

var totalSuffixes = english.WordList("total available included files")

// valueAt reads a number that stands alone, and returns where its wrapping ends.
func valueAt(text []byte, at int) (n number, rest int, ok bool) {
	at = skipForward(text, at)
	if byteAt(text, at) == '~' {
		at++
	}
	if n, ok = digitsAt(text, at); !ok {
		return n, at, false
	}
	rest = n.end
	if byteAt(text, rest) == '+' {
		rest++
	}
	rest = skipForward(text, rest)
	if end := lettersEnd(text, rest); totalSuffixes.Has(text[rest:end]) {
		rest = skipForward(text, end)
	}
	return n, rest, true
}

// endsLabel tells "Skills: 12" from "Skills: 12 tokens" and "Skills: 1.2".
func endsLabel(text []byte, at int) bool {
	switch b := byteAt(text, at); b {
	case '.', ',', ';':
		return byteAt(text, at+1) <= ' ' || byteAt(text, at+1) == '"'
	case '\r', '\n', '|', '(', ')', '<', '"', '\\':
		return true
	default:
		return b >= 0x80 && byteAt(text, at-1) == ' '
	}
}

// badgeNumber reads "badge/skills-12-blue" and "badge/12-skills-blue".
func badgeNumber(text []byte, start, end int) (number, bool) {
	lead := text[max(0, start-maxWord):start]
	i := bytes.LastIndex(lead, []byte("badge/"))
	if i < 0 || bytes.ContainsAny(lead[i:], " \n)") {
		return number{}, false
	}
	n, ok := digitsAt(text, end+1)
	if !ok {
		n, ok = digitsAt(text, start-len(lead)+i+len("badge/"))
	}
	after := byteAt(text, n.end)
	return n, ok && (after == '-' || after == '+' || after == '%' || after == '_')
}

// treeComment reads "skills/   # 12 in all" and "skills/ (12 files)". Where the
// comment names its own noun, that noun is the one counted.
func treeComment(text []byte, at int) (number, bool) {
	mark := skipForward(text, at)
	if mark == at || byteAt(text, mark) != '#' && byteAt(text, mark) != '(' {
		return number{}, false
	}
	if n, rest, ok := valueAt(text, mark+1); ok {
		return n, endsLabel(text, rest)
	}
	_, end := LineAround(text, mark)
	open := bytes.IndexByte(text[mark:end], '(')
	if open < 0 {
		return number{}, false
	}
	n, rest, ok := valueAt(text, mark+open+1)
	return n, ok && byteAt(text, rest) == ')'
}

// cellBelow reads a table whose header holds the nouns and whose one row of
// figures holds the counts.
func cellBelow(text []byte, noun int) (number, bool) {
	start, end := LineAround(text, noun)
	cell := bytes.LastIndexByte(text[start:noun], '|')
	if cell < 0 || bytes.ContainsFunc(text[start+cell:noun], func(r rune) bool { return r < 0x80 && english.IsAlnum(byte(r)) }) {
		return number{}, false
	}
	column := bytes.Count(text[start:noun], []byte("|"))
	var cells [3]int // where the column starts in the rule, the figures and the next row
	for row := range cells {
		for byteAt(text, end) == '\r' {
			end++
		}
		cells[row] = -1
		if end < len(text) && text[end] == '\n' {
			start = end + 1
			_, end = LineAround(text, start)
			cells[row] = cellStart(text, start, end, column)
		}
		if row == 0 && (cells[0] < 0 || !bytes.Contains(text[start:end], []byte("--"))) {
			return number{}, false
		}
	}
	if cells[1] < 0 {
		return number{}, false
	}
	if cells[2] >= 0 {
		if _, _, moreFigures := valueAt(text, cells[2]); moreFigures {
			return number{}, false
		}
	}
	n, rest, ok := valueAt(text, cells[1])
	return n, ok && byteAt(text, rest) == '|'
}

// cellStart returns the offset after a row's nth bar, or -1.
func cellStart(text []byte, start, end, bars int) int {
	for range bars {
		i := bytes.IndexByte(text[start:end], '|')
		if i < 0 {
			return -1
		}
		start += i + 1
	}
	return start
}
