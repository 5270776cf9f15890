package sqltext

import (
	"strings"
	"testing"
)

func firstUse(t *testing.T, sql string) Use {
	t.Helper()
	use, ok := Read([]byte(sql), [2]int{0, len(sql)}).UseAt(0)
	if !ok {
		t.Fatalf("no name opens %q", sql)
	}
	return use
}

func TestTables(t *testing.T) {
	for sql, want := range map[string]string{
		`SELECT a FROM x, "s"."Y" y LEFT JOIN z ON y.a = z.a`:            ".x s.y .z",
		`WITH c AS (SELECT 1 FROM x) SELECT * FROM c`:                    ".x (c)",
		`SELECT extract(year FROM d), a IS DISTINCT FROM b FROM ONLY x`:  ".x",
		`INSERT INTO x (a) VALUES (1) ON CONFLICT (a) DO UPDATE SET a=1`: ".x",
		`SELECT * FROM unnest(a), x FOR UPDATE`:                          ".x",
		`ALTER TABLE IF EXISTS x ADD b int REFERENCES y (id)`:            ".x .y",
		`CREATE INDEX i ON x (a)`:                                        ".x",
		`SELECT 'from no' FROM x -- FROM no`:                             ".x",
		`SELECT a\nFROM \"x\"; SELECT b FROM y`:                          ".x",
		`SELECT a FROM ${table} JOIN {{ schema }}.y`:                     ".y",
	} {
		var got []string
		for _, table := range firstUse(t, sql).Tables {
			if table.Local {
				got = append(got, "("+table.Name+")")
			} else {
				got = append(got, table.Schema+"."+table.Name)
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("tables of %s = %q, want %q", sql, got, want)
		}
	}
}

func TestPlausible(t *testing.T) {
	for sql, want := range map[string]bool{
		"select id from orders": true, "update orders set a = 1": true, "x WHERE a = 1": true, "and o.total = $1": true,
		"select an order from orders": false, "imported from orders": false, "update orders": false, "Select your file from disk": false,
	} {
		if firstUse(t, sql).Plausible != want {
			t.Errorf("%q is SQL: want %v", sql, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`WITH c(a) AS (SELECT "x".y FROM s.x) UPDATE t SET a = %(b)s, c = ${d} /* e */; INSERT INTO u (v) -- w`)
	f.Fuzz(func(t *testing.T, sql string) {
		script := Read([]byte(sql), [2]int{0, len(sql)})
		for at := range len(sql) {
			if use, ok := script.UseAt(at); ok {
				if use.Start > at || use.End <= at {
					t.Fatalf("the statement of offset %d in %q is %d to %d", at, sql, use.Start, use.End)
				}
				use.MayBeColumn()
				use.Qualifier()
			}
		}
	})
}
