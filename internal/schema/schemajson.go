package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/preflight/preflight/internal/tree"
)

const schemaJSONShape = `{"tables": {"public.orders": {"columns": ["id"]}}}`

type schemaJSON struct {
	Tables map[string]struct {
		Columns []*string `json:"columns"`
	} `json:"tables"`
}

func readSchemaJSON(t *tree.Tree, file string) (*history, error) {
	if t.Kind(file) == tree.Dir {
		return nil, fmt.Errorf("%s is a directory; name a file that holds %s", file, schemaJSONShape)
	}
	document, err := readJSON[schemaJSON](t, file, schemaJSONShape)
	if err != nil {
		return nil, err
	}
	if document.Tables == nil {
		return nil, fmt.Errorf(`%s has no "tables" object; it should hold %s`, file, schemaJSONShape)
	}
	tables := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(document.Tables)) {
		listed := document.Tables[id].Columns
		if listed == nil || slices.Contains(listed, nil) {
			return nil, fmt.Errorf(`%s: table %q has no "columns" list of strings; the file should hold %s`, file, id, schemaJSONShape)
		}
		tables[id] = make([]string, len(listed))
		for i, column := range listed {
			tables[id][i] = *column
		}
		slices.Sort(tables[id])
	}
	return &history{tables: tables, files: []string{file}}, nil
}
