package stale

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
)

// mayFix is false for whatever may be about the past, even with the heuristics
// off. Of the weak keywords, only "now ships" speaks of the present.
// To change a heading would also break the doc's links to it.
func mayFix(doc *claim.Doc, at int, h claim.Heuristic) bool {
	if doc.InLinkedHeading(at) {
		return false
	}
	if !h.IsWeak() {
		return h == ""
	}
	start, _ := claim.SentenceAround(doc.Text, at, at)
	return bytes.Contains(bytes.ToLower(doc.Text[start:at]), []byte("now ships"))
}

// isRepeatedInLink reports whether a version stands again on its line, in an
// address that is no claim. A fix would make the text and the link disagree.
func isRepeatedInLink(text []byte, version claim.Version, nearby []claim.Version) bool {
	at, end := claim.LineAround(text, version.Start)
	for literal := text[version.Start:version.End]; ; at += len(literal) {
		i := bytes.Index(text[at:end], literal)
		if i < 0 {
			return false
		}
		word := text[at : at+i]
		word = word[bytes.LastIndexAny(word, " (\"")+1:]
		at += i
		isClaim := func(other claim.Version) bool { return other.Start == at && other.Cue > claim.Mention }
		if at != version.Start && bytes.Contains(word, []byte("/")) && !slices.ContainsFunc(nearby, isClaim) {
			return true
		}
	}
}

// followsArticle reports whether "a" or "an" stands right before an offset.
func followsArticle(text []byte, at int) bool {
	words := bytes.Fields(bytes.ToLower(bytes.TrimRight(text[max(0, at-8):at], "*_`[")))
	return len(words) > 0 && slices.Contains([]string{"a", "an"}, string(words[len(words)-1]))
}

// takesAn reports whether a number is spoken with a vowel first: eight, eleven, eighty.
func takesAn(n int) bool {
	for n >= 1000 {
		n /= 1000
	}
	return n == 11 || n == 18 || strconv.Itoa(n)[0] == '8'
}

// fixTo returns the fix that gives a size. There is none if the words round it
// would have to change too: to a singular, or from "a" to "an".
func (c *countClaim) fixTo(size int) *finding.Fix {
	if c.fix == nil || size < 2 || c.hasArticle && takesAn(size) != takesAn(c.Value) {
		return nil
	}
	fix := *c.fix
	fix.Text = respellCount(fix.Text, size)
	return &fix
}

// respellCount writes a number in the manner of the old one.
func respellCount(old string, n int) string {
	if english.IsDigit(old[0]) || n > english.LargestSpelled {
		digits := strconv.Itoa(n)
		for i := len(digits) - 3; i > 0 && strings.Contains(old, ","); i -= 3 {
			digits = digits[:i] + "," + digits[i:]
		}
		return digits
	}
	word := english.Spell(n)
	if strings.Contains(old, " ") {
		word = strings.ReplaceAll(word, "-", " ")
	}
	switch second := strings.IndexAny(word, "- ") + 1; {
	case old == strings.ToUpper(old):
		return strings.ToUpper(word)
	case old == strings.ToLower(old):
		return word
	case old[1:] != strings.ToLower(old[1:]) && second > 0: // Twenty-One
		word = word[:second] + strings.ToUpper(word[second:second+1]) + word[second+1:]
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// fixTo returns the fix that gives a version, in as many parts as the claim has.
func (c *versionClaim) fixTo(actual *facts.Version) *finding.Fix {
	// A doc may well be meant to give the last release, and not the next.
	if c.fix == nil || actual.Pre != "" {
		return nil
	}
	fix := *c.fix
	fix.Text, _, _ = strings.Cut(actual.Value, "+")
	if parts := strings.Split(fix.Text, "."); c.Parts < 3 && len(parts) >= c.Parts {
		fix.Text = strings.Join(parts[:c.Parts], ".")
		if strings.HasSuffix(strings.ToLower(c.Literal), ".x") {
			fix.Text += c.Literal[len(c.Literal)-2:]
		}
	}
	return &fix
}
