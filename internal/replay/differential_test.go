//go:build cgo

package replay

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/pgtest"
)

var histories = flag.Int("histories", 12, "how many generated histories to compare with PostgreSQL")

const (
	scriptsPerHistory   = 12
	statementsPerScript = 30

	viewsQuery = `SELECT to_json(ARRAY(SELECT nspname || '.' || relname COLLATE "C" FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('v', 'm') AND nspname !~ '^(pg_|information_schema$)' ORDER BY 1));`
	emptyDatabase = `SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)' \gexec
		CREATE SCHEMA public;`
)

// held is what PostgreSQL's catalog holds.
type held struct {
	tables map[string][]string
	views  []string
}

// try gives PostgreSQL the statements in one session, and returns those that it took.
func try(t *testing.T, server *pgtest.Server, statements []string) (accepted []string, h held) {
	t.Helper()
	var script strings.Builder
	script.WriteString("\\set ON_ERROR_STOP off\n\\set ON_ERROR_ROLLBACK on\n")
	for _, st := range statements {
		script.WriteString(st + "\n\\echo failed=:ERROR\n")
	}
	output, err := server.Run(t.Context(), script.String()+"DISCARD TEMP;"+pgtest.TablesQuery+viewsQuery)
	if err != nil {
		t.Fatal(err)
	}
	outcomes := regexp.MustCompile(`(?m)^failed=(true|false)$`).FindAllStringSubmatch(output, -1)
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(outcomes) != len(statements) ||
		json.Unmarshal([]byte(lines[len(lines)-2]), &h.tables) != nil || json.Unmarshal([]byte(lines[len(lines)-1]), &h.views) != nil {
		t.Fatalf("psql printed:\n%s", output)
	}
	for i, st := range statements {
		if outcomes[i][1] == "false" {
			accepted = append(accepted, st)
		}
	}
	return accepted, h
}

func TestAgainstPostgreSQL(t *testing.T) {
	server := pgtest.New(t)
	t.Run("generated", func(t *testing.T) { compareGenerated(t, server) })
	t.Run("written", func(t *testing.T) {
		for _, c := range agreedCases {
			if _, err := server.Run(t.Context(), emptyDatabase+"\n"+c.sql); err != nil {
				t.Fatalf("%s: %v", c.name, err)
			}
			if _, h := try(t, server, nil); describe(h.tables) != c.want {
				t.Errorf("%s: PostgreSQL holds %s, want %s", c.name, describe(h.tables), c.want)
			}
		}
	})
}

func compareGenerated(t *testing.T, server *pgtest.Server) {
	taken := map[string]int{}
	for seed := range uint64(*histories) {
		if _, err := server.Run(t.Context(), emptyDatabase); err != nil {
			t.Fatal(err)
		}
		g := &ddlGenerator{Rand: rand.New(rand.NewPCG(seed, 1)), templateOf: map[string]string{}}
		var scripts []Script
		for i := range scriptsPerHistory {
			statements := g.script(statementsPerScript)
			if i == 0 {
				statements = slices.Concat(ddlPrelude, statements)
			}
			accepted, want := try(t, server, statements)
			for _, st := range accepted {
				taken[g.templateOf[st]]++
			}
			scripts = append(scripts, Script{fmt.Sprint(i), strings.Join(accepted, "\n")})
			if faults := differences(mustRun(t, scripts...), fmt.Sprint(i), g.tables, want); len(faults) > 0 {
				for _, s := range scripts {
					t.Logf("-- script %s\n%s", s.Name, s.SQL)
				}
				t.Fatalf("seed %d:\n%s", seed, strings.Join(faults, "\n"))
			}
			g.tables = want.tables
		}
	}
	total := 0
	for _, template := range ddlTemplates {
		if total += taken[template]; taken[template] == 0 {
			t.Logf("PostgreSQL never took %s", template)
		}
	}
	t.Logf("compared %d statements", total)
	if total < *histories*scriptsPerHistory*statementsPerScript/4 {
		t.Error("PostgreSQL refused too many for the comparison to mean much")
	}
}

func differences(got *Result, lastScript string, before map[string][]string, want held) (faults []string) {
	both := maps.Clone(got.Tables)
	maps.Copy(both, want.tables)
	for _, table := range slices.Sorted(maps.Keys(both)) {
		g, w := got.Tables[table], want.tables[table]
		if (g == nil) != (w == nil) || !slices.Equal(g, w) {
			faults = append(faults, fmt.Sprintf("%s: got %#v, want %#v", table, g, w))
		}
	}
	if !slices.Equal(got.Views, want.views) {
		faults = append(faults, fmt.Sprintf("views: got %q, want %q", got.Views, want.views))
	}
	for _, u := range got.Unresolved {
		faults = append(faults, fmt.Sprint("unresolved: ", u))
	}

	had, has, removed := namesIn(before), namesIn(want.tables), map[[2]string]bool{}
	for _, r := range got.Removals {
		if r.Script != lastScript {
			continue
		}
		n := [2]string{r.Table, r.Column}
		if !had[n] || removed[n] || r.Column == "" && r.NewName != "" && want.tables[r.NewName] == nil {
			faults = append(faults, fmt.Sprint("false removal: ", r))
		}
		removed[n] = true
	}
	for n := range had {
		if !has[n] && !removed[n] {
			faults = append(faults, fmt.Sprint("missed removal: ", n))
		}
	}
	return faults
}

func namesIn(tables map[string][]string) map[[2]string]bool {
	names := map[[2]string]bool{}
	for table, columns := range tables {
		names[[2]string{table, ""}] = true
		for _, column := range columns {
			names[[2]string{table, column}] = true
		}
	}
	return names
}
