// Package plain keeps scanned text and file names as text, whichever terminal,
// CI log or Markdown renderer reads them.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal makes s safe as one line of a terminal or a CI log. Control
// characters other than tab, invisible formatting and bytes that are not UTF-8
// are written as Go escapes, and a backslash breaks each log command.
//
// Pass whole lines: two harmless pieces can join into a command. Escaping twice
// changes nothing, and a prefix of s gives a prefix of the result.
func Terminal(s string) string {
	var out strings.Builder
	copied := 0
	for i, r := range s {
		if ' ' <= r && r <= '~' {
			if r == ':' && opensWorkflowCommand(s[:i]) || r == '[' && opensLogCommand(s[:i]) {
				out.WriteString(s[copied:i])
				out.WriteByte('\\')
				copied = i
			}
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		if isHidden(r) || r == utf8.RuneError && size == 1 {
			out.WriteString(s[copied:i])
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", s[i:i+size]), `"`))
			copied = i + size
		}
	}
	if out.Len() == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// isHidden reports whether r acts on the display or cannot be seen.
func isHidden(r rune) bool {
	return r != '\t' && !isJoiner(r) && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// isJoiner picks out the invisible characters that emoji, Persian and Indic
// scripts are spelled with.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }

// opensWorkflowCommand reports whether a colon after before would complete the
// "::" that GitHub obeys at the start of a line, however it is indented.
func opensWorkflowCommand(before string) bool {
	indent, ok := strings.CutSuffix(before, ":")
	return ok && strings.TrimRightFunc(indent, func(r rune) bool { return unicode.IsSpace(r) || isJoiner(r) }) == ""
}

// opensLogCommand reports whether a bracket after before would open a command
// that GitHub, Azure Pipelines or TeamCity obeys anywhere in a line.
func opensLogCommand[T string | []byte](before T) bool {
	for _, opener := range [...]string{"##", "##vso", "##teamcity"} {
		if len(before) >= len(opener) && strings.EqualFold(string(before[len(before)-len(opener):]), opener) {
			return true
		}
	}
	return false
}
