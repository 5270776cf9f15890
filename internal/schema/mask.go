package schema

import (
	"strings"
)

// keywords returns sql in lower case, with spaces for its comments, literals,
// function bodies and COPY data, and underscores inside its quoted names.
// Offsets and lines do not move.
func keywords(sql string) string {
	m := masker{sql: sql, out: []byte(sql)}
	m.mask(0, len(sql))
	for i, b := range m.out {
		if 'A' <= b && b <= 'Z' {
			m.out[i] += 'a' - 'A'
		}
	}
	return string(m.out)
}

// code is like keywords, but keeps case, quoted names and the code in bodies.
func code(sql string) string {
	m := masker{sql: sql, out: []byte(sql), keepCode: true}
	m.mask(0, len(sql))
	return string(m.out)
}

type masker struct {
	sql      string
	out      []byte
	keepCode bool
}

func (m *masker) fill(start, end int, with byte) {
	for i := start; i < end; i++ {
		if m.out[i] != '\n' {
			m.out[i] = with
		}
	}
}

func (m *masker) mask(at, end int) {
	sql := m.sql[:end]
	for at < end {
		rest, next := sql[at:], at+1
		switch b := sql[at]; {
		case strings.HasPrefix(rest, "--"), b == '\\' && (at == 0 || sql[at-1] == '\n'):
			next = after(sql, at, "\n")
			m.fill(at, next, ' ')
		case strings.HasPrefix(rest, "/*"):
			next = commentEnd(sql, at)
			m.fill(at, next, ' ')
		case b == '\'':
			next = stringEnd(sql, at)
			m.fill(at, next, ' ')
		case b == '"':
			if next = after(sql, next, `"`); !m.keepCode {
				m.fill(at+1, next-1, '_')
			}
		case b == '$' && (at == 0 || !isNameByte(sql[at-1])):
			next = m.maskBody(at, end)
		case b == ';' && at >= len("stdin") && strings.EqualFold(sql[at-len("stdin"):at], "stdin"):
			next = after(sql, at, "\n\\.")
			m.fill(at+1, next, ' ')
		}
		at = next
	}
}

// maskBody passes over a dollar-quoted string, if one starts here.
func (m *masker) maskBody(at, end int) (next int) {
	sql, open := m.sql[:end], at+1
	for open < end && isNameByte(sql[open]) {
		open++
	}
	if open == end || sql[open] != '$' {
		return open
	}
	open++
	length := strings.Index(sql[open:], sql[at:open])
	if length < 0 {
		return open
	}
	next = open + length + (open - at)
	if m.keepCode {
		m.fill(at, open, ' ')
		m.mask(open, open+length)
		at = open + length
	}
	m.fill(at, next, ' ')
	return next
}

func isNameByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// after returns the offset past the next closer, or the end if there is none.
func after(sql string, from int, closer string) int {
	if i := strings.Index(sql[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(sql)
}

func commentEnd(sql string, at int) int {
	for depth := 0; at+1 < len(sql); at++ {
		switch sql[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return at + 1
			}
		}
	}
	return len(sql)
}

func stringEnd(sql string, open int) int {
	escapes := open > 0 && sql[open-1]|0x20 == 'e' && (open == 1 || !isNameByte(sql[open-2]))
	for at := open + 1; at < len(sql); at++ {
		switch {
		case escapes && sql[at] == '\\', strings.HasPrefix(sql[at:], "''"):
			at++
		case sql[at] == '\'':
			return at + 1
		}
	}
	return len(sql)
}
