package claim

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/preflight/preflight/internal/english"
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
	sectionWords = english.Set(`section sections article articles phase phases chapter chapters step steps part parts
		title titles tier level stage wave round layer gate table figure appendix annex clause item option page line
		version pr issue sprint week day task lesson module class type category`)
	billWords = english.Set("ab sb hb hr bill law act regulation directive decree order resolution iso rfc sp")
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
	case isIn(sectionWords, word) && (inDigits || word[0] < 'a'), bytes.HasSuffix(text[:end], []byte("§")):
		return SectionPrefix
	case isIn(billWords, word) && inDigits && word[0] < 'a':
		return BillNumber
	case c.NumberEnd-c.Start == 4 && c.Value >= 1800 && c.Value < 2100 && text[c.NounStart] < 'a':
		return LegalYear
	}
	return ""
}

// PastHeuristic returns the heuristic by which text[start:end] speaks of the
// past, or "".
func (d *Doc) PastHeuristic(start, end int) Heuristic {
	if d.record == nil {
		d.record = new(IsRecord(d.Path))
	}
	if *d.record {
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
	dateRegexp = regexp.MustCompile(`(?i)\b(19|20)\d\d[-/][01]\d\b|\b[0-3]?\d/[0-3]?\d/20\d\d\b|` +
		`\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?(st|nd|rd|th)?,? )?20\d\d\b`)
	versionRegexp = regexp.MustCompile(`\d\.\d`)
)

// hasDate looks for a year before it pays for the regexp.
func hasDate(text []byte) bool {
	return (bytes.Contains(text, []byte("20")) || bytes.Contains(text, []byte("19"))) && dateRegexp.Match(text)
}

// maxRow bounds how far back a table row's first cells are looked for.
const maxRow = 4096

func isVersionHistoryRow(text []byte, at int) bool {
	floor := max(0, at-maxRow)
	start := floor + bytes.LastIndexByte(text[floor:at], '\n') + 1
	if byteAt(text, skipForward(text, start)) != '|' {
		return false
	}
	_, end := LineAround(text, at)
	row := text[start:end]
	if len(row) > 2*reach {
		row = slices.Concat(row[:reach], row[len(row)-reach:])
	}
	return versionRegexp.Match(row) && hasDate(row)
}

var (
	pastWords = english.Set("previously originally historically formerly initially")
	pastPairs = map[[2]string]bool{
		{"completed", "at"}: true, {"before", "gate"}: true, {"false", "positive"}: true, {"false", "positives"}: true,
		{"in", "window"}: true, {"of", "window"}: true, {"recurring", "class"}: true,
		{"subagent", "a"}: true, {"subagent", "b"}: true, {"subagent", "c"}: true,
		{"back", "then"}: true, {"at", "launch"}: true, {"first", "release"}: true, {"initial", "release"}: true,
	}
	// pastVerbs make a statement past when they lead up to its number.
	pastVerbs     = english.Set("had was were shipped contained included held provided offered said started began launched grew went")
	weakPastWords = english.Set("past earlier")
)

func narrativeHeuristic(text []byte, start, end int) Heuristic {
	from, to := SentenceAround(text, start, end)
	words := english.Words(string(text[from:to]))
	var found Heuristic
	for i, word := range words {
		next := nth(words, i+1)
		switch {
		case pastWords[word], pastPairs[[2]string{word, next}], word == "sweep" && next != "" && english.IsDigit(next[0]):
			return PastNarrative
		case weakPastWords[word], word == "now" && next == "ships":
			found = PastKeyword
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
