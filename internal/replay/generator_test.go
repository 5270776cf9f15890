//go:build cgo

package replay

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var ddlPrelude = []string{
	`CREATE SCHEMA s1;`, `CREATE TYPE y1 AS ENUM ('a');`, `CREATE TYPE y2 AS (a int, b int);`, `CREATE DOMAIN y3 AS y1;`,
	`CREATE TABLE p1 (k int, a int, b y1) PARTITION BY LIST (k);`,
	`CREATE PROCEDURE add_columns(tab regclass, VARIADIC names text[]) LANGUAGE plpgsql AS $$
	DECLARE n text;
	BEGIN FOREACH n IN ARRAY names LOOP EXECUTE format('ALTER TABLE %s ADD IF NOT EXISTS %I int', tab, n); END LOOP; END $$;`,
	`CREATE FUNCTION drop_column(tab text, col text DEFAULT 'a') RETURNS void LANGUAGE plpgsql AS $$
	BEGIN EXECUTE 'ALTER TABLE ' || tab || ' DROP ' || quote_ident(col) || ' CASCADE'; END $$;`,
}

// In a template, {old} is probably a table and {has} one of the last such table's
// columns. {same} and {sameold} repeat the last {new} and {old}. {a|b} is a choice.
var ddlTemplates = []string{
	`CREATE {|UNLOGGED |TEMP }TABLE {|IF NOT EXISTS }{table} ({column} {type}, {column} {type}, {column} int)`,
	`CREATE TABLE {table} (a int {rule}, b {type} {rule}, {column} {type}{|, CHECK (a > 0)|, CONSTRAINT u UNIQUE (a)})`,
	`CREATE TABLE {table} (a int, b int, {column} int {|NOT NULL }GENERATED ALWAYS AS ({a|b|a + b}) STORED)`,
	`CREATE TABLE {table} ({column} int, LIKE {old} {|INCLUDING ALL|INCLUDING GENERATED|INCLUDING ALL EXCLUDING GENERATED})`,
	`CREATE TABLE {table} ({|a int|z int}) INHERITS ({old})`,
	`CREATE TABLE {table} ({column} int) INHERITS ({old}, {old})`,
	`CREATE TABLE {part} (k int, {column} int, {column} {type}) PARTITION BY LIST (k)`,
	`CREATE TABLE {table} PARTITION OF {part} {|(k NOT NULL) }FOR VALUES IN ({1|2|3|4})`,
	`CREATE TABLE {part} PARTITION OF {part} FOR VALUES IN ({5|6}) PARTITION BY LIST (k)`,
	`CREATE TABLE {table} OF {own}`,
	`CREATE TABLE {table} {|(x) }AS {query}`,
	`CREATE TABLE {table} AS {query} WITH NO DATA`,
	`SELECT {*|1 AS one, *} INTO {|TEMP }{table} FROM {old}`,
	`CREATE {|OR REPLACE |MATERIALIZED }VIEW {view} AS {query}`,
	`CREATE VIEW {view} AS SELECT * FROM {view}`,
	`CREATE TABLE {table} AS TABLE {view}`,
	`ALTER {VIEW|TABLE} {view} RENAME TO {v1|v2|v3}`,
	`DROP {|MATERIALIZED }VIEW {view} {|CASCADE}`,
	`CREATE SCHEMA {|IF NOT EXISTS }{schema}`,
	`CREATE SCHEMA {schema} CREATE VIEW v1 AS SELECT a FROM t1 CREATE TABLE t1 (a int, b int)`,
	`ALTER TABLE {|IF EXISTS }{old} ADD {|COLUMN |IF NOT EXISTS }{column} {type} {rule}{|, ADD h int NOT NULL}`,
	`ALTER TABLE {old} ADD {column} int GENERATED ALWAYS AS (({has} IS NULL)::int) STORED`,
	`ALTER TABLE {|ONLY }{old} DROP {|COLUMN |IF EXISTS }{has} {|CASCADE}`,
	`ALTER TABLE {old} DROP {has} CASCADE`,
	`ALTER TABLE {old} ADD {column} int, DROP IF EXISTS {column}, ADD IF NOT EXISTS {has} int`,
	`ALTER TABLE {old} RENAME {|COLUMN }{has} TO {column}`,
	`ALTER TABLE {old} ALTER {has} TYPE {type} USING NULL`,
	`ALTER TABLE {old} ALTER {has} {DROP EXPRESSION IF EXISTS|SET NOT NULL|DROP DEFAULT}`,
	`ALTER TABLE {old} RENAME TO {bare}`,
	`ALTER TABLE {old} SET SCHEMA {schema}`,
	`ALTER TABLE {old} INHERIT {old}`,
	`CREATE TABLE {new} (LIKE {old}); ALTER TABLE {same} INHERIT {sameold}`,
	`CREATE TABLE {new} () INHERITS ({old}); ALTER TABLE {same} NO INHERIT {sameold}`,
	`ALTER TABLE {old} {NOT OF|OF y2}`,
	`CREATE TABLE {new} (LIKE p1); ALTER TABLE p1 ATTACH PARTITION {same} FOR VALUES IN ({7|8|9})`,
	`CREATE TABLE {new} PARTITION OF p1 DEFAULT; ALTER TABLE p1 DETACH PARTITION {same}`,
	`ALTER TABLE p1 DETACH PARTITION {old}`,
	`DROP TABLE {|IF EXISTS }{old}{|, t1} {|CASCADE}`,
	`DROP SCHEMA {s1|s2|s3} {|CASCADE}`,
	`ALTER SCHEMA {s1|s2|s3} RENAME TO {s1|s2|s3}`,
	`CREATE TYPE {own} AS {ENUM ('a')|(a int, b int)|(a y1, c int)}`,
	`CREATE DOMAIN {own} AS {type}`,
	`ALTER TYPE {own} {RENAME TO y1|RENAME TO y4|SET SCHEMA s1|SET SCHEMA public}`,
	`ALTER TYPE {own} {ADD ATTRIBUTE c int|DROP ATTRIBUTE a|RENAME ATTRIBUTE b TO d} CASCADE`,
	`DROP {TYPE|DOMAIN} {own} {|CASCADE}`,
	`SET search_path {=|TO} {DEFAULT|public|s1, public|s2, 's1', public|public, pg_temp}`,
	`SELECT set_config('search_path', '{S1, public|"s2",public|public}', false)`,
	`RESET {ALL|search_path}`,
	`DO $$ BEGIN ALTER TABLE {old} ADD {column} int; EXCEPTION WHEN duplicate_column THEN NULL; END $$`,
	`DO $$ DECLARE t text; BEGIN FOREACH t IN ARRAY ARRAY['{old}', '{old}'] LOOP
		EXECUTE format('ALTER TABLE %s DROP IF EXISTS %s CASCADE', t, '{has}'); END LOOP; END $$`,
	`CALL public.add_columns('{old}', 'a', '{e|Mixed|select}')`,
	`SELECT public.drop_column('{old}'{|, 'b'|, col => 'c'})`,
}

var ddlParts = map[string][]string{
	"bare":   {"t1", "T2", "t3", "t4", "t5", "t6", "t7", "t8", `"T1"`, `"a b"`, "É" + strings.Repeat("é", 35)},
	"table":  {"{bare}", "{bare}", "{schema}.{bare}"},
	"rule":   {"", "", "NOT NULL", "DEFAULT NULL CHECK (ARRAY[1, 2] IS NOT NULL)", "CHECK (1 IN (1, 2))", "CONSTRAINT c NOT NULL"},
	"part":   {"p1", "p2"},
	"view":   {"v1", "v2", "v3", "s1.v1"},
	"schema": {"public", "s1", "s2", "s3"},
	"own":    {"y1", "y2", "y3", "y4", "s1.y1"},
	"type":   {"int", "int", "int", "int", "text", "{own}", "{own}[]", "{old}"},
	"column": {"a", "B", "c", "d", "e", "f", "g", `"A"`, `"order"`, strings.Repeat("long", 17)},
	"query": {
		`SELECT * FROM {old}`, `TABLE {old}`, `VALUES (1, 2)`,
		`SELECT x.*, 1 AS n FROM {old} x`,
		`SELECT q.x, {expression} FROM (SELECT) e, {old} q (x)`,
		`WITH w AS (SELECT FROM {old}) SELECT {has} FROM {sameold}`,
		`SELECT {expression}, {expression}, {expression}`,
		`SELECT * FROM {old} x JOIN (SELECT 1 AS a, 2 AS j) y USING (a)`,
		`SELECT * FROM {old} x NATURAL JOIN (SELECT 1 AS a, 2 AS j) y`,
		`WITH w (first) AS (SELECT * FROM {old}) SELECT * FROM w`,
		`SELECT 1 AS l UNION SELECT 2 AS r`,
		`SELECT * FROM generate_series(1, 0) {|g|g (n)|WITH ORDINALITY}, jsonb_each('[]'::jsonb #> ARRAY['x'])`,
	},
	"expression": {
		"1", "1::int8", "'1'::integer", "now()", "current_date", "localtime(1)", "coalesce(1, 2)", "nullif(1, 2)", "greatest(1, 2)",
		"ARRAY[1]", "(ARRAY[1])[1]", "(SELECT 1 AS inside)", "EXISTS (SELECT)", "CASE WHEN true THEN 1 END", "NULL::{own}",
		"CASE WHEN true THEN 1 ELSE abs(1) END", "abs(1)::text", "trim('a')", "extract(year FROM now())", "interval '1 day'", "true",
	},
}

type ddlGenerator struct {
	*rand.Rand
	tables     map[string][]string // as the last script left them
	last       string              // the table that {old} last chose
	newest     string              // and {new}
	templateOf map[string]string
}

func (g *ddlGenerator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

var ddlPart = regexp.MustCompile(`\{[^{}]*\}`)

func (g *ddlGenerator) expand(template string) string {
	return ddlPart.ReplaceAllStringFunc(template, func(part string) string {
		switch part = part[1 : len(part)-1]; {
		case part == "old" && len(g.tables) > 0 && g.IntN(8) > 0:
			g.last = g.pick(slices.Sorted(maps.Keys(g.tables)))
			schema, table, _ := strings.Cut(g.last, ".")
			return g.pick([]string{"", schema + ".", schema + "."}) + quoteName(table)
		case part == "old":
			return g.expand("{table}")
		case part == "has" && len(g.tables[g.last]) > 0:
			return quoteName(g.pick(g.tables[g.last]))
		case part == "has":
			return g.expand("{column}")
		case part == "sameold":
			schema, table, _ := strings.Cut(cmp.Or(g.last, "public.t1"), ".")
			return schema + "." + quoteName(table)
		case part == "new":
			g.newest = g.expand("{table}")
			return g.newest
		case part == "same":
			return g.newest
		case ddlParts[part] != nil:
			return g.expand(g.pick(ddlParts[part]))
		}
		return g.pick(strings.Split(part, "|"))
	})
}

// script returns statements of which PostgreSQL will refuse a good many.
func (g *ddlGenerator) script(length int) []string {
	var statements []string
	inTransaction := false
	for range length {
		template := g.pick(ddlTemplates)
		switch control := g.IntN(12); {
		case control == 0 && inTransaction:
			template, inTransaction = "{COMMIT|END|ROLLBACK}", false
		case control == 0:
			template, inTransaction = "{BEGIN|START TRANSACTION}", true
		case control <= 2 && inTransaction:
			template = "{SAVEPOINT p|SAVEPOINT p|SAVEPOINT q|ROLLBACK TO p|ROLLBACK TO q|RELEASE p|SET LOCAL search_path = s1, public|COMMIT AND CHAIN}"
		}
		parts := []string{g.expand(template)}
		if strings.Contains(template, "{same}") {
			parts = strings.Split(parts[0], "; ")
		}
		for _, part := range parts {
			statements = append(statements, part+";")
		}
		g.templateOf[statements[len(statements)-1]] = template
	}
	return append(statements, "COMMIT;")
}
