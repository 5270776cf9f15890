package drift

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
)

// The heuristics of the sweep. Their names are part of the output.
const (
	changelog      claim.Heuristic = "changelog"
	migrationCode  claim.Heuristic = "migration"
	otherDatabase  claim.Heuristic = "other-database"
	tellsOfRemoval claim.Heuristic = "tells-of-removal"
)

var (
	migrationWords = english.Set("migration migrations migrate upgrade upgrades")
	otherDatabases = lazy.Regexp(`(?i)clickhouse|mysql|mariadb|sqlite|mssql|sqlserver|bigquery|snowflake|duckdb|cassandra|trino|spark\.sql`)
	ownDatabase    = lazy.Regexp(`(?i)postgres|psql|pgsql`)
	// foreignSyntax is what PostgreSQL would not take.
	foreignSyntax = lazy.Regexp(`\{\w+: ?[A-Z]\w*[(}]|(?i:\bprewhere\b|\barray join\b|\bengine ?=|\bauto_?increment\b|` +
		`\bon duplicate key\b|\binsert or (replace|ignore)\b|\bselect top \d|\b(uniqexact|countif|sumif|argmax|todatetime|multiif)\()`)
	// removalStems spare most sentences a reading word by word.
	removalStems = strings.Fields("dropped renamed formerly previously moved replaced deleted longer used")
	removalWords = english.Set("dropped renamed formerly previously")
	// passiveRemovals count only after one of pastAuxiliaries.
	passiveRemovals = english.Set("removed replaced deleted moved")
	pastAuxiliaries = english.Set("was were been")
	beWords         = english.Set("is are be being been was were not also only mainly")
	conditionWords  = english.Set("if when whenever unless whether")
)

// heuristic returns the reason why a hit names what is gone on purpose, or "".
func (h *hit) heuristic() claim.Heuristic {
	if h.ofFile == nil {
		h.ofFile = new(fileHeuristic(h.Path, h.isProse))
	}
	switch {
	case *h.ofFile != "":
		return *h.ofFile
	case h.setting == inSQL && h.use.Removes:
		return migrationCode
	case h.setting == inSQL && h.isForeign():
		return otherDatabase
	case h.setting == inProse:
		if start, end := claim.SentenceAround(h.Text, h.start, h.end); tellsOfARemoval(string(h.Text[start:end])) {
			return tellsOfRemoval
		}
	}
	return ""
}

// tellsOfARemoval is false for what may happen to a row, as in "if it was
// deleted", and for a purpose, as in "is used to".
func tellsOfARemoval(sentence string) bool {
	sentence = strings.ToLower(sentence)
	if !slices.ContainsFunc(removalStems, func(stem string) bool { return strings.Contains(sentence, stem) }) {
		return false
	}
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",;(|", r) }) {
		previous, words := "", namesIn([]byte(clause))
		for i, word := range words {
			if conditionWords[word] {
				break
			}
			if removalWords[word] || passiveRemovals[word] && pastAuxiliaries[previous] ||
				previous == "longer" && strings.HasPrefix(word, "exist") ||
				previous == "used" && word == "to" && i >= 2 && !beWords[words[i-2]] {
				return true
			}
			previous = word
		}
	}
	return false
}

func fileHeuristic(name string, isProse bool) claim.Heuristic {
	switch {
	case isProse && claim.IsChangelog(name):
		return changelog
	case !isProse && english.AnyIn(english.Words(name), migrationWords):
		return migrationCode
	case otherDatabases().MatchString(name) && !ownDatabase().MatchString(path.Base(name)):
		return otherDatabase
	}
	return ""
}

// isForeign reports whether the hit's statement is for another database: by its
// syntax, or by the function, comment or fence that it stands in.
func (h *hit) isForeign() bool {
	foreign, known := h.foreign[h.use.Statement]
	if !known {
		lead := h.Text[enclosingStart(h.Text, h.use.Start):h.use.Start]
		foreign = foreignSyntax().Match(h.Text[h.use.Start:h.use.End]) || lastIndex(otherDatabases(), lead) > lastIndex(ownDatabase(), lead)
		h.foreign[h.use.Statement] = foreign
	}
	return foreign
}

// enclosingStart returns the start of the last line before an offset that is
// not indented and opens something: a function, a constant, a fence.
func enclosingStart(text []byte, at int) int {
	floor := max(0, at-maxBlock)
	for end := at; end > floor; {
		start := floor + bytes.LastIndexByte(text[floor:end], '\n') + 1
		if start < at && strings.IndexByte(" \t\r\n)]", text[start]) < 0 {
			return start
		}
		end = start - 1
	}
	return floor
}

func lastIndex(pattern *regexp.Regexp, text []byte) int {
	if all := pattern.FindAllIndex(text, -1); len(all) > 0 {
		return all[len(all)-1][0]
	}
	return -1
}
