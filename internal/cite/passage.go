package cite

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

var ignoredMarks = strings.NewReplacer("*", "", "`", "", `\`, "", "“", `"`, "”", `"`, "‘", "'", "’", "'", "…", "...")

// tokens splits text into whole words, whole numbers and single marks. It drops what a model changes
// when it copies: white space, emphasis, escapes, the style of quotes, and the marks that open a comment.
func tokens(s string) (all []string) {
	for line := range strings.Lines(ignoredMarks.Replace(s)) {
		runes := []rune(strings.TrimLeft(line, " \t>#/"))
		for start, end := 0, 1; start < len(runes); start, end = end, end+1 {
			for isWord(runes[start]) && end < len(runes) && continuesWord(runes, end) {
				end++
			}
			if token := strings.Trim(string(runes[start:end]), "_"); token != "" && !unicode.IsSpace(runes[start]) {
				all = append(all, token)
			}
		}
	}
	return all
}

// isWord leaves out the scripts that put no space between words.
func isWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// continuesWord keeps 1.2.3 and 1,200 whole.
func continuesWord(runes []rune, i int) bool {
	return isWord(runes[i]) || (runes[i] == '.' || runes[i] == ',') && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
}

func size(tokens []string) (bytes int) {
	for _, token := range tokens {
		bytes += len(token)
	}
	return bytes
}

// A passage is lines of tokens, indexed so that a search need not read them all.
type passage struct {
	tokens []string
	starts []int // of each line, and of what follows the last
	places map[string][]int
}

func newPassage(lines []string) *passage {
	p := &passage{starts: []int{0}, places: map[string][]int{}}
	for _, line := range lines {
		p.tokens = append(p.tokens, tokens(line)...)
		p.starts = append(p.starts, len(p.tokens))
	}
	for i, token := range p.tokens {
		p.places[token] = append(p.places[token], i)
	}
	return p
}

func (p *passage) line(i int) []string { return p.tokens[p.starts[i]:p.starts[i+1]] }

func (p *passage) lineOf(token int) int {
	next, _ := slices.BinarySearch(p.starts, token+1)
	return next - 1
}

// start returns the first token of a line, which may lie beyond either end.
func (p *passage) start(line int) int { return p.starts[max(0, min(line, len(p.starts)-1))] }

// matches yields each start of a run of tokens, from one token up to another.
func (p *passage) matches(run []string, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		rarest := 0
		for i, token := range run {
			if len(p.places[token]) < len(p.places[run[rarest]]) {
				rarest = i
			}
		}
		places := p.places[run[rarest]]
		skipped, _ := slices.BinarySearch(places, from+rarest)
		for _, place := range places[skipped:] {
			start := place - rarest
			if start >= to || start+len(run) > len(p.tokens) || slices.Equal(p.tokens[start:start+len(run)], run) && !yield(start) {
				return
			}
		}
	}
}

func (p *passage) first(run []string, from, to int) (int, bool) {
	for start := range p.matches(run, from, to) {
		return start, true
	}
	return 0, false
}
