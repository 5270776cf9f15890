package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// arguments are a call's values, by the name of their parameter.
type arguments map[string]json.RawMessage

type kind int

const (
	words      kind = iota
	toggle          // a flag with no value
	count           // zero or more
	place           // inside the root
	citation        // a place with a line, and so not a file to read
	revision        // goes on to git
	identifier      // becomes part of a file's name
	document        // text that the command reads from a file
)

type parameter struct {
	name, about string
	// prefix and the value make one word, so that no value is a flag of its own.
	// Unless it starts with "--" the word is an operand.
	prefix         string
	kind           kind
	choices        []string
	list, required bool
}

// An invocation is a command line, and the files that it expects.
type invocation struct {
	program   string
	args      []string
	documents map[string]string // text by path
}

// invoke turns arguments into a command line, whose documents are to go in dir.
func (t *tool) invoke(given arguments, root, dir string) (*invocation, error) {
	var names []string
	for _, p := range t.parameters {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no argument %q; it takes %s", t.name, name, strings.Join(names, ", "))
		}
	}
	command := strings.Fields(t.command)
	in := &invocation{program: command[0], args: append(command[1:], "--root="+root), documents: map[string]string{}}
	operands := []string{"--"} // after which nothing is a flag or a subcommand
	for _, p := range t.parameters {
		values, err := p.decode(given[p.name])
		if err == nil && p.required && len(values) == 0 {
			err = errors.New("is required")
		}
		if err != nil {
			return nil, fmt.Errorf("%s %w", p.name, err)
		}
		for i, value := range values {
			if err := p.check(value, root); err != nil {
				return nil, fmt.Errorf("%s: %q %w", p.name, value, err)
			}
			if p.kind == document {
				path := filepath.Join(dir, p.name)
				if p.list {
					path += "-" + strconv.Itoa(i+1)
				}
				in.documents[path], value = value, path
			}
			if strings.HasPrefix(p.prefix, "--") {
				in.args = append(in.args, p.prefix+value)
			} else {
				operands = append(operands, p.prefix+value)
			}
		}
	}
	in.args = append(in.args, operands...)
	return in, nil
}

// decode returns what follows the prefix, once for each time that it is to be given.
func (p parameter) decode(raw json.RawMessage) ([]string, error) {
	switch {
	case raw == nil || string(raw) == "null":
		return nil, nil
	case p.kind == toggle:
		on, err := decodeAs[bool](raw, "true or false")
		if !on {
			return nil, err
		}
		return []string{""}, nil
	case p.kind == count:
		n, err := decodeAs[uint32](raw, "a whole number, zero or more")
		return []string{fmt.Sprint(n)}, err
	case p.list:
		return decodeAs[[]string](raw, "a list of strings")
	default:
		value, err := decodeAs[string](raw, "a string")
		return []string{value}, err
	}
}

func decodeAs[T any](raw json.RawMessage, want string) (value T, err error) {
	if json.Unmarshal(raw, &value) != nil {
		err = errors.New("must be " + want)
	}
	return value, err
}

func (p parameter) check(value, root string) error {
	switch {
	case p.kind == document || p.kind == toggle:
		return nil
	case value == "":
		return errors.New("is empty; give it a value, or leave it out")
	case strings.Contains(value, "\x00"):
		return errors.New("holds a NUL character; take it out")
	case p.choices != nil && !slices.Contains(p.choices, value):
		return errors.New("is not one of " + strings.Join(p.choices, ", "))
	case p.kind == revision && value[0] == '-':
		return errors.New("is not a commit; name a branch, a tag or a hash")
	case p.kind == identifier && (value[0] == '.' || strings.ContainsAny(value, `/\:`)):
		return errors.New("cannot name a file; use letters, digits and hyphens")
	case p.kind == citation && !endsInLine(value):
		return errors.New("names no line; write PATH:LINE")
	case (p.kind == place || p.kind == citation) && !isInside(root, value):
		return errors.New("is outside the root; give a path from " + root)
	}
	return nil
}

func endsInLine(value string) bool {
	rest := strings.TrimRight(value, "0123456789")
	return rest != value && strings.HasSuffix(rest, ":")
}

// isInside looks at the spelling alone. The commands themselves follow no symlink out of the root.
func isInside(root, path string) bool {
	if filepath.IsAbs(path) {
		relative, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(relative)
	}
	// Windows would take the colon of PATH:LINE for a drive's.
	return filepath.VolumeName(path) == "" && filepath.IsLocal(strings.ReplaceAll(path, ":", "_"))
}
