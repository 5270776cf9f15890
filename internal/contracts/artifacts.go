package contracts

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// An Artifact is an identifier in a contract's system_grounding block.
type Artifact struct {
	Identifier string
	// Offset is where the identifier starts, inside any quotes. If escapes or
	// folding spell it differently there, it is where the YAML value starts.
	Offset int
}

// Artifacts returns those of a contract, whatever its state, in order of offset.
// The text is UTF-8 with no BOM. One that does not parse has none.
func Artifacts(text []byte) []Artifact {
	top, err := parseDocument(text)
	if err != nil {
		return nil
	}
	nodes, err := identifierNodes(top)
	if err != nil {
		return nil
	}
	slices.SortFunc(nodes, func(a, b *yaml.Node) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	var artifacts []Artifact
	at := cursor{text: text, line: 1, column: 1}
	for _, node := range nodes {
		at.advanceTo(node.Line, node.Column)
		artifacts = append(artifacts, Artifact{node.Value, at.offset + valueStart(text[at.offset:], node)})
	}
	return slices.Compact(artifacts) // an alias repeats its anchor
}

// valueStart steps over the anchor, tag, quote or block header that a node starts with.
func valueStart(source []byte, node *yaml.Node) int {
	rest := source
	for len(rest) > 0 && bytes.ContainsAny(rest[:1], "&!|>") {
		end := bytes.IndexAny(rest, " \t\r\n")
		if end < 0 {
			return 0
		}
		rest = bytes.TrimLeft(rest[end:], " \t\r\n")
	}
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && len(rest) > 0 {
		rest = rest[1:]
	}
	if !bytes.HasPrefix(rest, []byte(node.Value)) {
		return 0
	}
	return len(source) - len(rest)
}

// A cursor counts lines and characters as the YAML parser does.
type cursor struct {
	text                 []byte
	offset, line, column int
}

func (c *cursor) advanceTo(line, column int) {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRune(c.text[c.offset:])
		c.offset += size
		c.column++
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !bytes.HasPrefix(c.text[c.offset:], lf) {
			c.line, c.column = c.line+1, 1
		}
	}
}
