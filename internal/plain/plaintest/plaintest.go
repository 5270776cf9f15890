// Package plaintest helps to test that an output keeps scanned text as text.
package plaintest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var pieces = []string{
	"a", "a", "1", " ", " ", "    ", "\t", "\u00a0", "é", "漢", "🙂", "\u200d", "\xff", "\xe2\x80", "\ufffd",
	"\n", "\r", "\x00", "\x1b[31m", "\x7f", "\u009b", "\u0085", "\u2028", "\u202e", "\u2066", "\U000e0041",
	":", "::", "::error::", "#", "##", "##[", "##[group]", "##vso[", "%", "%0A", ",", "{0}", "}", `"`, "?", "/",
	"`", "```", "~~~", `\`, "|", "*", "**", "_", "__", "[", "]", "[a](b)", "![a](b)", "[a]: b", "[ ] ", "<b>", "<!--", ">",
	"&", "&amp;", "-", "---", "+", "=", "1.", ")", ".", "$", "### Finding: ", "http://a.example/", "www.a.example",
}

// Awkward yields n strings, the same on every run, made of what terminals, CI
// logs and Markdown give a meaning to.
func Awkward(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for range n {
			var s strings.Builder
			for range 1 + random.IntN(6) {
				s.WriteString(pieces[random.IntN(len(pieces))])
			}
			if !yield(s.String()) {
				return
			}
		}
	}
}

var active = regexp.MustCompile(`(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\x{2028}-\x{202e}\x{2066}-\x{2069}\x{e0041}]|##(vso)?\[|^[\t\pZ\x{200d}]*::`)

// CheckInert returns an error if a terminal or a CI log would act on output.
func CheckInert(output string) error {
	if !utf8.ValidString(output) {
		return fmt.Errorf("%q is not UTF-8", output)
	}
	if found := active.FindString(output); found != "" {
		return fmt.Errorf("%q is active in %q", found, output)
	}
	return nil
}

var markdown = goldmark.New(goldmark.WithExtensions(extension.GFM))

// Render turns GitHub's Markdown into HTML.
func Render(source string) string {
	var html strings.Builder
	_ = markdown.Convert([]byte(source), &html) // a Builder takes every write
	return html.String()
}
