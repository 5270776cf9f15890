// Package pgtest starts a throw-away PostgreSQL for tests and benchmarks. It
// listens only on a Unix socket in its own temporary directory.
package pgtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// ErrUnavailable means that this machine cannot run a server.
var ErrUnavailable = errors.New("PostgreSQL is not available")

// Server is a running PostgreSQL. It does not sync to disk.
type Server struct {
	bin, dir string
	process  *os.Process
	exited   chan struct{}
}

// New starts a server that stops with the test. Where there is none it skips the
// test, or fails it if CI is "true".
func New(t testing.TB) *Server {
	t.Helper()
	s, err := Start(t.Context())
	if errors.Is(err, ErrUnavailable) && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

// Start starts a server, which the caller must stop.
func Start(ctx context.Context) (*Server, error) {
	bin, err := findPrograms()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "pg") // short, for a socket's path is limited
	if err != nil {
		return nil, err
	}
	s := &Server{bin: bin, dir: dir, exited: make(chan struct{})}
	if err := s.start(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func findPrograms() (dir string, err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return "", fmt.Errorf("%w: there is no initdb on PATH or in /usr/lib/postgresql; install postgresql", ErrUnavailable)
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(initdb), err
}

func (s *Server) start(ctx context.Context) error {
	owner, err := handOver(s.dir)
	if err != nil {
		return err
	}
	data := filepath.Join(s.dir, "data")
	initdb := s.command(ctx, filepath.Join(s.bin, "initdb"), "--pgdata", data, "--username=postgres",
		"--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	initdb.SysProcAttr = owner
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}

	var log bytes.Buffer
	server := s.command(context.WithoutCancel(ctx), filepath.Join(s.bin, "postgres"), "-D", data, "-k", s.dir,
		"-c", "listen_addresses=", "-c", "fsync=off", "-c", "autovacuum=off", "-c", "log_min_messages=fatal")
	server.SysProcAttr, server.Stderr = owner, &log
	if err := server.Start(); err != nil {
		return err
	}
	s.process = server.Process
	go func() {
		_ = server.Wait() // it is always stopped by a signal
		close(s.exited)
	}()

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		_, err := s.Run(ctx, "")
		if err == nil {
			return nil
		}
		select {
		case <-s.exited:
			return fmt.Errorf("postgres did not start:\n%s", &log)
		case <-ctx.Done():
			return fmt.Errorf("postgres did not answer: %w", err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Stop ends the server and removes its files.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Signal(syscall.SIGQUIT) // it fails only if the server has gone
		<-s.exited
	}
	_ = os.RemoveAll(s.dir)
}

// command leaves out the PG variables, which could point to another server.
func (s *Server) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = s.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") })
	return cmd
}

// Psql returns a command line that connects to this server, whatever the
// environment says, prints bare rows, and stops at the first error.
func (s *Server) Psql() []string {
	host := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s.dir)
	return []string{
		filepath.Join(s.bin, "psql"), "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1",
		"--dbname=host='" + host + "' hostaddr='' port=5432 user=postgres dbname=postgres options='' client_encoding=UTF8",
	}
}

// Run gives psql a script, in a new session, and returns what it prints.
func (s *Server) Run(ctx context.Context, script string) (string, error) {
	var stderr bytes.Buffer
	psql := s.Psql()
	cmd := s.command(ctx, psql[0], psql[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("psql: %w\n%s", err, &stderr)
	}
	return string(output), nil
}

// TablesQuery prints a JSON object of each base table's sorted columns, on one line.
const TablesQuery = `
SELECT coalesce(jsonb_object_agg(nspname || '.' || relname, ARRAY(
	SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY 1)), '{}')
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p') AND nspname !~ '^(pg_|information_schema$)';
`
