package facts

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/preflight/preflight/internal/spell"
)

// A Field defines a fact by what one file holds: the value of a key, the
// matches of a pattern, or with neither the whole text.
type Field struct {
	File    string
	Key     string // dotted, in JSON, TOML or YAML
	Pattern *regexp.Regexp
}

func (f *Field) String() string {
	if f.Key != "" {
		return f.File + " (" + f.Key + ")"
	}
	return f.File
}

// Members lists the matches of the pattern, or what the array or table holds.
func (f *Field) Members(content string) ([]string, error) {
	var members []string
	if f.Pattern != nil {
		for _, match := range f.Pattern.FindAllStringSubmatch(content, -1) {
			members = append(members, strings.TrimSpace(match[min(1, len(match)-1)]))
		}
		return members, nil
	}
	value, err := f.value(content)
	if err != nil {
		return nil, err
	}
	switch value := value.(type) {
	case map[string]any:
		return slices.Sorted(maps.Keys(value)), nil
	case []any:
		for i, item := range value {
			members = append(members, itemName(i, item))
		}
		return members, nil
	}
	return nil, fmt.Errorf("%q is not an array or a table; name a key that is", f.Key)
}

func itemName(i int, item any) string {
	if table, ok := item.(map[string]any); ok {
		item = table["name"]
	}
	if name, ok := item.(string); ok {
		return name
	}
	return "item " + strconv.Itoa(i+1)
}

// Text returns the field's one value.
func (f *Field) Text(content string) (string, error) {
	switch {
	case f.Pattern != nil:
		match := f.Pattern.FindStringSubmatch(content)
		if match == nil {
			return "", errors.New("the pattern matches nothing there; correct it")
		}
		return strings.TrimSpace(match[1]), nil
	case f.Key == "":
		first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
		return strings.TrimSpace(first), nil
	}
	value, err := f.value(content)
	if err != nil {
		return "", err
	}
	if text, ok := value.(string); ok {
		return strings.TrimSpace(text), nil
	}
	return "", fmt.Errorf("%q is not a string; quote it, or use a pattern", f.Key)
}

func (f *Field) value(content string) (any, error) {
	document, err := parseDocument(f.File, content)
	if err != nil {
		return nil, err
	}
	return lookUp(document, f.Key)
}

// parseDocument reads a file whose shape is not ours to know.
func parseDocument(name, content string) (document any, err error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		err = json.Unmarshal([]byte(content), &document)
	case ".toml":
		err = toml.Unmarshal([]byte(content), &document)
	case ".yaml", ".yml", ".cff":
		err = yaml.Unmarshal([]byte(content), &document)
	default:
		return nil, errors.New("a key can be read only from JSON, TOML or YAML; use a pattern")
	}
	if err != nil {
		return nil, fmt.Errorf("it does not parse (%w); repair it", err)
	}
	return document, nil
}

// lookUp follows a dotted key. "." is the document itself.
func lookUp(value any, key string) (any, error) {
	for rest := strings.Trim(key, "."); rest != ""; {
		var step string
		switch node := value.(type) {
		case map[string]any:
			if whole, ok := node[rest]; ok {
				return whole, nil
			}
			step, rest, _ = strings.Cut(rest, ".")
			if value = node[step]; value == nil {
				if near, ok := spell.Suggest(step, slices.Sorted(maps.Keys(node))); ok {
					return nil, fmt.Errorf("it has no key %q; did you mean %q?", step, near)
				}
			}
		case []any:
			step, rest, _ = strings.Cut(rest, ".")
			value = nil
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node) {
				value = node[i]
			}
		default:
			value = nil
		}
		if value == nil {
			return nil, fmt.Errorf("it has no key %q; correct the key", key)
		}
	}
	return value, nil
}

// stringAt returns the string at the first of the keys that has one.
func stringAt(document any, keys ...string) (text, key string) {
	for _, key := range keys {
		value := document
		for step := range strings.SplitSeq(key, ".") {
			table, _ := value.(map[string]any)
			value = table[step]
		}
		if text, ok := value.(string); ok {
			return strings.TrimSpace(text), key
		}
	}
	return "", ""
}
