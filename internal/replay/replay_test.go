//go:build cgo

package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustRun(t *testing.T, scripts ...Script) *Result {
	t.Helper()
	result, err := Run(scripts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func numbered(sql ...string) []Script {
	scripts := make([]Script, len(sql))
	for i := range sql {
		scripts[i] = Script{fmt.Sprint(i + 1), sql[i]}
	}
	return scripts
}

func describe(tables map[string][]string) string {
	var all []string
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		all = append(all, strings.TrimPrefix(table, "public.")+"("+strings.Join(tables[table], " ")+")")
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestTables(t *testing.T) {
	for _, c := range agreedCases {
		t.Run(c.name, func(t *testing.T) {
			if got := mustRun(t, numbered(c.sql)...); describe(got.Tables) != c.want || got.Unresolved != nil {
				t.Errorf("got %s and %v, want %s", describe(got.Tables), got.Unresolved, c.want)
			}
		})
	}
}

func TestSessions(t *testing.T) {
	for _, c := range []struct{ name, first, second, want string }{
		{"path ends", "CREATE SCHEMA s; SET search_path = s", "CREATE TABLE t ()", "t()"},
		{"database's path lasts", "CREATE SCHEMA s; ALTER DATABASE d SET search_path = s", "CREATE TABLE t ()", "s.t()"},
		{"temporary table ends", "CREATE TABLE t (); CREATE TEMP TABLE t ()", "DROP TABLE t", ""},
		{"the tool's transaction", "CREATE SCHEMA s; SET LOCAL search_path = s; CREATE TABLE t ()", "ROLLBACK", "s.t()"},
		{"a schema from elsewhere", "SET search_path = s; CREATE TABLE t ()", "CREATE TABLE auth.u ()", "auth.u() s.t()"},
		{"unset variables", "\\restrict k3y\nCREATE ROLE r PASSWORD :'pw'; ALTER ROLE r PASSWORD :pw;", "CREATE TABLE t (a text DEFAULT :'x');\n\\unrestrict k3y", "t(a)"},
	} {
		if got := mustRun(t, numbered(c.first, c.second)...); describe(got.Tables) != c.want || got.Unresolved != nil {
			t.Errorf("%s: got %s and %v, want %s", c.name, describe(got.Tables), got.Unresolved, c.want)
		}
	}
}

func TestRemovals(t *testing.T) {
	const start = `CREATE TYPE y AS ENUM (); CREATE TABLE t (a y); CREATE VIEW v AS TABLE t;
		CREATE PROCEDURE p() LANGUAGE sql AS 'ALTER TABLE t DROP a CASCADE'`
	at := func(line int, column, newName string) Removal { return Removal{"public.t", column, "2", line, newName} }
	for sql, want := range map[string][]Removal{
		"-- why\nDROP TABLE t CASCADE":                                    {at(2, "", ""), at(2, "a", "")},
		"ALTER TABLE t RENAME TO u":                                       {at(1, "", "public.u"), at(1, "a", "")},
		"ALTER TABLE t RENAME TO u; ALTER TABLE u SET SCHEMA s":           {at(1, "", "s.u"), at(1, "a", "")},
		"ALTER TABLE t RENAME TO u; DROP TABLE u CASCADE":                 {at(1, "", ""), at(1, "a", "")},
		"ALTER TABLE t RENAME a TO b; ALTER TABLE t RENAME b TO c":        {at(1, "a", "c")},
		"DROP TYPE y CASCADE":                                             {at(1, "a", "")},
		"DO\n$$\nBEGIN\nALTER TABLE t DROP a CASCADE;\nEND $$":            {at(4, "a", "")},
		"DO $$ BEGIN\n\nCALL p(); END $$":                                 {at(3, "a", "")},
		"ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO t":            nil,
		"ALTER TABLE t ADD b int; ALTER TABLE t DROP b":                   nil,
		"CREATE TABLE u (a int); DROP TABLE u; DROP VIEW v":               nil,
		"BEGIN; DROP TABLE t CASCADE; ROLLBACK":                           nil,
		"BEGIN; SAVEPOINT s; DROP TABLE t CASCADE; ROLLBACK TO s; COMMIT": nil,
	} {
		if got := mustRun(t, numbered(start, sql)...).Removals; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", sql, got, want)
		}
	}
}

func TestUnresolved(t *testing.T) {
	const start = "CREATE TABLE t (a text, g custom);\n"
	do := func(code string) string {
		return "DO $$ DECLARE n text := 'x'; r record; BEGIN " + code + " END $$"
	}
	for _, c := range [][2]string{
		{`\i other.sql`, "another file"},
		{`\! ./migrate`, "shell command"},
		{`SELECT a FROM t \gexec`, "put together"},
		{`DROP TABLE :"name"`, "only at run time"},
		{`SET search_path = :schema; CREATE TABLE u ()`, "only at run time"},
		{`CREATE TABLE ${schema}.u ()`, "only at run time"},
		{`ALTER TABLE auth.users ADD b int`, "auth.users"},
		{`CREATE TABLE u AS SELECT * FROM pg_class`, "some columns of public.u"},
		{`CREATE TABLE u (LIKE elsewhere)`, "some columns of public.u"},
		{`CALL elsewhere()`, "elsewhere"},
		{`SELECT AddGeometryColumn('t', 'g', 0, 'POINT', 2)`, "addgeometrycolumn"},
		{`DROP EXTENSION rare CASCADE`, "public.t.g"},
		{`DROP TYPE custom CASCADE`, "public.t.g"},
		{`DROP COLLATION c CASCADE`, "CASCADE"},
		{`DROP OWNED BY r`, "OWNED"},
		{`DO LANGUAGE plpython3u 'plpy.execute("drop table t")'`, "plpython3u"},
		{do(`SELECT a INTO n FROM t; EXECUTE n;`), "put together"},
		{do(`EXECUTE 'ALTER TABLE t ' || (SELECT a FROM t);`), "put together"},
		{do(`FOR r IN SELECT a FROM t LOOP EXECUTE format('ALTER TABLE t DROP %I', r.a); END LOOP;`), "only at run time"},
		{do(`IF random() > 0.5 THEN n := 'y'; END IF; EXECUTE 'DROP TABLE ' || n;`), "only at run time"},
		{do(`WHILE random() > 0.5 LOOP EXECUTE 'CREATE TABLE ' || n || '()'; n := n || 'x'; END LOOP;`), "only at run time"},
		{do(`DELETE FROM t; EXCEPTION WHEN others THEN DROP TABLE t;`), "handler"},
		{do(`DROP TABLE t; ROLLBACK;`), "ROLLBACK"},
		{do(`ALTER TABLE t DROP COLUM a;`), "does not parse"},
		{do(`IF true THEN DROP TABLE t;`), "expected IF"},
		{do(`FOR i IN 1..999 LOOP FOR j IN 1..999 LOOP DROP TABLE IF EXISTS u; END LOOP; END LOOP;`), "steps"},
		{`CREATE PROCEDURE p() LANGUAGE sql AS 'CALL p(); CALL p()'; CALL p()`, "in p(): calls nest"},
	} {
		got := mustRun(t, numbered(start+c[0])...).Unresolved
		if len(got) != 1 || got[0].Name != "1" || got[0].Line != 2 || !strings.Contains(got[0].Reason, c[1]) {
			t.Errorf("%s: got %v, want %q on line 2", c[0], got, c[1])
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct{ sql, want string }{
		{"SELECT 1;\nSELECT 'é'; SELECT '日本' FORM t;", `2:2:30: syntax error at or near "t"`},
		{"CREATE TABLE t (a int DEFAULT 1 1)", `2:1:33: syntax error at or near "1"`},
		{"CREATE INDEX\n  ON;", `2:2:5: syntax error at or near ";"`},
		{"COPY t FROM stdin;\n1\n\\.\nDROP TABLE", "2:4:11: syntax error at end of input"},
		{"SELECT 'open\nDROP TABLE t;", `2:1:8: unterminated quoted string at or near "'open…`},
		{"SELECT 1; /* open", "2:1:11: unterminated /* comment"},
		{"SELECT 1\x00; DROP TABLE t", "2:1:9: a NUL byte"},
		{"\\ DROP TABLE t", "2:1:1: syntax error"},
	} {
		_, err := Run(numbered("", c.sql, "also wrong"))
		if e, ok := errors.AsType[*SyntaxError](err); !ok || !strings.HasPrefix(e.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.sql, err, c.want)
		}
	}
}

func TestDepthIsAnErrorNotACrash(t *testing.T) {
	for _, shape := range [][3]string{
		{"", "1", "+1"}, {"", "1", "::int"}, {"", "1", " ISNULL"}, {"(", "1", ")"}, {"f(", "1", ")"}, {"NOT ", "a", ""},
		{"(SELECT ", "1", ")"}, {"", "1, 2", " UNION SELECT 1, 2"}, {"", "* FROM t", " JOIN t ON a AND b"},
		{"CASE WHEN a THEN ", "1", " END"}, {"", "a", " BETWEEN 1 AND 2 IS TRUE"},
	} {
		for lead, limit := range map[string]int{"SELECT ": maxCheckDepth, "CREATE VIEW v AS SELECT ": maxTreeDepth} {
			for _, depth := range []int{100, limit - 10, limit + 1} {
				_, err := Run(numbered(lead + strings.Repeat(shape[0], depth) + shape[1] + strings.Repeat(shape[2], depth)))
				if _, refused := errors.AsType[*SyntaxError](err); depth == 100 && err != nil || depth > limit && !refused {
					t.Errorf("%q at depth %d: got %v", shape, depth, err)
				}
			}
		}
	}
	wide := "INSERT INTO t VALUES " + strings.Repeat("(1 + 1, 'a'), ", 50000) + "(1, 'a')"
	blocks := "DO $$" + strings.Repeat("BEGIN ", 100000) + "DROP TABLE t;" + strings.Repeat("END;", 100000) + "$$"
	if got := mustRun(t, numbered(wide, blocks)...).Unresolved; len(got) != 1 || !strings.Contains(got[0].Reason, "nesting") {
		t.Errorf("got %v", got)
	}
}

func TestRareDDL(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "shared", "data", "rare-ddl")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is not there", dir)
	}
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	var half struct{ Tables map[string][]string }
	var whole map[string][]string
	if err := errors.Join(json.Unmarshal(read("expected-half.json"), &half), json.Unmarshal(read("expected.json"), &whole)); err != nil {
		t.Fatal(err)
	}
	scripts := numbered(string(read("migrations/1_create.up.sql")), string(read("migrations/2_change.up.sql")))
	for i, want := range []map[string][]string{half.Tables, whole} {
		if got := mustRun(t, scripts[:i+1]...); !reflect.DeepEqual(got.Tables, want) || got.Unresolved != nil {
			t.Errorf("after script %d: got %s and %v, want %s", i+1, describe(got.Tables), got.Unresolved, describe(want))
		}
	}
}
