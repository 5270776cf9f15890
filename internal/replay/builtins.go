package replay

import (
	"slices"
	"strconv"
	"strings"
)

// builtin evaluates the functions that people put SQL together with.
func builtin(name string, args []value) value {
	if len(args) == 0 {
		return unknown
	}
	switch name {
	case "format":
		return format(args[0].text, args[1:])
	case "concat":
		return join(args, "")
	case "concat_ws":
		return join(args[1:], args[0].text)
	}
	if slices.ContainsFunc(args, func(v value) bool { return v.null }) {
		return unknown
	}
	text := args[0].text
	items, isArray := args[0].elements()
	switch arity := len(args); {
	case name == "quote_ident":
		return textValue(quoteNameIfNeeded(text))
	case name == "quote_literal", name == "quote_nullable":
		return textValue(quoteLiteral(text))
	case name == "lower":
		return textValue(strings.ToLower(text))
	case name == "upper":
		return textValue(strings.ToUpper(text))
	case name == "array_to_string" && arity == 2 && isArray:
		return join(items, args[1].text)
	case name == "array_append" && arity == 2 && isArray:
		return arrayOf(slices.Concat(items, args[1:]))
	case len(items) > 0 && (name == "cardinality" && !args[0].nested() || (name == "array_length" || name == "array_upper") && args[arity-1].text == "1"):
		return intValue(len(items))
	case len(items) > 0 && name == "array_lower":
		return intValue(1)
	case slices.ContainsFunc(args, value.isUnknown):
	case name == "replace" && arity == 3 && args[1].text != "" && strings.Count(text, args[1].text)*len(args[2].text) < maxValueBytes:
		return textValue(strings.ReplaceAll(text, args[1].text, args[2].text))
	case name == "string_to_array" && arity == 2 && args[1].text != "" && text != "":
		var parts []value
		for part := range strings.SplitSeq(text, args[1].text) {
			parts = append(parts, textValue(part))
		}
		return arrayOf(parts)
	case name == "lpad" && arity == 3 && len(args[2].text) == 1:
		if width, ok := args[1].integer(); ok && len(text) <= width && width < maxValueBytes {
			return textValue(strings.Repeat(args[2].text, width-len([]rune(text))) + text)
		}
	}
	return unknown
}

func join(values []value, separator string) value {
	var parts []string
	size := 0
	for _, v := range values {
		if size += len(v.text) + len(separator); size > maxValueBytes {
			return unknown
		}
		if !v.null {
			parts = append(parts, v.text)
		}
	}
	return textValue(strings.Join(parts, separator))
}

// quoteNameIfNeeded leaves a plain name bare, so that more can be joined to it.
func quoteNameIfNeeded(name string) string {
	plain := name != "" && !isDigit(name[0]) &&
		span(name, func(c byte) bool { return 'a' <= c && c <= 'z' || c == '_' || isDigit(c) }) == len(name)
	if name == hole || plain && !isKeyword(name) {
		return name
	}
	return quoteName(name)
}

// isKeyword reports whether a plain name cannot be used bare.
func isKeyword(name string) bool {
	_, f := parseSQL("CREATE TABLE "+name+" ()", false)
	return f != nil
}

// format is PostgreSQL's, less widths.
func format(template string, args []value) value {
	var b strings.Builder
	next := 0
	for b.Len() <= maxValueBytes {
		before, rest, found := strings.Cut(template, "%")
		if b.WriteString(before); !found {
			return textValue(b.String())
		}
		if after, ok := strings.CutPrefix(rest, "%"); ok {
			b.WriteByte('%')
			template = after
			continue
		}
		if digits := span(rest, isDigit); digits > 0 && strings.HasPrefix(rest[digits:], "$") {
			position, _ := strconv.Atoi(rest[:digits])
			next, rest = position-1, rest[digits+1:]
		}
		if rest == "" || next < 0 || next >= len(args) {
			break
		}
		switch arg := args[next]; {
		case rest[0] == 's':
			b.WriteString(arg.text)
		case rest[0] == 'I':
			b.WriteString(quoteNameIfNeeded(arg.text))
		case rest[0] == 'L' && arg.null:
			b.WriteString("NULL")
		case rest[0] == 'L':
			b.WriteString(quoteLiteral(arg.text))
		default:
			return unknown
		}
		template, next = rest[1:], next+1
	}
	return unknown
}
