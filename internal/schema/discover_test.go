package schema

import (
	"fmt"
	"maps"
	"testing"
)

func TestDiscover(t *testing.T) {
	const mergeTree = "CREATE TABLE t (a UInt8) ENGINE = MergeTree;"
	drizzle := func(dialect, sql string) files {
		return files{
			"d/0000_a.sql": sql, "d/meta/0000_snapshot.json": `{"tables": {}}`,
			"d/meta/_journal.json": `{"dialect": "` + dialect + `", "entries": [{"idx": 0, "tag": "0000_a"}]}`,
		}
	}
	with := func(f files) files {
		maps.Copy(f, files{"db/migrations/1_a.sql": createT})
		return f
	}
	const migrations = "[sql:db/migrations]"
	drizzleSource := "[drizzle-meta:d]"
	if hasParser() {
		drizzleSource = "[sql:d]"
	}
	for _, tt := range []struct {
		name  string
		files files
		want  string
	}{
		{"nothing", files{"queries/01_report.sql": "SELECT 1; -- CREATE TABLE x", "schema.json": `{"type": "object"}`}, "[]"},
		{"two services", with(files{"auth/migrations/1_a/up.sql": createT}), "[sql:auth/migrations sql:db/migrations]"},
		{"its own dump", with(files{"db/structure.sql": createT, "sqlc/schema.sql": `create table if not exists public."t" ();`}), migrations},
		{"another's dump", with(files{"auth/schema.sql": "CREATE TABLE u ();"}), "[sql:auth/schema.sql sql:db/migrations]"},
		{"tests and examples", with(files{"tests/m/1_a.sql": createT, "examples/x/V1__a.sql": createT, "x/migrations_fixture/1_a.sql": createT}), migrations},
		{"a name like a test's", files{"contest/1_a.sql": createT, "test/1_a.sql": createT}, "[sql:contest]"},
		{"other dialects", with(files{"events/1_a.sql": mergeTree, "db/sqlite/1_a.sql": createT}), migrations},
		{"SQLite's Drizzle beside PostgreSQL", with(drizzle("sqlite", createT)), migrations},
		{"only another dialect", files{"m/1_a.sql": mergeTree, "test/1_a.sql": createT}, "[sql:m]"},
		{"another dialect, described", files{"m/1_a.sql": mergeTree, "schema.json": `{"tables": {"t": {"columns": []}}}`}, "[schema-json:schema.json]"},
		{"only an example", files{"examples/1_a.sql": createT}, "[sql:examples]"},
		{"a dump that migrations alter", files{"schema.sql": createT, "m/1_a.sql": addC}, "[sql:schema.sql]"},
		{"a broken one", files{"d/meta/_journal.json": "{"}, "[sql:d]"},
		{"Drizzle", drizzle("postgresql", createT), drizzleSource},
		{"Drizzle for SQLite", drizzle("sqlite", createT), "[drizzle-meta:d]"},
		{"Drizzle pulled from a database", drizzle("postgresql", "/*"+createT+"*/"), "[drizzle-meta:d]"},
		{"Flyway in folders", files{"db/migration/1.0/V1__a.sql": createT, "db/migration/2.0/V2__b.sql": createT}, "[sql:db/migration]"},
		{"Flyway for each database", files{"migration/postgresql/V1__a.sql": createT, "migration/h2/V1__a.sql": createT}, "[sql:migration/postgresql]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			found, err := Discover(tt.files.tree(t))
			if got := fmt.Sprint(found); err != nil || got != tt.want {
				t.Errorf("got %s, %v, want %s", got, err, tt.want)
			}
		})
	}
}
