// Package drift holds the rules that find what still names a table, a column or
// a module that is gone.
package drift

import (
	"maps"
	"slices"
	"strings"
)

// A Change is what went away, and what is left.
type Change struct {
	Gone []Gone
	// Tables maps each table that is left, such as "public.orders", to its columns.
	Tables map[string][]string
	// ModuleDir is the directory of the modules, if it is known.
	ModuleDir string
	// Owns reports whether a file is a source of the schema, and so no finding.
	Owns func(path string) bool
	// Notes asks for bare names too.
	Notes bool
}

// Gone is one name that went away.
type Gone struct {
	// Identifier is "public.orders", "public.orders::coupon_id", or a module.
	Identifier string
	IsModule   bool
	// NewName is set after a rename.
	NewName  string
	Evidence string
}

// A name is Gone, taken apart and in lower case.
type name struct {
	Gone
	schema, table, column string
	// columns are those that a dropped table had.
	columns map[string]bool
	// withTable marks a column that went with its table.
	withTable bool
}

// splitTable parts "public.orders". A snapshot may leave the schema out.
func splitTable(id string) (schema, table string) {
	id = strings.ToLower(id)
	if schema, table, ok := strings.Cut(id, "."); ok {
		return schema, table
	}
	return defaultSchema, id
}

const defaultSchema = "public"

// isTable reports whether a table, written with or without its schema, is the name's.
func (n *name) isTable(schema, table string, live *catalog) bool {
	if table != n.table || schema != "" {
		return table == n.table && schema == n.schema
	}
	// Unqualified, it is the default schema's if that has one.
	return n.schema == defaultSchema || live.columns[[2]string{defaultSchema, table}] == nil
}

// A catalog is the schema that is left.
type catalog struct {
	// columns is by schema and table; the schema "" stands for any.
	columns map[[2]string]map[string]bool
	names   map[string]bool // of every table and column
}

func newCatalog(tables map[string][]string) *catalog {
	c := &catalog{columns: map[[2]string]map[string]bool{}, names: map[string]bool{}}
	for id, columns := range tables {
		schema, table := splitTable(id)
		c.names[table] = true
		for _, key := range [][2]string{{schema, table}, {"", table}} {
			if c.columns[key] == nil {
				c.columns[key] = map[string]bool{}
			}
			for _, column := range columns {
				column = strings.ToLower(column)
				c.columns[key][column], c.names[column] = true, true
			}
		}
	}
	return c
}

// isDistinctive reports whether a word could hardly mean anything else: it is
// several words in one, and the schema no longer has it anywhere.
func (c *catalog) isDistinctive(written string) bool {
	inner := strings.Trim(written, "_")
	camelCase := inner != strings.ToUpper(inner) && inner[1:] != strings.ToLower(inner[1:])
	return (strings.ContainsAny(inner, "_- ") || camelCase) && !c.names[strings.ToLower(written)]
}

// A spelling is one way to write a word, and the names that it may be.
type spelling struct {
	names []*name
	// afterEscape marks one that starts with the letter of a \n or a \t, in a string.
	afterEscape bool
}

// index returns the words to search for, and what each is.
func (c *Change) index(live *catalog) (words []string, spellings []spelling) {
	byWord, tables := map[string][]*name{}, map[string]*name{}
	// A table sorts before its columns.
	for _, gone := range slices.SortedFunc(slices.Values(c.Gone), func(a, b Gone) int { return strings.Compare(a.Identifier, b.Identifier) }) {
		n, word := &name{Gone: gone}, strings.ToLower(gone.Identifier)
		if !gone.IsModule {
			id, column, isColumn := strings.Cut(word, "::")
			n.schema, n.table = splitTable(id)
			if n.column, word = column, column; !isColumn {
				n.columns, tables[id], word = map[string]bool{}, n, n.table
			} else if table := tables[id]; table != nil {
				table.columns[column], n.withTable = true, true
			}
		}
		// Where a table is gone, the table is the finding; its columns count only if they are unmistakable.
		if word != "" && (!n.withTable || live.isDistinctive(word)) {
			byWord[word] = append(byWord[word], n)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		add := func(written string, afterEscape bool) {
			words, spellings = append(words, written), append(spellings, spelling{byWord[word], afterEscape})
		}
		add(word, false)
		add("n"+word, true)
		add("t"+word, true)
		if strings.Contains(word, "_") { // as Markdown formatters write it
			add(strings.ReplaceAll(word, "_", `\_`), false)
		}
	}
	return words, spellings
}
