//go:build cgo

package syntax

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	sitter "github.com/smacker/go-tree-sitter"
)

func (s *server) outline(grammar *sitter.Language, r *request) (Outline, error) {
	source := outlineQueries[r.Search.Language].definitions
	if source == "" {
		return Outline{}, nil
	}
	if r.Calls {
		source += outlineQueries[r.Search.Language].calls
	}
	key := r.Search.Language + source
	if s.outliners[key] == nil {
		query, err := sitter.NewQuery([]byte(source), grammar)
		if err != nil {
			return Outline{}, err
		}
		s.outliners[key] = query
	}
	tree, err := s.parse(r.Text)
	if err != nil {
		return Outline{}, err
	}
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(s.outliners[key], tree.RootNode())
	var o Outline
	for match, ok := cursor.NextMatch(); ok; match, ok = cursor.NextMatch() {
		captured := map[string]*sitter.Node{}
		for _, capture := range match.Captures {
			captured[s.outliners[key].CaptureNameForId(capture.Index)] = capture.Node
		}
		if call := captured["call"]; call != nil {
			o.Calls = append(o.Calls, call.Content(r.Text))
		} else if node, name := captured["def"], captured["name"]; node != nil && name != nil {
			d := Definition{Name: name.Content(r.Text), Start: int(node.StartByte()), End: int(node.EndByte()), Line: int(name.StartPoint().Row) + 1}
			// What only triage needs costs a walk to the root for each definition.
			if r.Calls {
				describe(&d, r.Search.Language, node, name, r.Text)
			}
			o.Definitions = append(o.Definitions, d)
		}
	}
	slices.SortStableFunc(o.Definitions, func(a, b Definition) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	slices.Sort(o.Calls)
	o.Calls = slices.Compact(o.Calls)
	return o, nil
}

var (
	functionKinds = []string{"function_declaration", "method_declaration", "func_literal", "function_definition", "arrow_function",
		"function_expression", "method_definition", "function_item", "method"}
	ownerKinds = []string{"class_declaration", "abstract_class_declaration", "class_definition", "class", "impl_item"}
	// plainDecorators change nothing about who calls a function, or how.
	plainDecorators = regexp.MustCompile(`^@(staticmethod|classmethod|property|(functools\.)?(lru_)?cache|(functools\.)?wraps|SuppressWarnings|Deprecated)\b`)
	decorator       = regexp.MustCompile(`@[\w.]+`)
)

// describe fills in what a definition's surroundings say of it.
func describe(d *Definition, language string, node, name *sitter.Node, text []byte) {
	modifiers := string(text[node.StartByte():name.StartByte()])
	d.Parameters = parametersOf(node, text)
	isLocal, isExported := false, false
	for above := node.Parent(); above != nil; above = above.Parent() {
		switch kind := above.Type(); {
		case slices.Contains(functionKinds, kind):
			isLocal = true
		case kind == "export_statement":
			isExported = true
		case slices.Contains(ownerKinds, kind) && d.Owner == "":
			if owner := cmp.Or(above.ChildByFieldName("name"), above.ChildByFieldName("type")); owner != nil {
				d.Owner = owner.Content(text)
			}
			if trait := above.ChildByFieldName("trait"); trait != nil {
				d.Binding = "the trait " + trait.Content(text)
			}
		}
	}
	decorators := []string{modifiers}
	for before := node.PrevNamedSibling(); before != nil && before.Type() == "decorator"; before = before.PrevNamedSibling() {
		decorators = append(decorators, before.Content(text))
	}
	for _, found := range decorator.FindAllString(strings.Join(decorators, " "), -1) {
		if !plainDecorators.MatchString(found) {
			d.Binding = found
		}
	}
	if receiver := node.ChildByFieldName("receiver"); receiver != nil {
		words := strings.FieldsFunc(strings.Split(receiver.Content(text), "[")[0], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		d.Owner = strings.Join(words[max(0, len(words)-1):], "")
	}
	d.Public = !isLocal && isPublic(d, language, modifiers, isExported, text)
}

func parametersOf(node *sitter.Node, text []byte) string {
	for _, holder := range []*sitter.Node{node, node.ChildByFieldName("value"), node.ChildByFieldName("right"), node.ChildByFieldName("declarator")} {
		if holder == nil {
			continue
		}
		if parameters := cmp.Or(holder.ChildByFieldName("parameters"), holder.ChildByFieldName("parameter")); parameters != nil {
			return strings.Join(strings.Fields(parameters.Content(text)), " ")
		}
	}
	return ""
}

// isPublic is each language's idea of what other packages may use.
func isPublic(d *Definition, language, modifiers string, isExported bool, text []byte) bool {
	says := func(word string) bool { return slices.Contains(strings.Fields(modifiers), word) }
	switch language {
	case "go":
		return d.Name != "" && unicode.IsUpper([]rune(d.Name)[0])
	case "python":
		return !strings.HasPrefix(d.Name, "_") || strings.HasSuffix(d.Name, "__")
	case "ruby":
		return !bytes.Contains(text[:d.Start], []byte(" private\n")) && !bytes.Contains(text[:d.Start], []byte(" private\r"))
	case "rust":
		return says("pub") || d.Binding != ""
	case "java":
		return says("public") || says("protected")
	case "c":
		return !says("static")
	}
	if says("private") || strings.HasPrefix(d.Name, "#") {
		return false
	}
	exported := regexp.QuoteMeta(cmp.Or(d.Owner, d.Name))
	exports, err := regexp.Compile(`(export\s*\{[^}]*|export\s+default\s+|module\.exports\s*=\s*(\{[^}]*)?|exports\.\w+\s*=\s*|exports\.)\b` + exported + `\b`)
	return isExported || err == nil && exports.Match(text)
}
