package drift_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/workspace"
)

var change = drift.Change{
	Gone: []drift.Gone{
		{Identifier: "public.vehicles::vin"}, {Identifier: "public.orders::coupon_id"}, {Identifier: "public.orders::name"},
		{Identifier: "public.carts"}, {Identifier: "public.carts::id"}, {Identifier: "public.carts::abandoned_at"},
		{Identifier: "public.table::old_path"}, {Identifier: "billing", IsModule: true},
	},
	Tables: map[string][]string{
		"public.vehicles": {"id", "owner_id"}, "public.orders": {"id", "total"}, "public.users": {"id", "name"},
	},
	ModuleDir: "src/modules",
	Owns:      func(path string) bool { return strings.HasPrefix(path, "db/own/") },
	Notes:     true,
}

// Each case is a file, its text, and the strongest thing said of it.
var cases = [][3]string{
	{"a.md", "It reads vehicles.vin.", "error public.vehicles::vin"},
	{"a.md", `Use "vehicles"."vin" here`, "error public.vehicles::vin"},
	{"a.md", "the `vin` column of `vehicles`", "error public.vehicles::vin"},
	{"a.md", "The orders table has a\ncoupon_id column.", "error public.orders::coupon_id"},
	{"a.md", "Run `SELECT v.vin FROM vehicles v`.", "error public.vehicles::vin"},
	{"a.md", "```sql\nselect vin\nfrom vehicles;\n```", "error public.vehicles::vin"},
	{"a.md", "Like so:\n\n    SELECT vin\n    FROM vehicles\n", "error public.vehicles::vin"},
	{"a.md", "```sh\npsql -c \"select * from carts\"\n```", "error public.carts"},
	{"a.md", "## vehicles\n\n| column | type |\n|--|--|\n| vin | text |", "error public.vehicles::vin"},
	{"a.md", "Rows go to public.carts.", "error public.carts"},
	{"a.md", "Check the `carts` table.", "error public.carts"},
	{"a.md", "See carts.abandoned_at", "error public.carts"},
	{"a.md", "It lives in src/modules/billing/tax.go", "error billing"},
	{"a.md", "Ask the `billing` module", "error billing"},
	{"a.sql", "SELECT o.coupon_id FROM orders AS o JOIN users u ON true", "error public.orders::coupon_id"},
	{"a.sql", "INSERT INTO orders (name) SELECT 'x' FROM users", "error public.orders::name"},
	{"a.sql", "UPDATE orders SET total = 1, name = 'x' FROM users", "error public.orders::name"},
	{"a.sql", "-- joins on orders.coupon_id\nSELECT 1", "error public.orders::coupon_id"},
	{"a.sql", "WITH r AS (SELECT * FROM vehicles) SELECT r.vin FROM r", "error public.vehicles::vin"},
	{"a.go", "q := `SELECT id,\n  VIN FROM Vehicles`", "error public.vehicles::vin"},
	{"A.java", "q = \"SELECT vin \"\n + \"FROM vehicles\";", "error public.vehicles::vin"},
	{"a.py", "db.run('delete from carts')  # tidy", "error public.carts"},
	{"a.py", "x = 1  # see vehicles.vin", "error public.vehicles::vin"},
	{"a.ts", "import x from '../modules/billing'", "error billing"},
	{"a.yaml", "- column: \"orders.coupon_id\"", "error public.orders::coupon_id"},
	{"a.yaml", "name: x\nquery: |\n  SELECT vin\n  FROM vehicles\nother: y", "error public.vehicles::vin"},
	{"a.json", `{"sql": "SELECT vin\nFROM \"vehicles\""}`, "error public.vehicles::vin"},
	{"a.md", "-- reads vehicles.vin", "error public.vehicles::vin"},
	{"a.txt", "/* reads vehicles.vin */", "error public.vehicles::vin"},
	{"a.md", "the vin column of vehicles", "error public.vehicles::vin"},
	{"a.md", "It is “vehicles.vin”.", "error public.vehicles::vin"},
	{"a.md", `It reads orders.coupon\_id.`, "error public.orders::coupon_id"},
	{"a.md", "The vehicles.vin field is used to identify a car.", "error public.vehicles::vin"},
	{"a.md", "Read vehicles.vin, used to identify a car.", "error public.vehicles::vin"},
	{"a.md", "When a car is dropped, clear vehicles.vin.", "error public.vehicles::vin"},
	{"a.md", "Read vehicles.vin if the row was deleted.", "error public.vehicles::vin"},
	{"a.py", `q = "SELECT *\nFROM\ncarts"`, "error public.carts"},
	{"a.go", `q := "SELECT\n\tvin\nFROM vehicles"`, "error public.vehicles::vin"},
	{"a.sql", "SELECT * FROM (SELECT 1) x, carts", "error public.carts"},
	{"a.sql", "SELECT * FROM users u JOIN orders o ON o.id = u.id, carts", "error public.carts"},
	{"a.sql", "MERGE INTO users u USING carts c ON true WHEN MATCHED THEN DELETE", "error public.carts"},

	{"a.md", "Set `coupon_id` first.", "warning public.orders::coupon_id"},
	{"a.md", "Sort carts by `abandoned_at`.", "warning public.carts::abandoned_at"},
	{"a.sql", "SELECT vin FROM vehicles JOIN some_view USING (id)", "warning public.vehicles::vin"},
	{"a.js", "knex.select('orders.coupon_id')", "warning public.orders::coupon_id"},
	{"a.prisma", "model Vehicle {\n  id Int\n  vin String\n}", "warning public.vehicles::vin"},

	{"a.md", "Every car has a VIN, and the `vin` is long.", "note public.vehicles::vin"},
	{"a.md", "A staged table has no old_path.", "note public.table::old_path"},
	{"api.yaml", "vehicles:\n  properties:\n    vin: {}", "note public.vehicles::vin"},
	{"a.md", "People take items from carts.", "note public.carts"},
	{"a.md", "```js\nlog(vehicles.vin)\n```", "note public.vehicles::vin"},
	{"a.py", "from carts import x\nprint(orders.coupon_id, f'{vehicles.vin}')", "note public.carts"},
	{"a.js", "label = 'Select an item from carts'", "note public.carts"},

	{"a.md", "vins, dealer_vin, archive.carts, carts.go and /api/carts", ""},
	{"a.md", `See https://example.com/vehicles.vin, vehicles.vin\_code, ncarts and tvin`, ""},
	{"a.sql", "SELECT * FROM users u ORDER BY u.id, carts", ""},
	{"a.md", "the `name` column of `users`", ""},
	{"a.sql", "SELECT name FROM orders JOIN users USING (id)", ""},
	{"a.sql", "SELECT orders.name FROM users orders", ""},
	{"a.sql", "SELECT id AS vin FROM vehicles", ""},
	{"a.sql", "WITH carts AS (SELECT 1) SELECT * FROM carts, archive.carts", ""},
	{"db/own/1.sql", "SELECT vin FROM vehicles", ""},
	{"old.json", `{"grounding_configured": true, "entities": {"public.carts": {}}}`, ""},

	{"CHANGELOG.md", "Adds vehicles.vin", "heuristic:changelog"},
	{"a.md", "We dropped vehicles.vin in May.", "heuristic:tells-of-removal"},
	{"a.md", "It used to read vehicles.vin.", "heuristic:tells-of-removal"},
	{"a.md", "If you need it, vehicles.vin was moved.", "heuristic:tells-of-removal"},
	{"a.sql", "ALTER TABLE vehicles DROP COLUMN vin", "heuristic:migration"},
	{"upgrade.ts", "sql`SELECT vin FROM vehicles`", "heuristic:migration"},
	{"clickhouse/a.sql", "SELECT vin FROM vehicles", "heuristic:other-database"},
	{"a.ts", "function clickhouseQuery(\n  a,\n) {\n  q(`select vin from vehicles`)\n}", "heuristic:other-database"},
	{"a.sql", "SELECT vin FROM vehicles WHERE id = {id:UUID}", "heuristic:other-database"},
}

func sweep(t *testing.T, root string) *check.Outcome {
	t.Helper()
	w, err := workspace.Open(t.Context(), workspace.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	outcome, err := check.Suite{
		Known: func(*workspace.Workspace) []string { return nil },
		Detectors: func(context.Context, *workspace.Workspace, check.Options) ([]check.Detector, error) {
			return []check.Detector{drift.Detector(&change)}, nil
		},
	}.Run(t.Context(), w, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestLevels(t *testing.T) {
	repo := gittest.New(t)
	pathOf := func(i int, ending string) string {
		if name := cases[i][0]; strings.HasPrefix(name, "db/") {
			return name
		}
		return fmt.Sprintf("%s/%d/%s", ending, i, cases[i][0])
	}
	for i, c := range cases {
		repo.Write(pathOf(i, "lf"), c[1])
		repo.Write(pathOf(i, "crlf"), strings.ReplaceAll(c[1], "\n", "\r\n"))
	}
	outcome := sweep(t, repo.Dir)
	said := map[string]string{}
	for _, s := range outcome.Suppressed {
		said[s.Path] = s.By
	}
	for _, level := range []string{"error", "warning", "note"} {
		for _, f := range outcome.Findings {
			if f.Level.String() == level && said[f.Path] == "" {
				said[f.Path] = level + " " + f.Identifier
			}
		}
	}
	for i, c := range cases {
		if lf, crlf := said[pathOf(i, "lf")], said[pathOf(i, "crlf")]; lf != c[2] || crlf != c[2] {
			t.Errorf("%s %q: got %q, and %q with CRLF; want %q", c[0], c[1], lf, crlf, c[2])
		}
	}
}

func TestAnyTextIsSweptAlikeEachTime(t *testing.T) {
	pieces := append(strings.Fields(`vin vehicles carts coupon\_id billing modules/ . :: " ' """ ( ) , ; select FROM join with as
		-- /* */ // # \ \n { } ${ %( - | : é “ https:// table column`), "`", "```", "```sql", " ", " ", " ", " ", "\n", "\n", "\r\n")
	random, repo := rand.New(rand.NewPCG(1, 2)), gittest.New(t)
	for i := range 600 {
		var content strings.Builder
		for range random.IntN(60) {
			content.WriteString(pieces[random.IntN(len(pieces))] + " "[random.IntN(2):])
		}
		repo.Write(fmt.Sprint(i, []string{".md", ".txt", ".sql", ".py", ".yaml", ".ts"}[i%6]), content.String())
	}
	first, second := sweep(t, repo.Dir).Findings, sweep(t, repo.Dir).Findings
	if len(first) == 0 || !reflect.DeepEqual(first, second) {
		t.Errorf("got %d findings, then %d; want some, and the same", len(first), len(second))
	}
}
