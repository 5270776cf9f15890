package claim

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/english"
)

const (
	maxWord       = 40  // bytes in a word
	maxDecoration = 160 // bytes of markup between two words
)

// skipBack steps back over spaces and over markup that a reader does not see:
// emphasis, link targets, tags, comments, and one wrapped line.
func skipBack(text []byte, at int) int {
	floor := max(0, at-maxDecoration)
	for at > floor {
		switch text[at-1] {
		case ' ', '\t', '\r', '*', '_', '`', '[', ']':
			at--
		case '\n':
			if !wraps(text, at-1) {
				return at
			}
			at--
		case ')':
			open := bytes.LastIndexByte(text[floor:at], '(')
			if open < 0 || byteAt(text, floor+open-1) != ']' {
				return at
			}
			at = floor + open
		case '>':
			open := bytes.LastIndexAny(text[floor:at], "<\n")
			switch {
			case open >= 0 && text[floor+open] == '<' && isInlineTag(text[floor+open:at]):
				at = floor + open
			case open >= 0 && len(bytes.Trim(text[floor+open:at], "\n >")) == 0:
				at = floor + open + 1
			default:
				return at
			}
		case 0xA0: // a no-break space
			if byteAt(text, at-2) != 0xC2 {
				return at
			}
			at -= 2
		case ';':
			if !bytes.HasSuffix(text[:at], []byte("&nbsp;")) {
				return at
			}
			at -= len("&nbsp;")
		default:
			return at
		}
	}
	return at
}

var inlineTags = english.Set("a b br code em i kbd mark small span strong sub sup u")

func isInlineTag(tag []byte) bool {
	if bytes.HasPrefix(tag, []byte("<!--")) {
		return true
	}
	name := bytes.TrimLeft(tag, "</")
	if i := bytes.IndexAny(name, " />"); i >= 0 {
		name = name[:i]
	}
	return inlineTags[string(name)]
}

// skipForward steps over spaces, emphasis, link targets and tags on one line.
func skipForward(text []byte, at int) int {
	limit := min(len(text), at+maxDecoration)
	for at < limit {
		switch text[at] {
		case ' ', '\t', '*', '_', '`', '[':
			at++
		case ']':
			at++
			if byteAt(text, at) == '(' {
				at += bytes.IndexByte(text[at:max(at, limit)], ')') + 1
			}
		case '<':
			end := bytes.IndexByte(text[at:limit], '>')
			if end < 0 || !isInlineTag(text[at:at+end+1]) {
				return at
			}
			at += end + 1
		default:
			return at
		}
	}
	return at
}

// wordStart returns where the word that ends at an offset begins. A word may
// hold hyphens and slashes, and a number its commas.
func wordStart(text []byte, end int) int {
	at, floor := end, max(0, end-maxWord)
	for at > floor {
		b := text[at-1]
		switch {
		case english.IsAlnum(b), b == '/':
			at--
		case b == '-' && at < end && english.IsAlnum(byteAt(text, at-2)):
			at--
		case b == ',' && at < end && english.IsDigit(text[at]) && english.IsDigit(byteAt(text, at-2)):
			at--
		case b >= utf8.RuneSelf:
			r, size := utf8.DecodeLastRune(text[:at])
			if !unicode.Is(unicode.Latin, r) {
				return at
			}
			at -= size
		default:
			return at
		}
	}
	return at
}

// lettersEnd returns the end of the run of letters at an offset.
func lettersEnd(text []byte, at int) int {
	for limit := min(len(text), at+maxWord); at < limit && english.IsLetter(text[at]); {
		at++
	}
	return at
}

// nextWord returns the first run of letters and digits, and what follows it.
func nextWord(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && !english.IsAlnum(text[start]) {
		start++
	}
	end := start
	for end < len(text) && english.IsAlnum(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// hasWord reports whether a text has one of the words.
func hasWord(text []byte, words *english.Lexicon[bool]) bool {
	for word, rest := nextWord(text); len(word) > 0; word, rest = nextWord(rest) {
		if words.Has(word) {
			return true
		}
	}
	return false
}

// wordsBefore returns up to n lower-case words that lead up to an offset with
// no punctuation between them, nearest first, and the offset before them.
func wordsBefore(text []byte, at, n int) (words []string, rest int) {
	for words = make([]string, 0, n); len(words) < n; {
		at = skipBack(text, at)
		start := wordStart(text, at)
		if start == at {
			break
		}
		words, at = append(words, strings.ToLower(string(text[start:at]))), start
	}
	return words, skipBack(text, at)
}

// nth returns a word of a list, or "" past its end.
func nth(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}
