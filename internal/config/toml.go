package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A kind is a type of TOML value, in the words of an error message.
type kind string

const (
	aString kind = "a string"
	aBool   kind = "true or false"
	aNumber kind = "a number"
	aDate   kind = "a date"
	aList   kind = "a list"
	aTable  kind = "a table"
)

// A node is a TOML value that knows its line, which decoded values do not.
type node struct {
	kind     kind
	key      string // an item has the key of its list
	line     int
	text     string  // of a value that is not a list or a table
	children []*node // in the order of the file
	byKey    map[string]*node
}

// errorf makes an error that starts with the node's line.
func (n *node) errorf(format string, args ...any) error {
	return fmt.Errorf("%d: %w", n.line, fmt.Errorf(format, args...))
}

// child returns the value of a table's key, which starts as an empty table.
func (n *node) child(key string, line int) *node {
	if n.byKey[key] == nil {
		if n.byKey == nil {
			n.byKey = map[string]*node{}
		}
		n.byKey[key] = &node{kind: aTable, key: key, line: line}
		n.children = append(n.children, n.byKey[key])
	}
	return n.byKey[key]
}

// addItem makes n a list, and returns a new last item.
func (n *node) addItem(line int) *node {
	item := &node{kind: aTable, key: n.key, line: line}
	n.kind, n.children = aList, append(n.children, item)
	return item
}

func parseTOML(source string) (*node, error) {
	data := []byte(source)
	// The decoder finds what the parser lets by, such as a key set twice.
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		return nil, syntaxError(source, err)
	}

	var lines lineStarts
	start := 0
	for line := range strings.Lines(source) {
		lines, start = append(lines, start), start+len(line)
	}
	root := &node{kind: aTable, line: 1}
	table := root
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table, _ = lines.descend(root, expression)
		case unstable.ArrayTable:
			list, line := lines.descend(root, expression)
			table = list.addItem(line)
		case unstable.KeyValue:
			lines.assign(table, expression)
		}
	}
	return root, nil
}

func syntaxError(source string, err error) error {
	at := &node{line: 1}
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		at.line, _ = decodeErr.Position()
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	lines := strings.Split(source, "\n")
	remedy := "a setting is key = value, with strings in quotes and lists in [ ]"
	switch line := lines[min(at.line, len(lines))-1]; {
	case strings.HasPrefix(line, "<<<<<<<"):
		return at.errorf("a merge conflict is unresolved; keep the lines that you want and delete the markers")
	case strings.Contains(strings.TrimRight(line, "\r"), "\r"):
		remedy = "save the file with LF or CRLF line ends"
	case strings.Contains(cause, "already"):
		remedy = "keep one of the two"
	case strings.ContainsAny(line, "\u00a0\u202f\u3000\u200b“”‘’"):
		remedy = "the line has a curly quote or a special space, as pasted text may; type it again"
	case strings.Contains(line, `\`):
		remedy = `put a regex or a path with backslashes in single quotes, as in '\d+'`
	}
	return at.errorf("not valid TOML (%s); %s", cause, remedy)
}

// lineStarts holds the offset of each line. Its methods build nodes from a
// document that is known to be valid.
type lineStarts []int

func (l lineStarts) lineOf(n *unstable.Node) int {
	line, _ := slices.BinarySearch(l, int(n.Raw.Offset)+1)
	return line
}

// descend follows the dotted key of an expression down from a table.
func (l lineStarts) descend(n *node, expression *unstable.Node) (_ *node, line int) {
	for keys := expression.Key(); keys.Next(); {
		if n.kind == aList {
			n = n.children[len(n.children)-1]
		}
		line = l.lineOf(keys.Node())
		n = n.child(string(keys.Node().Data), line)
	}
	return n, line
}

func (l lineStarts) assign(table *node, keyValue *unstable.Node) {
	n, _ := l.descend(table, keyValue)
	l.fill(n, keyValue.Value())
}

func (l lineStarts) fill(n *node, value *unstable.Node) {
	n.text = string(value.Data)
	switch value.Kind {
	case unstable.String:
		n.kind = aString
	case unstable.Bool:
		n.kind = aBool
	case unstable.Integer, unstable.Float:
		n.kind = aNumber
	case unstable.Array:
		n.kind = aList
		for items := value.Children(); items.Next(); {
			// The parser gives some kinds of value no place of their own.
			l.fill(n.addItem(max(n.line, l.lineOf(items.Node()))), items.Node())
		}
	case unstable.InlineTable:
		for entries := value.Children(); entries.Next(); {
			l.assign(n, entries.Node())
		}
	default:
		n.kind = aDate
	}
}
