//go:build cgo

package replay

// agreedCases are run both by the replayer and by PostgreSQL.
var agreedCases = []struct{ name, sql, want string }{
	{"semicolons that end nothing", `
		CREATE TABLE t (a text DEFAULT ';', "b;" text DEFAULT E'\';', c text DEFAULT $x$;$$;$x$); /* ; /* DROP TABLE t; */ ; */
		CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b); -- DROP TABLE t;
		CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END;
		CREATE TABLE u$1$ (); CREATE TABLE v ()`, "t(a b; c) u$1$() v()"},
	{"copy data", "CREATE TABLE t (a text);\nCOPY t FROM stdin;\nit's; DROP TABLE t;\n\\N\n\\.\n" +
		"\\copy t from stdin\n\"\n\\.\nALTER TABLE t ADD b int;", "t(a b)"},
	{"psql variables", `\set tab Cars
		\set col 'v' in
		CREATE TABLE :"tab" (:col text DEFAULT :'col', n int[]);
		SELECT n[1:2], n[:2], '1'::int FROM :"tab" \g
		CREATE TABLE :tab
		\echo in the middle
		();`, "Cars(n vin) cars()"},
	{"gexec", `SELECT format('CREATE TABLE %I ()', n) FROM unnest(ARRAY['a', 'B']) n \gexec`, "B() a()"},
	{"commands within a line", `CREATE TABLE t () \; CREATE TABLE u (); \set n v \\ CREATE TABLE :n ();`, "t() u() v()"},
	{"quit", "CREATE TABLE t ();\n\\quit\nDROP TABLE t;", "t()"},
	{"connect", "CREATE SCHEMA s; SET search_path = s;\n\\connect\nCREATE TABLE t ();", "t()"},
	{"a dump's empty path", `SELECT pg_catalog.set_config('search_path', '', false); CREATE TABLE public.t (a int);`, "t(a)"},
	{"drops come before additions", `CREATE TABLE t (a int); ALTER TABLE t ADD a text, DROP a;`, "t(a)"},
	{"diamond", `CREATE TABLE a (x int, y int); CREATE TABLE b () INHERITS (a); CREATE TABLE c () INHERITS (a);
		CREATE TABLE d () INHERITS (b, c); ALTER TABLE a DROP x; ALTER TABLE a RENAME y TO z;`, "a(z) b(z) c(z) d(z)"},
	{"attached and detached", `CREATE TABLE p (k int, a int, b int) PARTITION BY LIST (k);
		CREATE TABLE c (LIKE p); ALTER TABLE p ATTACH PARTITION c DEFAULT; ALTER TABLE p DROP a;
		ALTER TABLE p DETACH PARTITION c; ALTER TABLE p DROP b; DROP TABLE p;`, "c(b k)"},
	{"inherited later", `CREATE TABLE p (a int); CREATE TABLE c (a int); ALTER TABLE c INHERIT p;
		ALTER TABLE p ADD b int, ADD c int; ALTER TABLE p DROP a, DROP b; ALTER TABLE c NO INHERIT p; ALTER TABLE p DROP c;`, "c(a c) p()"},
	{"typed", `CREATE TYPE y AS (a int, b int); CREATE TABLE t (a int, b int); ALTER TABLE t OF y; CREATE TABLE u OF y;
		ALTER TYPE y DROP ATTRIBUTE a CASCADE; ALTER TABLE t NOT OF; DROP TYPE y CASCADE;`, "t(b)"},
	{"extension", `CREATE EXTENSION citext; CREATE DOMAIN email AS citext;
		CREATE TABLE t (a citext, b email[], c text); DROP EXTENSION citext CASCADE;`, "t(c)"},
	{"a table named like a type", `CREATE TABLE line (); CREATE TABLE t (a line, b public.line); DROP TABLE line CASCADE;`, "t(a)"},
	{"a generated column's function", `CREATE FUNCTION f(int) RETURNS int IMMUTABLE RETURN $1;
		CREATE TABLE t (a int DEFAULT f(1), b int GENERATED ALWAYS AS (f(a)) STORED); DROP FUNCTION f(integer) CASCADE;`, "t(a)"},
	{"columns of functions", `CREATE FUNCTION f() RETURNS TABLE (a int, b int) LANGUAGE sql AS 'SELECT 1, 2'; CREATE TYPE y AS (m int);
		CREATE TABLE t AS SELECT *, (NULL::y).* FROM f(), json_to_record('{}') r (c int), unnest(ARRAY[1]) d;`, "t(a b c d m)"},
	{"moved rows", `CREATE TABLE t (a int); CREATE TABLE u AS WITH d AS (DELETE FROM t RETURNING *, 1 AS b) TABLE d;`, "t(a) u(a b)"},
	{"explain", `EXPLAIN CREATE TABLE t AS SELECT 1 a; EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1 a;`, "u(a)"},
	{"on commit drop", `CREATE TABLE t (); BEGIN; CREATE TEMP TABLE t () ON COMMIT DROP; ALTER TABLE t ADD a int; COMMIT;
		ALTER TABLE t ADD b int;`, "t(b)"},
	{"an index renamed as a table", `CREATE TABLE t (a serial PRIMARY KEY); ALTER TABLE t_pkey RENAME TO k; ALTER TABLE t_a_seq RENAME TO s;`, "t(a)"},
	{"guards", `CREATE TABLE t (a int); DO $$ BEGIN
		IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = 't'::regclass AND attname = 'b') THEN ALTER TABLE t ADD b int; END IF;
		IF to_regclass('old') IS NOT NULL THEN ALTER TABLE old RENAME TO t; RETURN; END IF;
		ALTER TABLE t DROP a; END $$;`, "t(b)"},
	{"conditions on literals", `CREATE PROCEDURE p(n text, wide bool DEFAULT false) LANGUAGE plpgsql AS $$
		DECLARE q text := 'CREATE TABLE ' || n || ' (a int'; r record;
		BEGIN
			IF n IS NULL THEN RETURN; ELSIF wide THEN q := q || ', b int'; END IF;
			CASE n WHEN 'z' THEN q = concat(q, ', z int'); ELSE NULL; END CASE;
			EXECUTE q || ')';
		END $$; CALL p('x'); CALL p(wide => true, n => 'y'); CALL p('z'); CALL p(NULL);`, "x(a) y(a b) z(a z)"},
	{"loops", `DO $$ <<top>> DECLARE r record; pair text[]; i int := 0; names text[] := '{m, "n"}'; BEGIN
		FOR i IN REVERSE 3..1 BY 2 LOOP EXECUTE format('CREATE TABLE p%s ()', lpad(i::text, 2, '0')); END LOOP;
		FOR r IN SELECT * FROM (VALUES ('p01', 'a'), ('p03', 'b')) v (t, c) LOOP EXECUTE format('ALTER TABLE %2$I ADD %1$I int', r.c, r.t); END LOOP;
		FOREACH pair SLICE 1 IN ARRAY ARRAY[['p01', 'c']] LOOP EXECUTE format('ALTER TABLE %I ADD %I int', pair[1], pair[2]); END LOOP;
		WHILE i < array_length(names, 1) LOOP i := i + 1; CONTINUE WHEN i = 1; EXECUTE 'CREATE TABLE ' || names[i] || '()'; END LOOP;
		LOOP EXIT top; END LOOP;
		DROP TABLE p01;
		END top $$;`, "n() p01(a c) p03(b)"},
	{"handlers", `CREATE TABLE t (a int); DO $$ BEGIN
		BEGIN ALTER TABLE t RENAME old TO b; EXCEPTION WHEN undefined_column THEN ALTER TABLE t ADD b int; END;
		BEGIN DROP TABLE t; RAISE EXCEPTION 'no'; EXCEPTION WHEN others THEN RAISE NOTICE 'kept'; END;
		END $$;`, "t(a b)"},
	{"calls within calls", `CREATE SCHEMA s;
		CREATE FUNCTION make(text) RETURNS int SET search_path = s LANGUAGE plpgsql AS $$
			DECLARE n ALIAS FOR $1; BEGIN EXECUTE format('CREATE TABLE %I ()', n); RETURN 1; END $$;
		CREATE FUNCTION wrap(n text) RETURNS int LANGUAGE sql AS $$ SELECT make(n || '_x') $$;
		CREATE FUNCTION unused() RETURNS void LANGUAGE sql AS 'CREATE TABLE never ()';
		CREATE TABLE t (a int); INSERT INTO t VALUES (wrap('a')); SELECT make(n) FROM unnest(ARRAY['b', 'c']) n WHERE n <> 'c';
		DO 'BEGIN PERFORM make(''order''); END';`, "s.a_x() s.b() s.order() t(a)"},
	{"dynamic SQL that changes no column", `CREATE TABLE t (a int); CREATE VIEW v AS SELECT 1; DO $$ DECLARE r record; n int; BEGIN
		FOR r IN SELECT * FROM pg_tables WHERE schemaname = 'public' LOOP
			EXECUTE format('ALTER TABLE %I.%I ENABLE ROW LEVEL SECURITY', r.schemaname, r.tablename);
			EXECUTE 'ALTER TABLE ' || r.tablename || ' DROP CONSTRAINT IF EXISTS ' || r.tableowner;
			EXECUTE format('SELECT count(*) FROM %I', r.tablename) INTO n;
			EXECUTE format('CREATE INDEX ON %I (a)', r.tablename);
		END LOOP;
		EXECUTE 'CREATE VIEW w AS ' || pg_get_viewdef('v');
		LOOP UPDATE t SET a = 1; GET DIAGNOSTICS n = ROW_COUNT; EXIT WHEN n = 0; END LOOP;
		END $$;`, "t(a)"},
}
