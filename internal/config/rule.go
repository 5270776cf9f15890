package config

import (
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

// A Rule is a search of the user's own. It has exactly one of Pattern, Query,
// Regex and Tokens.
type Rule struct {
	ID, Message string
	Level       string // "" for the default
	Language    string

	Pattern, Query, Regex string
	Tokens                []string

	Include, Exclude []string // for glob.Compile

	Line int // of its table, for errors
}

var (
	ruleID     = lazy.Regexp(`^[\pL\pN][\pL\pN._/-]*$`)
	reservedID = lazy.Regexp(`^(?i:pf|ds)-`)
)

func readRule(table *node) (Rule, error) {
	r := Rule{Line: table.line}
	err := table.readTable(fields{
		"id":       into(&r.ID, readText),
		"message":  into(&r.Message, readText),
		"level":    into(&r.Level, oneOf("error", "warning", "note")),
		"language": into(&r.Language, readText),
		"pattern":  into(&r.Pattern, readText),
		"query":    into(&r.Query, readText),
		"regex":    into(&r.Regex, readRegex),
		"tokens":   into(&r.Tokens, listOf(readText)),
		"include":  into(&r.Include, listOf(readPathPattern)),
		"exclude":  into(&r.Exclude, listOf(readPathPattern)),
	})
	forms := 0
	for _, form := range []string{r.Pattern, r.Query, r.Regex, strings.Join(r.Tokens, "")} {
		forms += min(len(form), 1)
	}
	switch {
	case err != nil:
	case !ruleID().MatchString(r.ID):
		err = table.errorf(`a rule needs an id of letters, digits and dashes, such as id = "no-raw-timeout"`)
	case reservedID().MatchString(r.ID):
		err = table.errorf("rule %q: ids that start with PF- or DS- are kept for built-in rules; choose another", r.ID)
	case r.Message == "":
		err = table.errorf("rule %q has no message; say what to do about a match", r.ID)
	case forms != 1:
		err = table.errorf("rule %q must have exactly one of pattern, query, regex and tokens", r.ID)
	case r.Language == "" && r.Pattern+r.Query != "":
		err = table.errorf(`rule %q has no language for its pattern or query; add one, such as language = "go"`, r.ID)
	}
	return r, err
}
