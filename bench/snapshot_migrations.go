package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A migrationWriter writes an application's history: mostly new tables and columns,
// with their indexes, keys, triggers and backfills, and now and then a rename or a drop.
type migrationWriter struct {
	*rand.Rand
	sql    strings.Builder
	tables []*migratedTable
	serial int
}

type migratedTable struct {
	name    string
	columns []string // those that may go
}

const firstMigration = `CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.updated_at = now();
    RETURN NEW;
END $$;

CREATE PROCEDURE add_timestamps(tab regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ADD COLUMN created_at timestamptz NOT NULL DEFAULT now(), ADD COLUMN updated_at timestamptz', tab);
END $$;
`

func generateMigrations(count int) []string {
	w := &migrationWriter{Rand: rand.New(rand.NewPCG(3, 0))}
	changes := []func(*migratedTable){
		w.createTable, w.createTable, w.addColumn, w.addColumn, w.addColumn,
		w.addColumnOnce, w.renameColumn, w.dropColumn, w.seed, w.addFunction,
	}
	migrations := []string{firstMigration}
	for len(migrations) < count {
		w.sql.Reset()
		w.write("-- Migration %d.\nBEGIN;", len(migrations)+1)
		if len(w.tables) == 0 {
			w.createTable(nil)
		}
		for range 1 + w.IntN(2) {
			changes[w.IntN(len(changes))](w.tables[w.IntN(len(w.tables))])
		}
		if len(migrations)%25 == 0 {
			i := w.IntN(len(w.tables))
			w.write("DROP TABLE %s CASCADE;", w.tables[i].name)
			w.tables = slices.Delete(w.tables, i, i+1)
		}
		w.write("COMMIT;")
		migrations = append(migrations, w.sql.String())
	}
	return migrations
}

func (w *migrationWriter) write(format string, args ...any) {
	fmt.Fprintf(&w.sql, format+"\n", args...)
}

func (w *migrationWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *migrationWriter) newName() string {
	w.serial++
	return fmt.Sprintf("%s_%s_%d", w.pick("billing", "order", "team", "audit", "device"), w.pick("state", "event", "note", "limit", "source"), w.serial)
}

func (w *migrationWriter) newColumn(t *migratedTable) (name, definition string) {
	name = w.newName()
	t.columns = append(t.columns, name)
	return name, name + " " + w.pick("text", "varchar(255) NOT NULL DEFAULT ''", "integer NOT NULL DEFAULT 0",
		"boolean NOT NULL DEFAULT false", "timestamptz", "jsonb NOT NULL DEFAULT '{}'::jsonb", "numeric(12, 2)", "uuid")
}

func (w *migrationWriter) createTable(owner *migratedTable) {
	t := &migratedTable{name: w.newName()}
	w.tables = append(w.tables, t)
	w.write("CREATE TABLE %s (\n    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),\n    owner_id uuid,", t.name)
	for range 3 + w.IntN(7) {
		_, definition := w.newColumn(t)
		w.write("    %s,", definition)
	}
	w.write("    name text NOT NULL\n);\nCALL add_timestamps('%s');", t.name)
	w.write("CREATE INDEX %[1]s_owner_idx ON %[1]s (owner_id, created_at DESC);", t.name)
	w.write("CREATE TRIGGER touch BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION touch();", t.name)
	if owner != nil {
		w.write("ALTER TABLE %[1]s ADD CONSTRAINT %[1]s_owner_fkey FOREIGN KEY (owner_id) REFERENCES %s (id) ON DELETE CASCADE;", t.name, owner.name)
	}
}

func (w *migrationWriter) addColumn(t *migratedTable) {
	name, definition := w.newColumn(t)
	w.write("ALTER TABLE %s ADD COLUMN %s;", t.name, definition)
	w.write("UPDATE %s SET %s = DEFAULT WHERE created_at < now() - interval '1 day';", t.name, name)
	if w.IntN(3) == 0 {
		w.write("CREATE INDEX %[2]s_idx ON %[1]s (%[2]s);", t.name, name)
	}
}

func (w *migrationWriter) addColumnOnce(t *migratedTable) {
	name, definition := w.newColumn(t)
	w.write(`DO $$
BEGIN
    IF NOT EXISTS (SELECT 1 FROM information_schema.columns WHERE table_name = '%[1]s' AND column_name = '%s') THEN
        ALTER TABLE %[1]s ADD COLUMN %[3]s;
    END IF;
END $$;`, t.name, name, definition)
}

func (w *migrationWriter) renameColumn(t *migratedTable) {
	i, name := w.IntN(len(t.columns)), w.newName()
	w.write("ALTER TABLE %s RENAME COLUMN %s TO %s;", t.name, t.columns[i], name)
	t.columns[i] = name
}

func (w *migrationWriter) dropColumn(t *migratedTable) {
	if len(t.columns) == 1 {
		w.addColumn(t)
	}
	w.write("ALTER TABLE %s DROP COLUMN %s;", t.name, t.columns[0])
	t.columns = t.columns[1:]
}

func (w *migrationWriter) seed(t *migratedTable) {
	rows := make([]string, 2+w.IntN(20))
	for i := range rows {
		rows[i] = fmt.Sprintf("    ('%s', now())", w.newName())
	}
	w.write("INSERT INTO %s (name, updated_at) VALUES\n%s;", t.name, strings.Join(rows, ",\n"))
}

func (w *migrationWriter) addFunction(t *migratedTable) {
	w.write(`CREATE OR REPLACE FUNCTION count_%[1]s(since timestamptz) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    total bigint;
BEGIN
    SELECT count(*) INTO total FROM %[1]s WHERE created_at >= since;
    RETURN coalesce(total, 0);
END $$;`, t.name)
}
