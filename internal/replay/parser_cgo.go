//go:build cgo

package replay

import (
	"errors"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
)

const hasParser = true

// parseSQL checks the syntax. It builds the tree only if asked, for that is most
// of the cost.
func parseSQL(sql string, wantTree bool) ([]*pg.RawStmt, *fault) {
	var tree *pg.ParseResult
	var err error
	if wantTree {
		tree, err = pg.Parse(sql)
	} else {
		_, err = pg.IsUtilityStmt(sql)
	}
	if e, ok := errors.AsType[*parser.Error](err); ok {
		return nil, &fault{message: e.Message, character: max(e.Cursorpos-1, 0)}
	} else if err != nil {
		return nil, &fault{message: err.Error()}
	}
	return tree.GetStmts(), nil
}
