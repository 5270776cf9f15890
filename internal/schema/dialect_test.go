package schema

import "testing"

func TestDialect(t *testing.T) {
	for sql, want := range map[string]string{
		"CREATE TABLE `t` (a UInt8) ENGINE = ReplacingMergeTree ORDER BY a": clickHouse,
		"ALTER TABLE t ADD COLUMN a LowCardinality(String)":                 clickHouse,
		"ALTER TABLE t ADD COLUMN a Nullable(UUID)":                         clickHouse,
		"CREATE TABLE t (id int NOT NULL AUTO_INCREMENT)":                   mySQL,
		"CREATE TABLE t (id int, body LONGTEXT)":                            mySQL,
		"SELECT a FROM `t`":                                                 mySQL,
		"CREATE TABLE `t` (id integer PRIMARY KEY AUTOINCREMENT)":           sqLite,
		"-- rebuild\nPRAGMA foreign_keys=OFF;":                              sqLite,
		"CREATE TABLE t (a text) STRICT;":                                   sqLite,
		"CREATE TABLE [dbo].[t] (id int)":                                   sqlServer,
		"CREATE TABLE t (id int IDENTITY(1,1))":                             sqlServer,

		"CREATE TABLE t (auto_increment bool, engine text, pragma text, longtext text)":                 "",
		"CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (START 1), a int[])":                       "",
		"-- like ENGINE = MergeTree\n/* /* */ FROM `t` */ SELECT 'it''s int unsigned', \"FROM `t`\"":    "",
		"CREATE FUNCTION f() RETURNS int AS $js$ run(`select from `t``) $js$ LANGUAGE plv8 STRICT;":     "",
		"SELECT E'\\' PRIMARY KEY AUTOINCREMENT';\nCOPY t FROM stdin;\nx\tWITHOUT ROWID\n\\.\nSELECT 1": "",
		"UPDATE t SET engine = log(2) WHERE (a) AND engine = kafka":                                     "",
	} {
		if got := Dialect(sql); got != want {
			t.Errorf("Dialect(%q) = %q, want %q", sql, got, want)
		}
	}
}
