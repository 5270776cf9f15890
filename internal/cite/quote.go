package cite

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
)

const (
	// wrapLines is how far a quote may run beyond the cited lines.
	wrapLines = 8
	// minQuote is the length from which a few words identify a line. Less than
	// that, or one word, must be half of the line.
	minQuote = 10
)

var (
	ignoredMarks = strings.NewReplacer("*", "", "`", "", `\`, "", "“", `"`, "”", `"`, "‘", "'", "’", "'", "…", "...")
	quotedPiece  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?s)```\\w*\n(.+?)```|``(.+?)``|`([^`]+)`|“([^”]+)”|\"((?:[^\"\\\\]|\\\\.)+)\"|\\B'([^\n]+?)'\\B")
	})
)

// normal drops what a model changes when it copies a line: white space, emphasis,
// escapes, the style of quotes, and the marks that open a comment.
func normal(s string) string {
	var words []string
	for line := range strings.Lines(ignoredMarks.Replace(s)) {
		words = append(words, strings.Fields(strings.TrimLeft(line, " \t>#/"))...)
	}
	return strings.Join(words, " ")
}

// pieces returns the parts of evidence that may be a quote, the longest first.
func pieces(evidence string) []string {
	all := append(strings.Split(evidence, "\n"), evidence)
	for _, match := range quotedPiece().FindAllStringSubmatch(evidence, -1) {
		all = append(all, strings.Join(match[1:], ""))
	}
	for i := range all {
		all[i] = normal(all[i])
		if inner, ok := strings.CutPrefix(all[i], `"`); ok {
			all = append(all, strings.TrimSuffix(inner, `"`))
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// A passage is lines joined as normal text.
type passage struct {
	text   string
	starts []int // of each line, and of what follows the last
}

func newPassage(lines []string) (p passage) {
	var joined strings.Builder
	for _, line := range lines {
		p.starts = append(p.starts, joined.Len())
		if line = normal(line); line != "" {
			joined.WriteString(line + " ")
		}
	}
	return passage{joined.String(), append(p.starts, joined.Len())}
}

func (p passage) line(i int) string { return strings.TrimSpace(p.text[p.starts[i]:p.starts[i+1]]) }

// find returns the first of the lines from first to last that a quote touches.
// A quote may leave out words with "...".
func (p passage) find(quote string, first, last int) (int, bool) {
	parts := slices.DeleteFunc(strings.Split(quote, "..."), func(part string) bool { return strings.TrimSpace(part) == "" })
	for from := 0; len(parts) > 0; {
		start, end := -1, from
		for _, part := range parts {
			part = strings.TrimSpace(part)
			i := strings.Index(p.text[end:], part)
			if i < 0 {
				return 0, false
			}
			if start < 0 {
				start = end + i
			}
			end += i + len(part)
		}
		if start >= p.starts[last+1] {
			break
		}
		line := max(first, sort.SearchInts(p.starts, start+1)-1)
		isTelling := len(quote) >= minQuote && strings.Contains(quote, " ") || 2*len(quote) >= len(p.line(line))
		if end > p.starts[first] && isTelling {
			return line, true
		}
		from = start + 1
	}
	return 0, false
}

// Quoted reports whether evidence quotes a line of a place, and returns that line.
func (r *Reader) Quoted(at Place, evidence string) (Place, bool) {
	lines, _ := r.Lines(at.Path) // a file that cannot be read has no line
	if at.Line < 1 || at.Line > len(lines) {
		return at, false
	}
	end := min(max(at.Line, at.End), len(lines))
	top := max(0, at.Line-1-wrapLines)
	p, first, last := newPassage(lines[top:min(len(lines), end+wrapLines)]), at.Line-1-top, end-1-top
	found := func(i int) (Place, bool) { return Place{at.Path, top + i + 1, top + i + 1}, true }
	for _, quote := range pieces(evidence) {
		if i, ok := p.find(quote, first, last); ok {
			return found(i)
		}
	}
	// A whole line may stand in the evidence with no marks round it.
	whole := normal(evidence)
	for i := first; i <= last; i++ {
		if line := p.line(i); len(line) >= minQuote && strings.Contains(whole, line) {
			return found(i)
		}
	}
	return at, false
}
