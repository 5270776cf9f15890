package replay

import "strings"

// slimmed returns CREATE TABLE or ALTER TABLE without its columns' defaults and
// constraints, or "" if there are none. They are most of its tree, which costs far
// more than checking their syntax does.
func slimmed(sql string, ts tokens) string {
	if !ts.at(0).is("create", "alter") || !ts.at(1).is("table") || ts.index("as") < len(ts) {
		return ""
	}
	offset := ts[0].start
	list := ts[:ts.index(";")]
	if ts[0].is("create") {
		list = ts.after(ts.index("(") + 1)
		list = list[:list.index(")")]
	}
	var b strings.Builder
	kept := 0
	for len(list) > 0 {
		item := list[:list.index(",")]
		list = list.after(len(item) + 1)
		at := item.index("default", "not", "primary", "references", "unique", "check")
		if at == len(item) || at < 2 || item.has("generated", "constraint", "including", "excluding", "options", "partition") ||
			item[at-1].is("add", "set", "drop", "if", ".") || item.at(at+1).is("of") {
			continue
		}
		b.WriteString(sql[kept : item[at].start-offset])
		kept = item[len(item)-1].end - offset
	}
	if kept == 0 {
		return ""
	}
	return b.String() + sql[kept:]
}
