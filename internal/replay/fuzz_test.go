//go:build cgo

package replay

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
)

func FuzzRun(f *testing.F) {
	for _, c := range agreedCases {
		f.Add(c.sql)
	}
	f.Fuzz(checkAnySQL)
}

func checkAnySQL(t *testing.T, sql string) {
	lines := strings.Count(sql, "\n") + 1
	result, err := Run(numbered(sql, sql))
	if e, ok := errors.AsType[*SyntaxError](err); ok && e.Line >= 1 && e.Line <= lines && e.Column >= 1 {
		return
	} else if err != nil {
		t.Fatalf("%q: %v", sql, err)
	}
	if tables := describe(result.Tables); hasHole(tables) {
		t.Errorf("%q: a hole in %s", sql, tables)
	}
}

// Slips of a whole word reach deeper into bodies than the fuzzer's bytes do.
func TestSlipsOfOneWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range agreedCases {
		words := regexp.MustCompile(`\w+|\$\$|\S`).FindAllStringIndex(c.sql, -1)
		for _, w := range words {
			other := words[random.IntN(len(words))]
			for _, replacement := range []string{"", hole, c.sql[other[0]:other[1]]} {
				checkAnySQL(t, c.sql[:w[0]]+replacement+c.sql[w[1]:])
			}
		}
	}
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

// FuzzSlim checks that leaving out constraints changes no result.
func FuzzSlim(f *testing.F) {
	f.Add("CREATE TABLE u (a int DEFAULT f(1, 2) NOT NULL, LIKE t, b int NOT NULL GENERATED ALWAYS AS (a) STORED, CHECK (a > 0))")
	f.Add("ALTER TABLE t ADD IF NOT EXISTS b int REFERENCES u ON DELETE SET DEFAULT, ALTER a DROP NOT NULL, DROP a, ADD c y UNIQUE, NOT OF")
	f.Fuzz(func(t *testing.T, sql string) {
		var results [2]string
		for i := range results {
			statements := splitSQL("CREATE TABLE t (a int);"+sql, 1)
			for _, st := range statements {
				if i == 1 {
					st.slim = ""
				}
				if st.parse() != nil {
					return
				}
			}
			db := newDatabase()
			db.runScript("", statements)
			results[i] = describe(db.finish().Tables)
		}
		if results[0] != results[1] {
			t.Errorf("got %s, want %s", results[0], results[1])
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
