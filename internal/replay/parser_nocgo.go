//go:build !cgo

package replay

import pg "github.com/pganalyze/pg_query_go/v6"

const hasParser = false

func parseSQL(string, bool) ([]*pg.RawStmt, *fault) {
	return nil, &fault{message: ErrNoParser.Error()}
}
