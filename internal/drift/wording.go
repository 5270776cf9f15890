package drift

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
)

// maxName bounds a name that is read beside a hit.
const maxName = 64

func isNameByte(b byte) bool { return english.IsAlnum(b) || b == '_' }

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// namesIn returns the words of a text in lower case, with snake_case kept whole.
func namesIn(text []byte) []string {
	return strings.FieldsFunc(strings.ToLower(string(text)), func(r rune) bool { return !isNameRune(r) })
}

const nameQuotes = "\"`\\"

// qualifierBefore returns the name that a dot or :: joins to the one at an
// offset, in lower case, and where it starts.
func qualifierBefore(text []byte, at int) (qualifier string, start int) {
	floor := max(0, at-2*maxName)
	before := bytes.TrimRight(text[floor:at], nameQuotes)
	rest, ok := bytes.CutSuffix(before, []byte("."))
	if !ok {
		if rest, ok = bytes.CutSuffix(before, []byte("::")); !ok {
			return "", at
		}
	}
	rest = bytes.TrimRight(rest, nameQuotes)
	start = len(rest)
	for start > 0 {
		r, size := utf8.DecodeLastRune(rest[:start])
		if !isNameRune(r) && (r != '\\' || !bytes.HasPrefix(rest[start:], []byte("_"))) {
			break
		}
		start -= size
	}
	if start > 0 && start < len(rest) && rest[start-1] == '\\' && (rest[start] == 'n' || rest[start] == 't') {
		start++
	}
	return strings.ToLower(strings.ReplaceAll(string(rest[start:]), `\`, "")), floor + start
}

// memberAfter returns the name that a dot or :: joins to the one that ends at an offset.
func memberAfter(text []byte, at int) string {
	after := bytes.TrimLeft(text[at:min(len(text), at+2*maxName)], nameQuotes)
	rest, ok := bytes.CutPrefix(after, []byte("."))
	if !ok {
		if rest, ok = bytes.CutPrefix(after, []byte("::")); !ok {
			return ""
		}
	}
	rest = bytes.ReplaceAll(bytes.TrimLeft(rest, nameQuotes), []byte(`\_`), []byte("_"))
	end := 0
	for end < len(rest) && isNameByte(rest[end]) {
		end++
	}
	return strings.ToLower(string(rest[:end]))
}

var (
	tableWords     = english.Set("table")
	columnWords    = english.Set("column columns field fields")
	dataExtensions = english.Set(".json .yaml .yml")
	moduleWords    = english.Set("module package")
	// tableCalls take a table's name in query builders and ORMs.
	tableCalls = english.Set("from table into join innerjoin leftjoin pgtable selectfrom insertinto updatetable deletefrom knex __tablename__ table_name tablename")
)

// neighbours returns the words right before and after the hit.
func (h *hit) neighbours() (before, after string) {
	const wrapping = "`'\"*_ \r\n"
	left := bytes.TrimRight(h.Text[max(0, h.start-maxName):h.start], wrapping)
	right := bytes.TrimLeft(h.Text[h.end:min(len(h.Text), h.end+maxName)], wrapping)
	if len(left) > 0 && english.IsLetter(left[len(left)-1]) {
		words := namesIn(left)
		before = words[len(words)-1]
	}
	if len(right) > 0 && english.IsLetter(right[0]) {
		after = namesIn(right)[0]
	}
	return before, after
}

// isCalled reads "the orders table", and "table `orders`".
func (h *hit) isCalled(kinds map[string]bool) bool {
	before, after := h.neighbours()
	return kinds[after] || kinds[before] && (h.marked || h.live.isDistinctive(h.written()))
}

func (h *hit) isArgumentOf(calls map[string]bool) bool {
	words := namesIn(h.Text[max(0, h.start-maxName):h.start])
	return len(words) > 0 && calls[words[len(words)-1]]
}

// besideTable reads "the `vin` column of `vehicles`" and "vehicles(vin)".
func (h *hit) besideTable(n *name) finding.Level {
	if h.setting != inProse || !h.hasWord(n.table) {
		return 0
	}
	start, end := claim.SentenceAround(h.Text, h.start, h.end)
	words := namesIn(h.Text[start:end])
	at := slices.Index(words, n.table)
	if at < 0 || slices.ContainsFunc(words, func(word string) bool { return h.live.columns[[2]string{"", word}][n.column] }) {
		return 0
	}
	sentence := bytes.ToLower(h.Text[start:end])
	isTable := bytes.Contains(sentence, []byte("`"+n.table)) || bytes.Contains(sentence, []byte(n.table+"`")) ||
		bytes.Contains(sentence, []byte(n.table+"(")) || strings.Contains(n.table, "_") || !tableWords[n.table] && english.AnyIn(words, tableWords)
	isCode := h.marked || strings.Contains(n.column, "_") || bytes.HasSuffix(bytes.ToLower(h.Text[start:h.start]), []byte(n.table+"("))
	switch before, after := h.neighbours(); {
	case (before == "column" || after == "column") && (isTable || isCode || strings.Contains(strings.Join(words, " "), n.column+" column of "+n.table)),
		isTable && isCode && english.AnyIn(words, columnWords):
		return finding.Error
	case isTable && isCode:
		return finding.Warning
	}
	return 0
}

// underTable reads the docs and declarations that list a table's columns
// beneath its name: a heading above a table or a list, or an indented block.
func (h *hit) underTable(n *name) finding.Level {
	lineStart, _ := claim.LineAround(h.Text, h.start)
	lead := h.Text[lineStart:h.start]
	switch {
	case h.setting == inProse && !h.hasWord(n.table), h.setting == inCode, h.setting == inString && (h.from != h.start || h.to != h.end):
		return 0
	case h.setting != inProse:
		// In JSON and YAML, an API's object often shares a table's name and its plainer fields.
		isData := h.setting == inConfig && !h.isProse && dataExtensions[path.Ext(h.Path)]
		return levelIf((!isData || h.live.isDistinctive(n.column)) && len(namesIn(lead)) <= 4 && h.isIndentedUnder(lineStart, n.table), finding.Warning)
	case !h.isProse || len(namesIn(lead)) > 0 || !bytes.ContainsAny(lead, "|-*"):
		return 0
	}
	for heading := range h.Outline().Above(h.start) {
		words := namesIn(heading.Title)
		if slices.Contains(words, n.table) && len(words) <= 4 {
			if h.marked || bytes.Contains(lead, []byte("|")) {
				return finding.Error
			}
			return finding.Warning
		}
		if slices.ContainsFunc(words, func(word string) bool { return h.live.columns[[2]string{"", word}] != nil }) {
			break
		}
	}
	return 0
}

// maxBlock bounds how far up a block's opening line is looked for.
const maxBlock = 8192

// isIndentedUnder reports whether a line that encloses this one names the table,
// as itself or as its model: OrderItem for order_items.
func (h *hit) isIndentedUnder(lineStart int, table string) bool {
	model := strings.ReplaceAll(english.Singular(table), "_", "")
	indent, floor := indentOf(h.Text[lineStart:]), max(0, lineStart-maxBlock)
	for end, levels := lineStart-1, 0; end > floor && indent > 0 && levels < 3; {
		start := floor + bytes.LastIndexByte(h.Text[floor:end], '\n') + 1
		line := h.Text[start:end]
		if end = start - 1; len(bytes.TrimSpace(line)) == 0 || indentOf(line) >= indent {
			continue
		}
		indent, levels = indentOf(line), levels+1
		words := namesIn(line[:min(len(line), 4*maxName)])
		if slices.Contains(words, table) || len(words) > 1 && words[0] == "model" && words[1] == model {
			return true
		}
		if slices.ContainsFunc(words, func(word string) bool { return h.live.columns[[2]string{"", word}] != nil }) {
			return false
		}
	}
	return false
}

func indentOf(line []byte) int {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return n
}
