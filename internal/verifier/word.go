package verifier

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expansionLimit bounds the bytes that braces, or globs, may expand to.
const expansionLimit = 256 << 10

// A word is one argument, before its glob is expanded.
type word struct {
	text string // with quotes removed
	glob string // with quoted wildcards escaped; empty if it has no others
}

// words expands the braces of arg and removes its quotes.
func (p *parser) words(arg *syntax.Word) ([]word, error) {
	source := p.text(arg)
	syntax.SplitBraces(arg)
	var words []word
	for alternative, err := range expand.BracesSeq(nil, arg) {
		if err != nil || p.wordBytes > expansionLimit {
			return nil, refuseExpansion(source)
		}
		var b wordBuilder
		for _, part := range alternative.Parts {
			if !b.addPart(part) {
				return nil, refuse("%q holds a substitution, a variable or ~, which is not allowed; put a pattern in single quotes", source)
			}
		}
		// Empty parts count too, or {,}{,}... would cost time but no bytes.
		p.wordBytes += len(b.text) + len(alternative.Parts) + 1
		if len(b.text) > 0 || b.quoted {
			words = append(words, b.word())
		}
	}
	return words, nil
}

func refuseExpansion(source string) error {
	return refuse("%q expands to more than %d KiB; name a directory instead", source, expansionLimit>>10)
}

type wordBuilder struct {
	text, glob   []byte
	quoted, wild bool
}

func (b *wordBuilder) word() word {
	w := word{text: unarmour(string(b.text))}
	if b.wild {
		w.glob = unarmour(string(b.glob))
	}
	return w
}

// addPart reports whether part is plain text.
func (b *wordBuilder) addPart(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		if len(b.text) == 0 && !b.quoted && strings.HasPrefix(part.Value, "~") {
			return false
		}
		b.addUnquoted(part.Value)
		return true
	case *syntax.SglQuoted:
		b.addQuoted(part.Value)
		return !part.Dollar
	case *syntax.DblQuoted:
		b.quoted = true
		for _, inner := range part.Parts {
			lit, ok := inner.(*syntax.Lit)
			if !ok {
				return false
			}
			b.addQuoted(doubleQuoteEscapes.Replace(lit.Value))
		}
		return !part.Dollar
	}
	return false
}

var doubleQuoteEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")

func (b *wordBuilder) addUnquoted(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			b.addQuoted(text[i : i+1])
		case c == '\\' || c == '{' || c == '}':
			b.addQuoted(text[i : i+1])
		default:
			b.wild = b.wild || strings.IndexByte(wildcards, c) >= 0
			b.text, b.glob = append(b.text, c), append(b.glob, c)
		}
	}
}

const wildcards = "*?["

func (b *wordBuilder) addQuoted(text string) {
	b.quoted = true
	b.text = append(b.text, text...)
	for _, c := range []byte(text) {
		if strings.IndexByte(wildcards+`]{}\`, c) >= 0 {
			b.glob = append(b.glob, '\\')
		}
		b.glob = append(b.glob, c)
	}
}
