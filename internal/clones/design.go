package clones

import (
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

// isByDesign reports whether the edit has no place in the stale twin.
func (d drift) isByDesign() bool {
	isInsertion := d.Start == d.End
	return isInsertion && (!isFix(d.subject) || d.breadth > wideCommit) ||
		d.Start == 0 || d.onlyReflows() || d.onlyRebinds() || d.namesOwnSubject() || d.usesOwnVariable()
}

// onlyReflows reports whether the hunk did no more than break lines elsewhere.
func (d drift) onlyReflows() bool {
	words := func(lines []line) []string {
		return slices.DeleteFunc(tokensOf(lines), func(token string) bool { return token == "(" || token == ")" })
	}
	return slices.Equal(words(d.removed()), words(d.added())) && len(d.removed()) != len(d.added())
}

// onlyRebinds reports whether the hunk gave the same value another home, as
// "return x" to "y := x" does. That serves some other change.
func (d drift) onlyRebinds() bool {
	old, wasBound := valueOf(tokensOf(d.removed()))
	changed, isBound := valueOf(tokensOf(d.added()))
	return wasBound && isBound && len(d.removed()) == len(d.added()) && slices.Equal(old, changed)
}

// valueOf returns what a statement returns or assigns to plain names.
func valueOf(statement []string) ([]string, bool) {
	for i, token := range statement {
		switch {
		case token == "=" && i > 0 && (i+1 == len(statement) || statement[i+1] != "="), token == "return" && i == 0:
			return statement[i+1:], true
		case token != ":" && !english.IsNameByte(token[0]):
			return nil, false
		}
	}
	return nil, false
}

// newWords returns the words that the hunk brought into the function.
func (d drift) newWords() []string {
	old := tokensOf(d.before)
	return slices.DeleteFunc(tokensOf(d.added()), func(token string) bool {
		return !english.IsNameByte(token[0]) || slices.Contains(old, token)
	})
}

// namesOwnSubject reports whether the edit names what sets its function apart:
// a copy in boards/ that now calls getBoards was being adapted, not mended.
func (d drift) namesOwnSubject() bool {
	own, other := d.edited.title(), d.stale.title()
	parts := func(tokens []string) []string { return partsOf(strings.Join(tokens, " ")) }
	old := parts(tokensOf(d.removed()))
	return shareAlone(parts(d.newWords()), own, slices.Concat(other, old)) ||
		shareAlone(old, other, slices.Concat(own, parts(tokensOf(d.added()))))
}

// shareAlone reports whether a and b have a word in common that others lacks.
func shareAlone(a, b, others []string) bool {
	return slices.ContainsFunc(a, func(word string) bool {
		return len(word) > 2 && slices.Contains(b, word) && !slices.Contains(others, word)
	})
}

func (t twin) title() []string {
	return partsOf(strings.TrimSuffix(t.Path, path.Ext(t.Path)) + " " + t.Function.Name)
}

// usesOwnVariable reports whether the edit needs a parameter or a local of its
// function that the stale twin does not have.
func (d drift) usesOwnVariable() bool {
	own := slices.Concat(headerOf(d.after), assignedIn(d.before))
	inStale := tokensOf(d.stale.lines)
	return slices.ContainsFunc(tokensOf(d.added()), func(token string) bool {
		return english.IsNameByte(token[0]) && !slices.Contains(declarers, token) &&
			slices.Contains(own, token) && !slices.Contains(inStale, token)
	})
}

// declarers stand beside the names that they declare.
var declarers = []string{"var", "let", "const", "_"}

// assignedIn returns the names that lines give a value to.
func assignedIn(lines []line) []string {
	var names []string
	for _, l := range lines {
		if value, ok := valueOf(l.tokens); ok && l.tokens[0] != "return" && l.tokens[0] != "if" {
			names = append(names, l.tokens[:len(l.tokens)-len(value)]...)
		}
	}
	return names
}

// minOwnUses is how often a file must use a word for it to be one of its own.
const minOwnUses = 4

// usesOwnVocabulary reports whether the edit brought in a word that its file is
// full of and the stale twin's never uses, such as the name of its driver.
func (d drift) usesOwnVocabulary() bool {
	return slices.ContainsFunc(d.newWords(), func(word string) bool {
		return usesOf(word, d.edited.file.Text) >= minOwnUses && usesOf(word, d.stale.file.Text) == 0
	})
}

func usesOf(word string, text []byte) int {
	uses := 0
	for range wordOffsets(text, []byte(word)) {
		uses++
	}
	return uses
}

// headerOf returns a function's tokens to the end of the line that closes its parameters.
func headerOf(lines []line) []string {
	depth := 0
	for i, l := range lines {
		for _, token := range l.tokens {
			switch token {
			case "(":
				depth++
			case ")":
				depth--
			}
		}
		if depth <= 0 {
			return tokensOf(lines[:i+1])
		}
	}
	return nil
}
