//go:build cgo

package replay

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
)

func FuzzRun(f *testing.F) {
	for _, c := range agreedCases {
		f.Add(c.sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		lines := strings.Count(sql, "\n") + 1
		result, err := Run(numbered(sql, sql))
		if e, ok := errors.AsType[*SyntaxError](err); ok && e.Line >= 1 && e.Line <= lines && e.Column >= 1 {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if tables := describe(result.Tables); hasHole(tables) {
			t.Errorf("a hole in %s", tables)
		}
	})
}

// FuzzSplit checks that statements end where PostgreSQL's parser ends them.
func FuzzSplit(f *testing.F) {
	f.Add(agreedCases[0].sql)
	f.Add("SELECT e'a'\n'\\';', U&\"a;\", 1$$;$$; SELECT $1")
	f.Fuzz(func(t *testing.T, sql string) {
		got := splitSQL(sql, 1)
		if !utf8.ValidString(sql) || strings.ContainsAny(sql, "\x00\r") || depthOf(tokenize(sql)) > maxCheckDepth {
			return
		}
		if want, err := pg.SplitWithParser(sql, true); err == nil && len(got) != len(want) {
			t.Errorf("got %d statements, want %q", len(got), want)
		}
	})
}

func FuzzPLpgSQL(f *testing.F) {
	for _, c := range agreedCases {
		if parts := strings.Split(c.sql, "$$"); len(parts) > 2 {
			f.Add(parts[1])
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		db := newDatabase()
		db.runBody(&body{language: "plpgsql", source: code}, variables{})
		if db.nesting != 0 || db.guards != 0 {
			t.Errorf("left at nesting %d, with %d guards", db.nesting, db.guards)
		}
	})
}

func FuzzFormat(f *testing.F) {
	f.Add("%I %2$L %% %1$s", `{a,"b c"}`)
	f.Fuzz(func(t *testing.T, template, text string) {
		if items, _ := textValue(text).elements(); len(items) > len(text) {
			t.Errorf("%d items", len(items))
		}
		format(template, []value{textValue(text), null})
		if got := format(strings.ReplaceAll(template, "%", "%%"), nil); got.text != textValue(template).text {
			t.Errorf("got %q", got.text)
		}
	})
}
