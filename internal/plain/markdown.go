package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MarkdownCode returns s as inline code, on one line, that s cannot close.
func MarkdownCode(s string) string {
	s = Terminal(s)
	if strings.TrimSpace(s) == "" {
		return "` `"
	}
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	// A renderer drops one space from each end, if both have one.
	if strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + s + fence
}

// MarkdownText returns s, trimmed, as one line of Markdown that renders as
// itself. It escapes little, since agents read the source.
func MarkdownText(s string) string {
	s = strings.TrimSpace(Terminal(s))
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	var out strings.Builder
	out.Grow(len(s))
	for i := range len(s) {
		before, after := s[:i], s[i+1:]
		if isInlineMarkup(before, s[i], after) || i == digits && isBlockMarkup(before, s[i], after) {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// TableCell is [MarkdownText] for a cell of a table.
func TableCell(s string) string {
	escaped := MarkdownText(s)
	// A leading bar is escaped already.
	if rest, ok := strings.CutPrefix(escaped, `\|`); ok {
		escaped = "|" + rest
	}
	return strings.ReplaceAll(escaped, "|", `\|`)
}

func isInlineMarkup(before string, c byte, after string) bool {
	switch c {
	case '\\', '`', '*', '[', ']', '<', '&', '~', '$':
		return true
	case '_':
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !isAlphanumeric(previous) || !isAlphanumeric(next)
	case '#':
		// After a space it can close a heading.
		return strings.HasSuffix(before, " ") || strings.HasSuffix(before, "\t")
	case ':':
		// A bare URL becomes a link, which would swallow the next backslash.
		return strings.HasPrefix(after, "//")
	case '.':
		return strings.HasSuffix(before, "www")
	}
	return false
}

// isBlockMarkup judges the first character of a line that is not a digit.
func isBlockMarkup(digits string, c byte, after string) bool {
	if digits == "" {
		return strings.IndexByte("#>-+=:|", c) >= 0
	}
	return (c == '.' || c == ')') && (after == "" || after[0] == ' ' || after[0] == '\t')
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// MarkdownBlock returns s in a fence that s cannot close.
func MarkdownBlock(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += fence
	}
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Terminal(line)
	}
	return fence + "\n" + strings.Join(lines, "\n") + "\n" + fence
}
