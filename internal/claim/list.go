package claim

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/prefilter"
)

// A List is a lead-in that says how many items follow it.
type List struct {
	Count
	NounText string
	Items    int
	// Following is set for "the following three", which can mean nothing else.
	Following bool
}

var leadInEnds = prefilter.New([]prefilter.Pattern{
	prefilter.Literal(":\n"), prefilter.Literal(":\r\n"), prefilter.Literal(":**\n"), prefilter.Literal(":**\r\n"),
	prefilter.Literal(": \n"), prefilter.Literal(": \r\n"),
})

// Lists returns the lead-ins of a doc that give a number, with their lists' lengths.
func (d *Doc) Lists() []List {
	var lists []List
	leadInEnds.Each(d.Text, func(_, colon int) {
		rest := d.Text[colon+bytes.IndexByte(d.Text[colon:], '\n')+1:]
		first := bytes.TrimLeft(rest[:min(len(rest), reach)], " \t\r\n")
		if _, _, isItem := itemMarker(first); !isItem {
			return
		}
		stated := leadInCounts(d.Text, colon)
		if len(stated) == 0 || d.Outline().FenceAt(colon) != nil {
			return
		}
		lineStart, _ := LineAround(d.Text, colon)
		items := countItems(rest, d.Text[lineStart:colon])
		if items == 0 {
			return
		}
		// Of several numbers, one that is right, or else the last, is the list's.
		chosen := stated[len(stated)-1]
		for _, l := range stated {
			if l.Value == items || l.Following && chosen.Value != items {
				chosen = l
			}
		}
		chosen.Items = items
		lists = append(lists, chosen)
	})
	return lists
}

// measures are plurals that a number measures by, and no list is made of.
var measures = english.WordList(`seconds minutes hours days weeks months years times lines bytes bits characters words tokens
	points spaces digits sentences`)

// leadInCounts returns each "three steps" of the sentence that ends at a colon.
func leadInCounts(text []byte, colon int) []List {
	from, _ := SentenceAround(text, colon, colon)
	var lists []List
	for word, rest := nextWord(text[from:colon]); len(word) > 0; word, rest = nextWord(rest) {
		end := colon - len(rest)
		start := end - len(word)
		if word[len(word)-1] != 's' || measures.Has(word) || !english.IsPlural(strings.ToLower(string(word))) {
			continue
		}
		n, form, ok := numberBefore(text, start)
		if !ok || form != Phrase || n.start < from || n.value < 2 || n.value > maxItems {
			continue
		}
		c := newCount(text, 0, n, form, start, end)
		lead, _ := wordsBefore(text, n.start, 2)
		isPart := isRange(text, n.start) || partLeads[nth(lead, 0)]
		if c.Bound == Exact && !isPart && numberHeuristic(text, c) == "" {
			lists = append(lists, List{Count: c, NounText: string(word), Following: nth(lead, 0) == "following"})
		}
	}
	return lists
}

var partLeads = english.Set("to or least most than first last top every per max")

const maxItems = 99

// itemMarker reads "- " or "3. " at the start of a line.
func itemMarker(line []byte) (mark byte, number int, ok bool) {
	digits := len(line) - len(bytes.TrimLeft(line, digits))
	mark = byteAt(line, digits)
	isBullet := digits == 0 && (mark == '-' || mark == '*' || mark == '+')
	number, _ = strconv.Atoi(string(line[:digits]))
	return mark, number, (isBullet || digits > 0 && (mark == '.' || mark == ')')) && byteAt(line, digits+1) == ' '
}

// maxListBytes bounds how far one list is followed.
const maxListBytes = 64 << 10

// countItems counts the items of the list that opens a text. It is 0 if those
// are not under the lead-in but beside it, in the list that it is an item of.
func countItems(text, leadIn []byte) int {
	indentOf := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	var mark byte
	items, indent, last := 0, 0, 0
	blank, fenced, broken := false, false, false
	for line := range bytes.Lines(text[:min(len(text), maxListBytes)]) {
		body := bytes.TrimSpace(line)
		isFence := bytes.HasPrefix(body, []byte("```")) || bytes.HasPrefix(body, []byte("~~~"))
		m, number, isItem := itemMarker(body)
		switch {
		case isFence || fenced:
			fenced = fenced != isFence
		case len(body) == 0:
		case items == 0:
			if _, _, inList := itemMarker(bytes.TrimLeft(leadIn, " \t")); inList && indentOf(line) <= indentOf(leadIn) {
				return 0
			}
			items, mark, indent, last = 1, m, indentOf(line), number
		case indentOf(line) > indent+1:
		case isItem && m == mark && indentOf(line) >= indent && (number == last+1 || !broken && (number == last || number > 1)):
			items, last, broken = items+1, number, false
		case body[0] == '#' || isItem && (m == mark || last == 0) || last == 0 && blank:
			return items
		default:
			// A numbered list may go on after a paragraph.
			broken = broken || blank
		}
		blank = len(body) == 0
	}
	return items
}
