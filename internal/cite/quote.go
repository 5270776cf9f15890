package cite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/preflight/preflight/internal/lazy"
)

const (
	// wrapLines is how far a quote may run beyond the cited lines.
	wrapLines = 8
	// minQuote is the length, without spaces, from which a few words identify a line.
	// Less than that, or one word, must be half of the line.
	minQuote = 8
	// minPhrase is the number of words from which a piece is more than a name.
	minPhrase = 4
)

var ellipses = strings.NewReplacer("[...]", "...", "[…]", "...", "…", "...")

var quotedPiece = lazy.Regexp("(?s)```\\w*\n(.+?)```|``(.+?)``|`([^`]+)`|“([^”]+)”|\"((?:[^\"\\\\]|\\\\.)+)\"|\\B'([^\n]+?)'\\B")

// A piece is a part of evidence that may be a quote.
type piece struct {
	runs        [][]string // with "..." between them
	size, words int
	isMarked    bool // as a quote
}

// pieces returns those of evidence, the longest first.
func pieces(evidence string) (all []piece) {
	add := func(text string, isMarked bool) {
		q := piece{words: len(strings.Fields(text)), isMarked: isMarked}
		for part := range strings.SplitSeq(ellipses.Replace(text), "...") {
			if run := tokens(part); len(run) > 0 {
				q.runs, q.size = append(q.runs, run), q.size+size(run)
			}
		}
		if q.size > 0 {
			all = append(all, q)
		}
	}
	for _, match := range quotedPiece().FindAllStringSubmatch(evidence, -1) {
		add(strings.Join(match[1:], ""), true)
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(append(strings.Split(evidence, "\n"), evidence)))) {
		add(text, false)
		if inner, ok := strings.CutPrefix(strings.TrimSpace(text), `"`); ok {
			add(strings.TrimSuffix(inner, `"`), false)
		}
	}
	slices.SortStableFunc(all, func(a, b piece) int { return b.size - a.size })
	return all
}

// find returns the first of the lines from first to last that a piece quotes.
func (p *passage) find(q piece, first, last int) (int, bool) {
	for start := range p.matches(q.runs[0], p.start(first-wrapLines), p.start(last+1)) {
		end, ok := p.follow(q.runs[1:], start+len(q.runs[0]))
		line := max(first, p.lineOf(start))
		isTelling := q.size >= minQuote && q.words > 1 || 2*q.size >= size(p.line(line))
		if ok && end > p.starts[first] && isTelling {
			return line, true
		}
	}
	return 0, false
}

// follow returns the end of the runs after a gap. A short one, which any line might hold, must be on the same line.
func (p *passage) follow(runs [][]string, end int) (int, bool) {
	for _, run := range runs {
		limit := p.lineOf(end-1) + 1
		if size(run) >= minQuote {
			limit += wrapLines
		}
		start, ok := p.first(run, end, p.start(limit))
		if !ok {
			return 0, false
		}
		end = start + len(run)
	}
	return end, true
}

// misquotes reports whether a piece is a line, or part of it, with other numbers.
func misquotes(q piece, line []string) bool {
	if len(q.runs) > 1 || len(q.runs[0]) > len(line) {
		return false
	}
	isNumber := func(token string) bool { return strings.ContainsFunc(token, unicode.IsDigit) }
	for run := q.runs[0]; len(line) >= len(run); line = line[1:] {
		if here := line[:len(run)]; !slices.Equal(here, run) && slices.EqualFunc(here, run, func(a, b string) bool { return a == b || isNumber(a) && isNumber(b) }) {
			return true
		}
	}
	return false
}

// isOutweighed reports whether a name that is on a line only stands beside, or inside, a false quote.
func (p *passage) isOutweighed(name piece, line int, all []piece) bool {
	// "12 skills" is a claim in itself, and its correction may well be quoted beside it.
	isClaim := slices.ContainsFunc(name.runs[0], func(token string) bool { return unicode.IsDigit(rune(token[0])) })
	return name.words < minPhrase && name.size < size(p.line(line)) && slices.ContainsFunc(all, func(q piece) bool {
		if !isClaim && q.isMarked && q.words > 1 && (q.size > name.size || q.words >= name.words) {
			_, isReal := p.find(q, 0, len(p.starts)-2)
			return !isReal
		}
		return q.size > name.size && misquotes(q, p.line(line))
	})
}

// Quoted reports whether evidence quotes a line of a place, and returns that line.
func (r *Reader) Quoted(at Place, evidence string) (Place, bool) {
	lines, _ := r.Lines(at.Path) // a file that cannot be read has no line
	if at.Line < 1 || at.Line > len(lines) {
		return at, false
	}
	p, first, last := r.passageOf(at.Path, lines), at.Line-1, min(max(at.Line, at.End), len(lines))-1
	found := func(i int) (Place, bool) { return Place{at.Path, i + 1, i + 1}, true }
	all := pieces(evidence)
	for _, q := range all {
		if i, ok := p.find(q, first, last); ok {
			if p.isOutweighed(q, i, all) {
				break
			}
			return found(i)
		}
	}
	// A whole line may stand in the evidence with no marks round it.
	whole := newPassage([]string{evidence})
	for i := first; i <= last; i++ {
		if line := p.line(i); size(line) >= minQuote {
			if _, ok := whole.first(line, 0, len(whole.tokens)); ok {
				return found(i)
			}
		}
	}
	return at, false
}

func (r *Reader) passageOf(name string, lines []string) *passage {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.passages[name] == nil {
		r.passages[name] = newPassage(lines)
	}
	return r.passages[name]
}
