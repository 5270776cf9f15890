package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/pgtest"
)

func init() { benchmarks["snapshot"] = snapshotContest }

const migrationCount = 300

// snapshotContest sets a snapshot of migrations beside psql applying them. psql has
// the best of it: one session, a server that is up and never syncs, and an empty
// database made beforehand for each run.
func snapshotContest(ctx context.Context, b *workbench) (contest, error) {
	server, err := pgtest.Start(ctx)
	if errors.Is(err, pgtest.ErrUnavailable) {
		return contest{}, fmt.Errorf("%w; %w", errLeftOut, err)
	} else if err != nil {
		return contest{}, err
	}
	b.cleanups = append(b.cleanups, server.Stop)

	project := &corpus{dir: filepath.Join(b.scratch, "snapshot")}
	apply := []byte("SELECT 'run' || nextval('runs') AS run \\gset\n\\connect :run\n")
	for i, sql := range generateMigrations(migrationCount) {
		name := fmt.Sprintf("migrations/%04d_change.up.sql", i+1)
		if err := project.write(name, []byte(sql)); err != nil {
			return contest{}, err
		}
		apply = fmt.Appendf(apply, "\\i %s\n", name)
	}
	if err := project.write("apply.psql", apply); err != nil {
		return contest{}, err
	}
	// One more for the check, and one for the round that warms up.
	_, err = server.Run(ctx, fmt.Sprintf(`CREATE SEQUENCE runs;
		SELECT 'CREATE DATABASE run' || i FROM generate_series(1, %d) i \gexec`, b.runs+2))
	if err != nil {
		return contest{}, err
	}

	peer := command{Dir: project.dir, Args: server.Psql()}.with("--file=apply.psql")
	ours := command{Dir: project.dir, Args: []string{filepath.Join(b.bin, "driftsweep"), "snapshot", "--schema", "sql:migrations"}}
	tables, err := agreedTables(ctx, ours, peer.with("--command", pgtest.TablesQuery))
	if err != nil {
		return contest{}, err
	}
	fmt.Fprintf(b.out, "snapshot: %d migrations; both sides end with the same %d tables\n", migrationCount, tables)
	return contest{ours: []entrant{{fmt.Sprint(migrationCount, " migrations"), ours}}, peer: peer}, nil
}

// agreedTables counts the tables, or fails if the two sides differ.
func agreedTables(ctx context.Context, ours, peer command) (int, error) {
	type entity struct{ Columns []string }
	var got struct{ Entities map[string]entity }
	var want map[string][]string
	snapshot, err := ours.output(ctx)
	if err != nil {
		return 0, err
	}
	printed, err := peer.output(ctx)
	if err != nil {
		return 0, err
	}
	lines := strings.Split(strings.TrimSpace(string(printed)), "\n")
	if err := errors.Join(json.Unmarshal(snapshot, &got), json.Unmarshal([]byte(lines[len(lines)-1]), &want)); err != nil {
		return 0, err
	}
	if !maps.EqualFunc(got.Entities, want, func(e entity, columns []string) bool { return slices.Equal(e.Columns, columns) }) {
		return 0, errors.New("the snapshot differs from what PostgreSQL holds")
	}
	return len(want), nil
}
