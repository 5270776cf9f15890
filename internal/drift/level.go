package drift

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/sqltext"
)

// A hit is a word of a gone name, at Text[start:end].
type hit struct {
	*sweep
	*source
	site
	start, end int
}

func (h *hit) written() string { return strings.ReplaceAll(string(h.Text[h.start:h.end]), `\_`, "_") }

// levelAs says how surely the hit means one name; 0 is not at all.
func (h *hit) levelAs(n *name) finding.Level {
	if identifier, isArtifact := h.artifacts[h.end]; isArtifact && identifier == n.Identifier {
		return finding.Error
	}
	switch {
	case n.IsModule:
		return h.asModule()
	case h.setting == inSQL && n.column == "":
		return h.asTableInSQL(n)
	case h.setting == inSQL:
		return h.asColumnInSQL(n)
	case n.column == "":
		return h.asTable(n)
	default:
		return h.asColumn(n)
	}
}

func (h *hit) asTableInSQL(n *name) finding.Level {
	if table, ok := h.use.Table(); ok {
		if table.Local || !n.isTable(table.Schema, table.Name, h.live) {
			return 0
		}
		return finding.Error
	}
	// In "vehicles.vin", unless an alias has the name.
	schema, _ := qualifierBefore(h.Text, h.start)
	tables, bound := h.use.Aliases[n.table]
	switch column := memberAfter(h.Text, h.end); {
	case column == "" && schema == n.schema:
		return finding.Error
	case column == "" || bound && !slices.ContainsFunc(tables, h.is(n)):
		return 0
	case n.columns[column] && n.isTable(schema, n.table, h.live):
		return finding.Error
	}
	return 0
}

// is returns a test for the name's table among those of a statement.
func (h *hit) is(n *name) func(*sqltext.Table) bool {
	return func(t *sqltext.Table) bool { return !t.Local && n.isTable(t.Schema, t.Name, h.live) }
}

func (h *hit) asColumnInSQL(n *name) finding.Level {
	if n.withTable {
		return 0
	}
	if owner, ok := h.use.Owner(); ok {
		return levelIf(h.is(n)(owner), finding.Error)
	}
	if !h.use.MayBeColumn() {
		return 0
	}
	tables := h.use.Tables
	if qualifier := h.use.Qualifier(); qualifier != "" && qualifier != "excluded" {
		aliased, bound := h.use.Aliases[qualifier]
		if !bound {
			// A fragment, whose FROM is in another string.
			if h.isQualifiedAs(n) {
				return finding.Error
			}
			return h.asFragment(n)
		}
		tables = aliased
	} else if h.use.Labels[n.column] {
		return min(h.amongTables(n, tables), finding.Note)
	}
	if len(h.use.Tables) == 0 {
		return h.asFragment(n)
	}
	return h.amongTables(n, tables)
}

// A columnUse is all that the level of a column among tables depends on.
type columnUse struct {
	statement *sqltext.Statement
	name      *name
	qualifier string
}

// amongTables judges a column by the tables that it may belong to, once for each statement.
func (h *hit) amongTables(n *name, tables []*sqltext.Table) finding.Level {
	key := columnUse{h.use.Statement, n, h.use.Qualifier()}
	if _, known := h.levels[key]; !known {
		h.levels[key] = h.levelAmong(n, tables)
	}
	return h.levels[key]
}

func (h *hit) levelAmong(n *name, tables []*sqltext.Table) finding.Level {
	level := levelIf(slices.ContainsFunc(tables, h.is(n)), finding.Error)
	for _, t := range tables {
		columns := h.live.columns[[2]string{t.Schema, t.Name}]
		switch {
		case t.Local || h.is(n)(t):
		case columns[n.column]:
			return 0
		case columns == nil: // a view, or a table of someone else's, may have it
			level = min(level, finding.Warning)
		}
	}
	// A column of a subquery or a WITH is the table's, if nothing else there has the name.
	if level == 0 && h.use.Qualifier() != "" && !h.use.Labels[n.column] && !h.live.names[n.column] &&
		!slices.ContainsFunc(tables, func(t *sqltext.Table) bool { return !t.Local }) {
		return levelIf(slices.ContainsFunc(h.use.Tables, h.is(n)), finding.Error)
	}
	return level
}

// asFragment judges a column in SQL that does not say which table it is on.
func (h *hit) asFragment(n *name) finding.Level {
	if !h.hasWord(n.table) {
		return h.asBare(n)
	}
	if !h.live.names[n.column] {
		return finding.Warning
	}
	return finding.Note
}

func levelIf(holds bool, level finding.Level) finding.Level {
	if holds {
		return level
	}
	return 0
}

// isQualifiedAs reports whether the hit is written "orders.x" or "public.orders.x".
func (h *hit) isQualifiedAs(n *name) bool {
	table, tableStart := qualifierBefore(h.Text, h.start)
	schema, _ := qualifierBefore(h.Text, tableStart)
	return n.isTable(schema, table, h.live)
}

// qualified is the level of a qualified name outside SQL. In code,
// "order.total" is nearly always an object's field.
func (h *hit) qualified(parts string) finding.Level {
	switch {
	case h.setting == inCode || h.end < len(h.Text) && h.Text[h.end] == '(':
		return finding.Note
	case h.setting != inString:
		return finding.Error
	case strings.Contains(parts, "_") && !bytes.ContainsAny(h.Text[h.from:min(h.to, h.from+maxParagraph)], "=("):
		return finding.Warning // a query builder's argument, most likely
	}
	return finding.Note
}

func (h *hit) asTable(n *name) finding.Level {
	schema, _ := qualifierBefore(h.Text, h.start)
	column := memberAfter(h.Text, h.end)
	switch {
	case !n.isTable(schema, n.table, h.live) || h.isInPath():
		return 0
	case schema != "" && h.setting == inString:
		return finding.Error
	case schema != "" || n.columns[column]:
		return h.qualified(n.table + column)
	case column != "":
		return 0 // a file's name, or a method
	case h.setting == inProse && h.isCalled(tableWords):
		return h.called()
	case h.setting == inString && h.from == h.start && h.to == h.end && h.isArgumentOf(tableCalls):
		return finding.Warning
	}
	return h.asBare(n)
}

// called is the level of "the `orders` table".
func (h *hit) called() finding.Level {
	if h.marked || h.live.isDistinctive(h.written()) {
		return finding.Error
	}
	return finding.Warning
}

func (h *hit) asColumn(n *name) finding.Level {
	qualifier, _ := qualifierBefore(h.Text, h.start)
	switch {
	case h.isInPath():
		return 0
	case h.isQualifiedAs(n):
		return levelIf(!n.withTable, h.qualified(n.table+n.column))
	case qualifier != "" && h.setting != inCode && h.live.columns[[2]string{"", qualifier}] != nil:
		return 0
	case qualifier != "":
		return min(h.asBare(n), finding.Note)
	case n.withTable:
		return h.asBare(n)
	}
	return max(h.besideTable(n), h.underTable(n), h.asBare(n))
}

// asBare judges a name that nothing ties to its table.
func (h *hit) asBare(n *name) finding.Level {
	switch {
	case h.marked && h.live.isDistinctive(h.written()) && (!n.withTable || h.hasWord(n.table)):
		return finding.Warning
	case n.column != "" && h.live.names[n.column] && !h.hasWord(n.table):
		return 0 // another table's, in a file that never mentions this one
	}
	return finding.Note
}

// isInPath spots a word that is part of a path, a URL or a longer name.
func (h *hit) isInPath() bool {
	joins := func(mark, beyond int) bool {
		return beyond >= 0 && beyond < len(h.Text) && (h.Text[mark] == '/' || h.Text[mark] == '-') && isNameByte(h.Text[beyond])
	}
	if before := h.Text[max(0, h.start-maxURL):h.start]; h.setting != inSQL && bytes.Contains(before[bytes.LastIndexAny(before, " \t\n\"'`)>")+1:], []byte("://")) {
		return true
	}
	return joins(h.start-1, h.start-2) || joins(h.end, h.end+1) || bytes.HasPrefix(h.Text[h.end:], []byte(`\_`))
}

const maxURL = 256

func (h *hit) asModule() finding.Level {
	before := h.Text[max(0, h.start-len(h.ModuleDir)-2):h.start]
	parent := path.Base(h.ModuleDir)
	switch {
	case h.end+1 < len(h.Text) && h.Text[h.end] == '-' && isNameByte(h.Text[h.end+1]):
		return 0
	case h.ModuleDir != "" && (endsWithWord(before, parent+"/") || endsWithWord(before, parent+".") || endsWithWord(before, parent+"::")):
		return finding.Error
	case h.isInPath():
		return levelIf(!bytes.HasSuffix(before, []byte("-")), finding.Note)
	case h.setting == inProse && h.isCalled(moduleWords):
		return h.called()
	case h.marked && h.live.isDistinctive(h.written()):
		return finding.Warning
	}
	return finding.Note
}

func endsWithWord(text []byte, word string) bool {
	rest, ok := bytes.CutSuffix(text, []byte(word))
	return ok && (len(rest) == 0 || !isNameByte(rest[len(rest)-1]) && rest[len(rest)-1] != '-')
}
