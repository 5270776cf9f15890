package schema

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	createT = "CREATE TABLE t (a int);\n"
	dropT   = "DROP TABLE t;\n"
	remakeT = "CREATE TABLE t (b int);\n"
	addC    = "ALTER TABLE t ADD COLUMN c int;\n"
	renameA = "ALTER TABLE t RENAME a TO b;\n"
	renameB = "ALTER TABLE t RENAME b TO c;\n"
)

func TestEachToolsOrder(t *testing.T) {
	for _, tt := range []struct{ name, dir, want, others string }{
		{"plain", "m", "2_a.sql 9_b.sql 10_c.sql 11_scale_down.sql", "seed.sql schema.sql old/3_x.sql 12_notes.md"},
		{"dotted", "m", "v1.2_a.sql v1.9_b.SQL v1.10_c.sql", ""},
		{"too big for an integer", "m", "99999999999999999999_a.sql 100000000000000000000_b.sql", ""},
		{"golang-migrate", "go/m", "2_a.up.sql 10_b.up.sql", "2_a.down.sql 10_b.down.sql 2024_backup.sql ../go.mod"},
		{"sqlx", "go/rs/m", "1_a.sql 2_b.up.sql", "2_b.down.sql ../Cargo.toml ../../go.mod"},
		{"other downs", "m", "1-a-up.sql 2.do.b.sql 3_c.sql", "1-a-down.sql 2.undo.b.sql 3_c.rollback.sql 3_c_undo.sql"},
		{"Prisma", "m", "0_init/migration.sql 20231231120000_a/migration.sql 20240115_b/migration.sql last/migration.sql", "0_init/down.sql 1_stray.sql"},
		{"Diesel", "m", "00000000000000_setup/up.sql 2023-12-31-120000_a/up.sql 20240101120000_b/up.sql 2024-02-01-120000_c/up.sql", "2023-12-31-120000_a/down.sql"},
		{"Supabase", "supabase/migrations", "20231231120000_a.sql 20240115_b.sql 20240201120000_c.sql", "../seed.sql"},
		{"Flyway", "m", "V1__a.sql V1_2__b.sql sub/V1.9__c.sql V1.10__d.sql V2.sql R__a_b.sql R__aa.sql", "U2__undo.sql afterMigrate.sql beforeMigrate__x.sql 1_stray.sql V3_typo.sql"},
		{"Flyway baseline", "m", "B2__all.sql V2.1__c.sql", "B1__all.sql V1__a.sql V2.0__b.sql"},
		{"Flyway in folders", "m", "b/V1__a.sql a/V2__b.sql", ""},
		{"at the root", ".", "1_a.sql 2_b.sql", "x/3_c.sql"},
		{"a dump", "m", "schema.sql", "scratch.sql"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := files{}
			for name := range strings.FieldsSeq(tt.want + " " + tt.others) {
				f[tt.dir+"/"+name] = createT
			}
			l, err := layoutOf(f.tree(t), tt.dir)
			must(t, err)
			if got := strings.ReplaceAll(" "+strings.Join(l.steps, " "), " "+dirPrefix(tt.dir), " ")[1:]; got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestReplayedSources(t *testing.T) {
	needParser(t)
	one := func(sql string) files { return files{"m/1_a.sql": sql} }
	for _, tt := range []struct {
		name    string
		files   files
		want    string
		notices []string
	}{
		{"2, 9, 10", files{"m/2_a.sql": createT, "m/9_b.sql": dropT, "m/10_c.sql": remakeT}, "t(b)", nil},
		{"goose", one("-- +goose Up\n-- +goose StatementBegin\nCREATE TABLE t (a int)\n-- +goose StatementEnd\n" + addC + "-- +goose Down\nnot SQL\n" + dropT), "t(a,c)", nil},
		{"goose, down first", one("--+goose down\n" + dropT + "--+goose up\n" + createT), "t(a)", nil},
		{"dbmate", one("-- migrate:up transaction:false\n" + createT + "-- migrate:down\n" + dropT + "-- migrate:up\n" + addC + "-- migrate:down\n" + dropT), "t(a,c)", nil},
		{"sql-migrate", one("-- +migrate Up\n" + createT + "-- +migrate Down\n" + dropT), "t(a)", nil},
		{"node-pg-migrate", one("-- Up Migration\n" + createT + "-- Down Migration\n" + dropT), "t(a)", nil},
		{"tern", one(createT + "---- create above / drop below ----\n" + dropT), "t(a)", nil},
		{"Play", one("# Users\n# --- !Ups\n" + createT + "# --- !Downs\n" + dropT), "t(a)", nil},
		{"a comment is no marker", one(createT + "-- see -- +goose Down\n-- down migration\n-- migrate:downstream\n" + addC), "t(a,c)", nil},
		{"Drizzle follows its journal", files{
			"m/meta/_journal.json": `{"entries": [{"idx": 0, "tag": "0001_b"}, {"idx": 1, "tag": "0000_a"}]}`,
			"m/0001_b.sql":         "CREATE TABLE t (a int)--> statement-breakpoint\n" + renameA, "m/0000_a.sql": renameB, "m/0002_lost.sql": dropT,
		}, "t(c)", []string{"m/0002_lost.sql may change tables"}},
		{"a callback", files{"m/V1__a.sql": createT, "m/afterMigrate.sql": addC, "m/beforeMigrate.sql": "VACUUM;"}, "t(a)", []string{"m/afterMigrate.sql"}},
		{"code", files{"m/1_a.sql": createT, "m/2_b.go": "", "m/2_b_test.go": "", "m/embed.go": "", "m/3_c.py": ""}, "t(a)",
			[]string{"m/2_b.go:1: a migration written in code", "m/3_c.py:1:"}},
		{"everything dropped", one(createT + dropT), "", []string{"m holds no tables"}},
		{"a dump beside a seed", files{"m/app.sql": createT, "m/seed.sql": "INSERT INTO t VALUES (1);"}, "t(a)", nil},
		{"old Mac line ends", one("-- +goose Up\r" + createT + "-- +goose Down\r" + dropT), "t(a)", nil},

		{"a schema placeholder", one("CREATE TABLE ${app}.t (a int);\nALTER TABLE \"${app}\".t ADD c int;"), "t(a,c)", []string{`m/1_a.sql:1: the migration tool fills in ${app}; it was read as "public"`}},
		{"placeholders of each type", one("CREATE ROLE ${role} PASSWORD ${secret};\nGRANT ALL ON x TO ${role};\nCREATE SEQUENCE s START ${n};\nCREATE TABLE ${flyway:defaultSchema}.t (a int);"), "t(a)", nil},
		{"a length and a clause", one("CREATE TABLE t (a varchar(${n})) ${options};"), "t(a)", []string{`"1"`, `""`}},
		{"a prefix", one("CREATE TABLE ${prefix}t (a int);"), "t(a)", []string{"${prefix}"}},
		{"ENVSUB", one("-- +goose Up\n-- +goose ENVSUB ON\nCREATE TABLE ${NAME:-t} (a int);\nGRANT ALL ON t TO $OWNER;\nDO $body$ BEGIN " + addC + " END $body$;"), "t(a,c)", nil},
		{"a template", one("CREATE TABLE {{ index .Options \"Namespace\" }}.t (a int);\n{{ if .Extra }}\n" + addC + "{{ end }}"), "t(a,c)", []string{"Namespace", ":2:", ":4:"}},
		{"no placeholders", one(`CREATE TABLE t (a int[] DEFAULT '{{1},{2}}', b jsonb DEFAULT $${"a":1}$$); -- ${x}`), "t(a,b)", nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			state, err := Build(tt.files.tree(t), Sources{Schema: Source{kindSQL, "m"}})
			must(t, err)
			if got := describe(state.Tables); got != tt.want || !state.Snapshot.SchemaGrounded {
				t.Errorf("tables are %q, want %q", got, tt.want)
			}
			wantNotices(t, state.Notices, tt.notices...)
		})
	}
}

func TestRefusedSources(t *testing.T) {
	for _, tt := range []struct {
		name, source string
		files        files
		want         string
		parses       bool
	}{
		{"absent", "sql:m", nil, "m: no such file", false},
		{"ignored", "sql:m", files{".gitignore": "m/", "m/1_a.sql": createT}, "ignored", false},
		{"one level up", "sql:m", files{"m/sub/1_a.sql": createT}, "did you mean sql:m/sub?", false},
		{"only downs", "sql:m", files{"m/1_a.down.sql": dropT}, "no migrations", false},
		{"blank", "sql:m", files{"m/1_a.sql": "-- later\n"}, "no SQL statement", false},
		{"binary", "sql:d.sql", files{"d.sql": "PGDMP\x00\x01"}, "d.sql cannot be read as text", false},
		{"no order", "sql:m", files{"m/a.sql": createT, "m/b.sql": remakeT}, "m/a.sql, m/b.sql", false},
		{"only code", "sql:m", files{"m/0001_initial.py": ""}, "written in code", false},
		{"MySQL", "sql:m", files{"m/1_a.sql": "\nCREATE TABLE t (a int) ENGINE=InnoDB;"}, "m/1_a.sql:2: this is MySQL", false},
		{"SQLite that parses", "sql:m", files{"m/1_a/migration.sql": createT, "m/" + prismaLock: `provider = "sqlite"`}, "SQLite", false},
		{"Drizzle for SQLite", "sql:m", files{"m/0_a.sql": createT, "m/meta/_journal.json": `{"dialect": "sqlite", "entries": [{"tag": "0_a"}]}`}, "drizzle-meta:m", false},
		{"a lost migration", "sql:m", files{"m/meta/_journal.json": `{"entries": [{"tag": "0_a"}]}`}, `lists "0_a"`, false},
		{"a tag that leads out", "sql:m", files{"x.sql": createT, "m/meta/_journal.json": `{"entries": [{"tag": "../x"}]}`}, "no such migration", false},
		{"a dump of nothing", "sql:d.sql", files{"d.sql": "SELECT 1;"}, "creates no table", true},
		{"syntax", "sql:m", files{"m/1_a.sql": "-- +goose Down\nx\n-- +goose Up\nALTER TABEL t;"}, "m/1_a.sql:4:7: ", true},
		{"syntax after a placeholder", "sql:m", files{"m/1_a.sql": "GRANT ALL ON t TO ${r};\nALTER TABEL t;"}, "m/1_a.sql:2:7: ", true},
		{"no meta", "drizzle-meta:m", files{"m/0_a.sql": createT}, "holds meta", false},
		{"an empty journal", "drizzle-meta:m", files{"m/meta/_journal.json": `{"entries": []}`}, "no entries", false},
		{"no idx", "drizzle-meta:m", files{"m/meta/_journal.json": `{"entries": [{}]}`}, `no "idx"`, false},
		{"a lost snapshot", "drizzle-meta:m", files{"m/meta/_journal.json": `{"entries": [{"idx": 1}]}`, "m/meta/0000_snapshot.json": `{"tables": {}}`}, "0001_snapshot.json", false},
		{"columns as a list", "drizzle-meta:m", files{"m/meta/0000_snapshot.json": `{"tables": {"t": {"columns": []}}}`}, "wrong type", false},
		{"empty JSON", "schema-json:s", files{"s": ""}, "s:1: not valid JSON", false},
		{"cut JSON", "schema-json:s", files{"s": "{\n\"tables\": {"}, "s:2: not valid JSON", false},
		{"no tables", "schema-json:s", files{"s": "null"}, `no "tables"`, false},
		{"no columns", "schema-json:s", files{"s": `{"tables": {"t": {}}}`}, `table "t"`, false},
		{"a null column", "schema-json:s", files{"s": `{"tables": {"t": {"columns": [null]}}}`}, `table "t"`, false},
		{"a misspelled kind", "drizzle-met:s", nil, `did you mean "drizzle-meta"`, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.parses {
				needParser(t)
			}
			kind, path, _ := strings.Cut(tt.source, ":")
			_, err := Build(tt.files.tree(t), Sources{Schema: Source{kind, path}})
			if err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("error is %v, want one with %q", err, tt.want)
			}
			if want := tt.name == "absent" || tt.name == "ignored"; errors.Is(err, ErrAbsent) != want {
				t.Errorf("wraps ErrAbsent: got %v", !want)
			}
		})
	}
}

func TestRemovalsFollowRenames(t *testing.T) {
	needParser(t)
	f := files{
		"m/1_a.up.sql":   createT + "CREATE TABLE u (x int, y int);\nCREATE TABLE back (id int);",
		"m/2_b.up.sql":   renameA + "ALTER TABLE u RENAME x TO z;\nDROP TABLE back;",
		"m/3_c.up.sql":   "ALTER TABLE t RENAME TO t2;\nALTER TABLE u DROP z;\nCREATE TABLE back ();",
		"m/4_d.up.sql":   "ALTER TABLE t2 RENAME b TO c;\nALTER TABLE t2 RENAME TO t3;",
		"m/4_d.down.sql": "", "m/seed.sql": "",
	}
	state, err := Build(f.tree(t), Sources{Schema: Source{kindSQL, "m"}})
	must(t, err)
	want := map[string]Removal{
		"public.t::a": {"m/2_b.up.sql", 1, "c"}, "public.u::x": {"m/2_b.up.sql", 2, ""}, "public.back::id": {"m/2_b.up.sql", 3, ""},
		"public.t": {"m/3_c.up.sql", 1, "public.t3"}, "public.t::b": {"m/3_c.up.sql", 1, "c"}, "public.u::z": {"m/3_c.up.sql", 2, ""},
		"public.t2::b": {"m/4_d.up.sql", 1, "c"}, "public.t2": {"m/4_d.up.sql", 2, "public.t3"},
	}
	if !maps.Equal(state.Removals, want) {
		t.Errorf("got  %v\nwant %v", state.Removals, want)
	}
	if unowned := slices.DeleteFunc(slices.Collect(maps.Keys(f)), state.Owns); !slices.Equal(unowned, []string{"m/seed.sql"}) {
		t.Errorf("not owned: %q, want only the seed", unowned)
	}
}

func TestFlywayClassesAreNamed(t *testing.T) {
	const dir = "src/main/resources/db/migration"
	l, err := layoutOf(files{
		dir + "/V1__a.sql": createT, "src/main/java/db/V2__Fill.java": "", "src/main/java/db/V2Client.java": "", "src/test/java/db/V2__FillIT.java": "",
	}.tree(t), dir)
	must(t, err)
	if want := []string{"src/main/java/db/V2__Fill.java"}; !slices.Equal(l.code, want) {
		t.Errorf("got %q, want %q", l.code, want)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("-- +goose Up\nCREATE TABLE ${s}.\"t\" (a text DEFAULT E'\\'');\nDO $x$ {{ if\n.A }} /* /* */ $x$;\n-- +goose Down\nx")
	f.Add("COPY t FROM stdin;\nit's\n\\.\n\\echo \"\n-- ENVSUB\n$A ${B:-c}")
	f.Fuzz(func(t *testing.T, sql string) {
		filled, _ := fill(sql, findPlaceholders(sql))
		for name, out := range map[string]string{"upSection": upSection(sql), "fill": filled, "keywords": keywords(sql), "code": code(sql)} {
			if strings.Count(out, "\n") != strings.Count(sql, "\n") {
				t.Errorf("%s moved the lines of %q: %q", name, sql, out)
			}
		}
		if len(keywords(sql)) != len(sql) || len(code(sql)) != len(sql) {
			t.Errorf("a mask moved the offsets of %q", sql)
		}
		if v := versionOf(sql); compareVersions(v.asTime(), v) < 0 {
			t.Errorf("padding lowered the version of %q", sql)
		}
		if n := len(createdTables(sql)); n > strings.Count(strings.ToLower(sql), "table") {
			t.Errorf("%q creates %d tables", sql, n)
		}
	})
}
