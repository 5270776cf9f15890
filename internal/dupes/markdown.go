package dupes

import (
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/text"
)

// bullet is the mark of a list item.
const bullet = `(?:[-*+•◦]|\d+[.)])\s+`

var (
	bulletLine    = lazy.Regexp(`^` + bullet)
	ruleLine      = lazy.Regexp(`^([-*_]\s*){3,}$`)
	codeOrNoBreak = lazy.Regexp("`[^`\n]*`|\u00a0")
	colourCode    = lazy.Regexp(`\x1b\[[0-9;]*[mK]`)
)

// decode reads a file that may have been copied from a terminal or a web page.
func decode(name string, data []byte) (string, error) {
	content, err := text.DecodeString(data)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read as text (%w); save it as UTF-8", name, err)
	}
	// Inside code, a no-break space may be part of a path or a signature.
	return codeOrNoBreak().ReplaceAllStringFunc(colourCode().ReplaceAllString(content, ""), func(found string) string {
		if found == "\u00a0" {
			return " "
		}
		return found
	}), nil
}

// isFence reports whether a trimmed line opens or closes a block of code.
func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// A span is inline code, and where it stands with its backticks.
type span struct {
	text       string
	start, end int
}

// codeSpans returns the inline code of a line.
func codeSpans(line string) []span {
	var spans []span
	run := func(at int) int { return len(line[at:]) - len(strings.TrimLeft(line[at:], "`")) }
	open, width := -1, 0
	for at := 0; at < len(line); at++ {
		if line[at] != '`' {
			continue
		}
		n := run(at)
		if open < 0 {
			open, width = at, n
		} else if n == width {
			inner := line[open+width : at]
			if len(inner) > 2 && inner[0] == ' ' && inner[len(inner)-1] == ' ' {
				inner = inner[1 : len(inner)-1]
			}
			spans, open = append(spans, span{inner, open, at + n}), -1
		}
		at += n - 1
	}
	return spans
}
