package markup

import (
	"bytes"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/prefilter"
)

// An Inline is a link's target or the inside of a code span, at text[Start:End].
type Inline struct {
	Kind       InlineKind
	Start, End int
}

// An InlineKind is a kind of Inline.
type InlineKind int

// The kinds.
const (
	CodeSpan  InlineKind = iota
	Link                 // in Markdown's syntax, an image's too
	Attribute            // an href or a src
)

// The patterns of inlineOpeners, in order.
const (
	backtick = iota
	linkTarget
	definition
	htmlComment
	mdxComment
	hrefAttribute
	srcAttribute
)

var inlineOpeners = func() *prefilter.Set {
	var patterns []prefilter.Pattern
	for _, opener := range []string{"`", "](", "]: ", "<!--", "{/*", " href=", " src="} {
		patterns = append(patterns, prefilter.Literal(opener))
	}
	return prefilter.New(patterns)
}()

// maxInline bounds a code span or a target, so that a stray mark costs little.
const maxInline = 1024

// Inlines visits the links and code spans of a text in order, leaving out what
// is in a fence or a comment.
func (o *Outline) Inlines(text []byte, visit func(Inline)) {
	done, fences := 0, o.Fences
	// An opener that nothing closes is text. Once one is met, no later one is closed either.
	var unclosed [srcAttribute + 1]bool
	skipComment := func(opener, at int, closer string) {
		if !unclosed[opener] {
			i := bytes.Index(text[at:], []byte(closer))
			done, unclosed[opener] = at+max(i, 0), i < 0
		}
	}
	inlineOpeners.Each(text, func(opener, at int) {
		for len(fences) > 0 && fences[0].End <= at {
			fences = fences[1:]
		}
		if at < done || len(fences) > 0 && fences[0].Start <= at || at > 0 && text[at-1] == '\\' {
			return
		}
		var found Inline
		rest := text[at:min(len(text), at+maxInline)]
		switch opener {
		case backtick:
			found, done = codeSpan(rest, at)
		case linkTarget:
			found = inlineTarget(text, at)
		case definition:
			found = definedTarget(text, at)
		case htmlComment:
			skipComment(opener, at, "-->")
		case mdxComment:
			skipComment(opener, at, "*/}")
		case hrefAttribute, srcAttribute:
			if start := bytes.IndexByte(rest, '=') + 2; start < len(rest) && (rest[start-1] == '"' || rest[start-1] == '\'') {
				found = Inline{Attribute, at + start, at + start + bytes.IndexByte(rest[start:], rest[start-1])}
			}
		}
		if found.End > found.Start {
			visit(found)
		}
	})
}

// codeSpan reads the span that opens rest, which is at an offset, and says where it ends.
func codeSpan(rest []byte, at int) (span Inline, done int) {
	run := func(from int) int { return len(rest[from:]) - len(bytes.TrimLeft(rest[from:], "`")) }
	open := run(0)
	for from := open; ; {
		i := bytes.IndexByte(rest[from:], '`')
		if i < 0 {
			return Inline{}, at + open
		}
		from += i
		if closer := run(from); closer != open {
			from += closer
			continue
		}
		// A span may wrap, but not over the end of its paragraph or item.
		if newline := bytes.IndexByte(rest[:from], '\n'); newline >= 0 {
			if next := bytes.TrimLeft(rest[newline+1:], " \t\r"); bytes.Count(rest[:from], []byte("\n")) > 2 || bytes.IndexByte([]byte("\n|#"), next[0]) >= 0 || bytes.HasPrefix(next, []byte("- ")) {
				return Inline{}, at + open
			}
		}
		return Inline{CodeSpan, at + open, at + from}, at + from + open
	}
}

// inlineTarget reads the target after the "](" at an offset.
func inlineTarget(text []byte, at int) Inline {
	// In a[i](x) the bracket follows a name, and is code.
	open := openingBracket(text, at)
	if open < 0 || open > 0 && (english.IsAlnum(text[open-1]) || text[open-1] == ']' || text[open-1] == '\\') {
		return Inline{}
	}
	start, limit := at+2, min(len(text), at+maxInline)
	if start < limit && text[start] == '<' {
		return Inline{Link, start + 1, start + bytes.IndexAny(text[start:limit], ">\n")}
	}
	for end, depth := start, 0; end < limit; end++ {
		switch b := text[end]; {
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			depth--
		case b == ')', b == ' ' && end+1 < limit && (text[end+1] == '"' || text[end+1] == '\''):
			return Inline{Link, start, end}
		case b <= ' ':
			return Inline{}
		}
	}
	return Inline{}
}

func openingBracket(text []byte, closer int) int {
	for at, depth := closer-1, 0; at >= max(0, closer-maxInline); at-- {
		switch text[at] {
		case ']':
			if depth++; depth > maxDepth {
				return -1
			}
		case '[':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

// definedTarget reads "[label]: target", alone on its line but for a title.
func definedTarget(text []byte, at int) Inline {
	open := openingBracket(text, at)
	if open < 0 || open > 0 && text[open-1] != '\n' || text[open+1] == '^' {
		return Inline{}
	}
	line, _, _ := bytes.Cut(text[at+3:min(len(text), at+maxInline)], []byte("\n"))
	target, title, _ := bytes.Cut(bytes.TrimRight(line, " \r"), []byte(" "))
	if len(title) > 0 && title[0] != '"' || !bytes.ContainsAny(target, "./#") {
		return Inline{}
	}
	if target[0] == '<' && target[len(target)-1] == '>' {
		return Inline{Link, at + 4, at + 2 + len(target)}
	}
	return Inline{Link, at + 3, at + 3 + len(target)}
}

// InIndentedCode reports whether a line starts an indented block of code, or is
// in one. Under a list item, an admonition or a tag, indented text is text.
func InIndentedCode(text []byte, lineStart int) bool {
	isIndented := func(line []byte) bool {
		return bytes.HasPrefix(line, []byte("    ")) || bytes.HasPrefix(line, []byte("\t"))
	}
	if !isIndented(text[lineStart:]) {
		return false
	}
	blank, floor := false, max(0, lineStart-8*maxInline)
	for end := lineStart - 1; end > floor; {
		start := floor + bytes.LastIndexByte(text[floor:end], '\n') + 1
		line := bytes.TrimSpace(text[start:end])
		if len(line) > 0 && !isIndented(text[start:end]) {
			return blank && text[start] != ' ' && (english.IsLetter(line[0]) || line[0] == '#' || line[0] == '`')
		}
		blank, end = len(line) == 0, start-1
	}
	return false
}
