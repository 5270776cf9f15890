package config

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/spell"
)

// A reader checks a value, and converts it.
type reader[T any] func(*node) (T, error)

// fields says what to do with each key that a table may have.
type fields map[string]func(*node) error

func into[T any](target *T, read reader[T]) func(*node) error {
	return func(n *node) (err error) {
		*target, err = read(n)
		return err
	}
}

func (n *node) readTable(known fields) error {
	for _, child := range n.children {
		read, ok := known[child.key]
		if !ok {
			return n.unknownKey(child, slices.Sorted(maps.Keys(known)))
		}
		if err := read(child); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) unknownKey(child *node, known []string) error {
	if err := child.misplaced(); err != nil {
		return err
	}
	where := ""
	if n.key != "" {
		where = " in a " + n.key + " table"
	}
	return child.errorf("unknown key %q%s; %s", child.key, where, offer(child.key, known))
}

// misplaced catches a setting that was appended to the file, where TOML puts
// it in the last table. A version = "1.2" there is a different mistake.
func (n *node) misplaced() error {
	if _, ok := new(Config).fields()[n.key]; ok && (n.kind != aString || n.key != "version") {
		return n.errorf("%q is under a table header, and so part of that table; move it above the first table", n.key)
	}
	return nil
}

// offer is the way out for a word that is not one of the choices.
func offer(word string, choices []string) string {
	if meant, ok := spell.Suggest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "use one of " + strings.Join(choices, ", ")
}

func (n *node) expect(want kind, remedy string) error {
	if n.kind == want {
		return nil
	}
	return n.errorf("%q has %s where it needs %s; %s", n.key, n.kind, want, remedy)
}

func listOf[T any](read reader[T]) reader[[]T] {
	return func(list *node) ([]T, error) {
		if err := list.expect(aList, fmt.Sprintf(`write %s = ["...", "..."]`, list.key)); err != nil {
			return nil, err
		}
		var items []T
		for _, child := range list.children {
			item, err := read(child)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	}
}

// namedTables reads [[tables]] that differ in the value of nameKey. read must
// reject a table without that key.
func namedTables[T any](nameKey string, read reader[T]) reader[[]T] {
	return func(list *node) ([]T, error) {
		remedy := fmt.Sprintf("start each one with [[%s]], in double brackets", list.key)
		if err := list.expect(aList, remedy); err != nil {
			return nil, err
		}
		firstLine := map[string]int{}
		return listOf(func(table *node) (item T, err error) {
			if err = table.expect(aTable, remedy); err != nil {
				return item, err
			}
			if item, err = read(table); err != nil {
				return item, err
			}
			name := strings.ToLower(strings.TrimSpace(table.byKey[nameKey].text))
			if line, taken := firstLine[name]; taken {
				return item, table.errorf("%s %q is already defined on line %d; rename or remove one", list.key, name, line)
			}
			firstLine[name] = table.line
			return item, nil
		})(list)
	}
}

func readBool(n *node) (*bool, error) {
	return new(n.text == "true"), n.expect(aBool, fmt.Sprintf("write %s = false, with no quotes", n.key))
}

// readText reads a string that is not blank, and trims it.
func readText(n *node) (string, error) {
	if err := n.expect(aString, "write one value, in quotes"); err != nil {
		return "", err
	}
	trimmed := strings.TrimSpace(n.text)
	if trimmed == "" {
		return "", n.errorf("%q has an empty string; fill it in or remove it", n.key)
	}
	return trimmed, nil
}

func oneOf(choices ...string) reader[string] {
	return func(n *node) (string, error) {
		if err := n.expect(aString, "write one of "+strings.Join(choices, ", ")+", in quotes"); err != nil {
			return "", err
		}
		word := strings.ToLower(strings.TrimSpace(n.text))
		if !slices.Contains(choices, word) {
			return "", n.errorf("%q cannot be %q; %s", n.key, n.text, offer(word, choices))
		}
		return word, nil
	}
}

// readRegex does not trim, since a space in a regex matches a space.
func readRegex(n *node) (string, error) {
	if _, err := readText(n); err != nil {
		return "", err
	}
	if _, err := regexp.Compile(n.text); err != nil {
		return "", n.errorf("%q is not a valid regex (%s); use Go's syntax, which has no lookaround or backreferences",
			n.key, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return n.text, nil
}

// readPath reads the path of a file under the root.
func readPath(n *node) (string, error) {
	file, err := readText(n)
	if err != nil {
		return "", err
	}
	file = strings.ReplaceAll(file, `\`, "/")
	if err := n.underRoot(file); err != nil {
		return "", err
	}
	if file = path.Clean(file); file == "." {
		return "", n.errorf("%q is the root directory; name a file", n.key)
	}
	return file, nil
}

// readPathPattern reads a pattern for glob.Compile. It keeps a leading "/" or
// "./", which anchors the pattern.
func readPathPattern(n *node) (string, error) {
	pattern, err := readText(n)
	if err != nil {
		return "", err
	}
	if err := n.underRoot(strings.TrimLeft(pattern, "/")); err != nil {
		return "", err
	}
	if err := glob.Check(pattern); err != nil {
		return "", n.errorf("in %q, %w", n.key, err)
	}
	return pattern, nil
}

// readRootGlob reads a doublestar pattern, which always starts at the root. It
// keeps a trailing slash, which asks for directories.
func readRootGlob(n *node) (string, error) {
	pattern, err := readPathPattern(n)
	if err != nil {
		return "", err
	}
	if err := n.underRoot(pattern); err != nil {
		return "", err
	}
	if strings.HasSuffix(pattern, "/") {
		return path.Clean(pattern) + "/", nil
	}
	return path.Clean(pattern), nil
}

var absolutePath = lazy.Regexp(`^(/|~/|[A-Za-z]:/)`)

// underRoot judges a path alike on every system.
func (n *node) underRoot(file string) error {
	if absolutePath().MatchString(file) || slices.Contains(strings.Split(file, "/"), "..") {
		return n.errorf(`%q has the path %#q, which may lead outside the repository; write it from the root, with no leading "/" and no ".."`, n.key, n.text)
	}
	return nil
}
