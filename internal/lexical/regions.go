package lexical

import (
	"bytes"
	"sort"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

// A Kind is what a region of a file is.
type Kind int

// The kinds of region.
const (
	Code Kind = iota
	Comment
	String
)

// A Region is a comment, or the inside of a string.
type Region struct {
	Kind       Kind
	Start, End int
}

// Regions are the comments and strings of a text, in order.
type Regions []Region

// At returns the index of the region that holds an offset, or -1 in code.
func (r Regions) At(offset int) int {
	i := sort.Search(len(r), func(i int) bool { return r[i].End > offset })
	if i < len(r) && r[i].Start <= offset {
		return i
	}
	return -1
}

// Regions finds the comments and strings of text[start:end].
func (l *Language) Regions(text []byte, start, end int) Regions {
	text = text[:end]
	var regions Regions
	for at := start; at < end; {
		if b := text[at]; english.IsAlnum(b) || b == ' ' {
			at++
			continue
		}
		region, next := l.regionAt(text, at, 0)
		if region.Kind != Code {
			regions = append(regions, region)
		}
		at = next
	}
	return regions
}

// regionAt reads the comment or string that opens at an offset, if one does,
// and says where to go on.
func (l *Language) regionAt(text []byte, at, nesting int) (Region, int) {
	rest := text[at:]
	for _, opener := range l.lineComments {
		// In shell, $# and ${#x} open no comment.
		if bytes.HasPrefix(rest, []byte(opener)) && (opener != "#" || at == 0 || text[at-1] <= ' ') {
			end, _ := until(text, at, "\n")
			return Region{Comment, at + len(opener), max(end, at+len(opener))}, max(end, at+len(opener))
		}
	}
	quote := rest[0]
	switch {
	case l.blockComment && bytes.HasPrefix(rest, []byte("/*")):
		end, next := until(text, at+2, "*/")
		return Region{Comment, at + 2, end}, next
	case l.triples && (bytes.HasPrefix(rest, []byte(`"""`)) || bytes.HasPrefix(rest, []byte("'''"))):
		end, next := untilUnescaped(text, at+3, string(rest[:3]))
		return Region{String, at + 3, end}, next
	case l.hashedRaw && quote == '#' && at > 0 && text[at-1] == 'r':
		if hashes := len(rest) - len(bytes.TrimLeft(rest, "#")); hashes < len(rest) && rest[hashes] == '"' {
			end, next := until(text, at+hashes+1, `"`+string(rest[:hashes]))
			return Region{String, at + hashes + 1, end}, next
		}
	case l.hashedRaw && bytes.HasPrefix(rest, []byte(`'"'`)):
		return Region{}, at + 3
	case l.heredocs && bytes.HasPrefix(rest, []byte("<<")):
		if region, ok := heredoc(text, at); ok {
			return region, region.End
		}
	case l.rawBackticks && quote == '`':
		end, next := until(text, at+1, "`")
		return Region{String, at + 1, end}, next
	case l.templates && quote == '`':
		return l.template(text, at, nesting)
	case l.templates && quote == '/':
		return regexLiteral(text, at)
	case quote == '\\':
		return Region{}, at + 2
	case strings.IndexByte(l.quotes+l.longQuotes, quote) >= 0:
		return quoted(text, at, strings.IndexByte(l.longQuotes, quote) >= 0)
	}
	return Region{}, at + 1
}

// until returns where a closer starts and ends, or the end of the text.
func until(text []byte, from int, closer string) (start, end int) {
	if i := bytes.Index(text[from:], []byte(closer)); i >= 0 {
		return from + i, from + i + len(closer)
	}
	return len(text), len(text)
}

// untilUnescaped is until, but passes a closer that a backslash escapes.
func untilUnescaped(text []byte, from int, closer string) (start, end int) {
	for at := from; ; at = start + 1 {
		start, end = until(text, at, closer)
		if before := text[from:start]; start == end || (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 0 {
			return start, end
		}
	}
}

func quoted(text []byte, open int, long bool) (Region, int) {
	for at := open + 1; at < len(text); at++ {
		switch b := text[at]; {
		case b == '\\':
			if at++; at < len(text) && text[at] == '\r' {
				at++
			}
		case b == text[open]:
			return Region{String, open + 1, at}, at + 1
		case b == '\n' && !long:
			// An apostrophe in markup or a regex: take the rest of the line as it comes.
			return Region{}, at
		}
	}
	if long {
		return Region{String, open + 1, len(text)}, len(text)
	}
	return Region{}, len(text)
}

// heredoc reads <<~SQL and its kin, to the line that starts with the same word.
func heredoc(text []byte, at int) (Region, bool) {
	rest := bytes.TrimLeft(text[at:min(len(text), at+64)], `<~-'" `)
	word := rest[:len(rest)-len(bytes.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))]
	if len(word) < 2 || len(word) < len(rest) && english.IsAlnum(rest[len(word)]) {
		return Region{}, false
	}
	_, start := until(text, at, "\n")
	end := start
	for line := range bytes.Lines(text[start:]) {
		if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), word) {
			break
		}
		end += len(line)
	}
	return Region{String, start, end}, true
}

// Joined returns the first and last of the strings that are concatenated with
// the one at index i: "SELECT a " + "FROM t".
func (r Regions) Joined(text []byte, i int) (first, last int) {
	first, last = i, i
	for first > 0 && joins(text, r[first-1], r[first]) {
		first--
	}
	for last+1 < len(r) && joins(text, r[last], r[last+1]) {
		last++
	}
	return first, last
}

const maxGap = 160

// joins reports whether only an operator, a variable or an append call stands
// between two strings.
func joins(text []byte, a, b Region) bool {
	if a.Kind != String || b.Kind != String || b.Start-a.End > maxGap {
		return false
	}
	gap := bytes.Trim(text[a.End:b.Start], "\"'` \t\r\n\\")
	switch {
	case len(gap) == 0 || len(gap) == 1 && strings.IndexByte("+.f", gap[0]) >= 0:
		return true
	case gap[0] == '+' && gap[len(gap)-1] == '+':
		return !bytes.ContainsAny(gap, ";=")
	default:
		return bytes.HasSuffix(gap, []byte("+=")) || bytes.HasSuffix(gap, []byte("ppend(")) || bytes.HasSuffix(gap, []byte("WriteString("))
	}
}
