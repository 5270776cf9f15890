package claim

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
)

// A Heuristic names a reason why a number is no claim about the present.
type Heuristic string

// The heuristics. Their names are part of the output.
const (
	SectionPrefix      Heuristic = "section-prefix"
	HyphenatedCompound Heuristic = "hyphenated-compound"
	BillNumber         Heuristic = "bill-number"
	LegalYear          Heuristic = "legal-year"
	VersionHistoryRow  Heuristic = "version-history-row"
	PastNarrative      Heuristic = "past-narrative"
	PastKeyword        Heuristic = "past-keyword"
	RecordFile         Heuristic = "record-file"
	RecordSection      Heuristic = "record-section"
)

// IsWeak reports whether proof from history may overrule the heuristic. A real
// statement about the past was true when written, so proof says nothing of it.
func (h Heuristic) IsWeak() bool { return h == PastKeyword }

var (
	sectionWords = english.WordList(`section sections article articles phase phases chapter chapters step steps part parts
		title titles tier level stage wave round layer gate table figure appendix annex clause item option page line
		version pr issue sprint week day task lesson module class type category`)
	billWords = english.WordList("ab sb hb hr bill law act regulation directive decree order resolution iso rfc sp")
)

// CountHeuristic returns the heuristic that suppresses a count, or "".
func (d *Doc) CountHeuristic(c Count) Heuristic {
	if c.Form == Phrase || c.Form == Compound {
		if h := numberHeuristic(d.Text, c); h != "" {
			return h
		}
	}
	return d.PastHeuristic(c.Start, c.End)
}

func numberHeuristic(text []byte, c Count) Heuristic {
	if byteAt(text, c.Start-1) == '-' && english.IsLetter(byteAt(text, c.Start-2)) {
		return HyphenatedCompound
	}
	end := skipBack(text, c.Start)
	word := text[wordStart(text, end):end]
	inDigits := english.IsDigit(text[c.Start])
	switch {
	case sectionWords.Has(word) && (inDigits || word[0] < 'a'), bytes.HasSuffix(text[:end], []byte("§")):
		return SectionPrefix
	case billWords.Has(word) && inDigits && word[0] < 'a':
		return BillNumber
	case c.NumberEnd-c.Start == 4 && c.Value >= 1800 && c.Value < 2100 && text[c.NounStart] < 'a':
		return LegalYear
	}
	return ""
}

// PastHeuristic returns the heuristic by which text[start:end] speaks of the
// past, or "".
func (d *Doc) PastHeuristic(start, end int) Heuristic {
	if d.IsRecord() {
		return RecordFile
	}
	if isVersionHistoryRow(d.Text, start) {
		return VersionHistoryRow
	}
	narrative := narrativeHeuristic(d.Text, start, end)
	if narrative != PastNarrative && d.inRecordSection(start) {
		return RecordSection
	}
	return narrative
}

var (
	dateRegexp = lazy.Regexp(`(?i)\b(19|20)\d\d[-/][01]\d\b|\b[0-3]?\d/[0-3]?\d/20\d\d\b|` +
		`\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?(st|nd|rd|th)?,? )?20\d\d\b`)
)

func hasDottedDigits(text []byte) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '.' && english.IsDigit(text[i-1]) && english.IsDigit(text[i+1]) {
			return true
		}
	}
	return false
}

// hasDate looks for a year before it pays for the regexp.
func hasDate(text []byte) bool {
	for i := 0; i+4 <= len(text); i++ {
		century := text[i] == '2' && text[i+1] == '0' || text[i] == '1' && text[i+1] == '9'
		if century && english.IsDigit(text[i+2]) && english.IsDigit(text[i+3]) && dateRegexp().Match(text[max(0, i-24):min(len(text), i+12)]) {
			return true
		}
	}
	return false
}

// maxRow bounds how far back a table row's first cells are looked for.
const maxRow = 4096

func isVersionHistoryRow(text []byte, at int) bool {
	start := max(0, at-maxRow)
	// Only the forward search is vectorised, and on a very long line there is nothing to find.
	if before := text[start:at]; bytes.IndexByte(before, '\n') >= 0 {
		start += bytes.LastIndexByte(before, '\n') + 1
	}
	if byteAt(text, skipForward(text, start)) != '|' {
		return false
	}
	_, end := LineAround(text, at)
	row := text[start:end]
	if len(row) > 2*reach {
		row = slices.Concat(row[:reach], row[len(row)-reach:])
	}
	return hasDottedDigits(row) && hasDate(row)
}

// The parts that a word can play in a narrative.
const (
	tellsPast = iota + 1
	hintsPast
	opensPair
)

var (
	pastPairs = map[string]Heuristic{
		"completed at": PastNarrative, "before gate": PastNarrative, "false positive": PastNarrative,
		"false positives": PastNarrative, "in window": PastNarrative, "of window": PastNarrative,
		"recurring class": PastNarrative, "subagent a": PastNarrative, "subagent b": PastNarrative,
		"subagent c": PastNarrative, "back then": PastNarrative, "at launch": PastNarrative,
		"first release": PastNarrative, "initial release": PastNarrative, "now ships": PastKeyword,
	}
	narrativeRoles = func() *english.Lexicon[int] {
		roles := map[string]int{
			"previously": tellsPast, "originally": tellsPast, "historically": tellsPast, "formerly": tellsPast,
			"initially": tellsPast, "past": hintsPast, "earlier": hintsPast, "sweep": opensPair,
		}
		for pair := range pastPairs {
			first, _, _ := strings.Cut(pair, " ")
			roles[first] = opensPair
		}
		return english.NewLexicon(roles)
	}()
	// pastVerbs make a statement past when they lead up to its number.
	pastVerbs = english.Set("had was were shipped contained included held provided offered said started began launched grew went")
)

func narrativeHeuristic(text []byte, start, end int) Heuristic {
	from, to := SentenceAround(text, start, end)
	// A dated sentence stays true, as does the left side of "27 commands → 3".
	if hasDate(text[from:to]) || isLogEntry(text, start, to) || leadsToOtherNumber(text[end:to]) {
		return PastNarrative
	}
	var found Heuristic
	for word, rest := nextWord(text[from:to]); len(word) > 0; word, rest = nextWord(rest) {
		switch role, _ := narrativeRoles.Find(word); role {
		case tellsPast:
			return PastNarrative
		case hintsPast:
			found = PastKeyword
		case opensPair:
			next, _ := nextWord(rest)
			h := pastPairs[strings.ToLower(string(word)+" "+string(next))]
			if h == PastNarrative || equalFold(word, "sweep") && english.IsDigit(byteAt(next, 0)) {
				return PastNarrative
			}
			found = cmp.Or(h, found)
		}
	}
	lead, _ := wordsBefore(text, start, 4)
	first, second := nth(lead, 0), nth(lead, 1)
	if pastVerbs[first] || pastVerbs[second] && (first == "with" || first == "from" || first == "only" || first == "just") ||
		first == "from" && (second == "up" || second == "down") || second == "to" && nth(lead, 2) == "used" {
		return PastNarrative
	}
	return found
}

func leadsToOtherNumber(after []byte) bool {
	for _, arrow := range []string{" → ", " -> "} {
		if rest, ok := bytes.CutPrefix(after, []byte(arrow)); ok {
			return english.IsDigit(byteAt(rest, 0)) || byteAt(rest, 0) == 'v'
		}
	}
	return false
}

var pullRequest = lazy.Regexp(`\(#\d+\)\W*$`)

// isLogEntry spots a line that opens with a date, and a commit's subject, which ends in "(#12)".
func isLogEntry(text []byte, at, sentenceEnd int) bool {
	floor := max(0, at-maxRow)
	line := text[floor+bytes.LastIndexByte(text[floor:at], '\n')+1 : at]
	_, end := LineAround(text, at)
	tail := text[at:min(end, sentenceEnd)]
	return hasDate(line[:min(len(line), 24)]) || bytes.Contains(tail, []byte("(#")) && pullRequest().Match(tail)
}
