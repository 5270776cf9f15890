package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func init() { subcommands["accuracy"] = accuracy }

// A labelledCase is one line of a repository, and what is true of it.
type labelledCase struct {
	revision
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Kind  string `json:"kind"`
	Label string `json:"label"`
	// One of these picks the claim out of its line.
	Claimed    json.RawMessage `json:"claimed"`
	Reference  string          `json:"reference"`
	Identifier string          `json:"identifier"`
	Noun       string          `json:"noun"`
}

// A revision is a repository at a commit.
type revision struct {
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
	// Migrations is set for the cases of driftsweep.
	Migrations string `json:"migrations_path"`
}

func (c labelledCase) isFault() bool { return c.Label == "stale" || c.Label == "dead" }

// rule returns the rule that should judge the case.
func (c labelledCase) rule() string {
	if c.Identifier != "" {
		return map[bool]string{false: "DS-01", true: "DS-02"}[strings.Contains(c.Identifier, "::")]
	}
	return cmp.Or(map[string]string{
		"version": "PF-04", "link": "PF-05", "path": "PF-05", "command": "PF-06", "symbol": "PF-07", "list": "PF-08",
	}[c.Kind], map[string]string{"skills": "PF-01", "rules": "PF-02"}[c.Noun], "PF-03")
}

// A reportedFinding is the part of a finding that scoring needs.
type reportedFinding struct {
	Rule, Level, Path, Message, Claimed, Identifier string
	Line                                            int
}

// answers reports whether a finding on the case's line is about its claim.
func (c labelledCase) answers(f reportedFinding) bool {
	isCount := func(rule string) bool { return rule >= "PF-01" && rule <= "PF-03" }
	switch {
	case f.Path != c.Path || f.Line != c.Line || f.Rule != c.rule() && (!isCount(f.Rule) || !isCount(c.rule())):
		return false
	case c.Identifier != "":
		return f.Identifier == c.Identifier
	case c.Reference != "":
		return strings.Contains(c.Reference, strings.Trim(f.Claimed, "#./")) || strings.Contains(f.Claimed, strings.Trim(c.Reference, "./"))
	default:
		return c.Kind == "list" || f.Claimed == strings.Trim(string(c.Claimed), `"`)
	}
}

func accuracy(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("accuracy", flag.ContinueOnError)
	casesFile := flags.String("cases", "", "`file` of labelled cases, one JSON object a line")
	clones := flags.String("clones", "", "`directory` that holds a clone of each repository, as OWNER+NAME, OWNER/NAME or NAME")
	bin := flags.String("bin", "", "`directory` with the built commands (default: build them)")
	only := flags.String("only", "", "score only the repositories whose names hold one of these comma-separated `words`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *casesFile == "" || *clones == "" {
		return errors.New("give -cases FILE and -clones DIR")
	}
	cases, err := readCases(*casesFile)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c labelledCase) bool {
		return !slices.ContainsFunc(strings.Split(*only, ","), func(word string) bool { return strings.Contains(c.Repo, word) })
	})
	if len(cases) == 0 {
		return fmt.Errorf("%s has no case to score", *casesFile)
	}
	if *bin == "" {
		if *bin, err = os.MkdirTemp("", "accuracy"); err != nil {
			return err
		}
		defer os.RemoveAll(*bin)
		build := command{Args: []string{"go", "build", "-o", *bin, "github.com/preflight/preflight/cmd/" + cases[0].tool()}}
		if _, err := build.run(ctx, nil); err != nil {
			return err
		}
	}
	found := map[revision][]reportedFinding{}
	for _, c := range cases {
		if _, done := found[c.revision]; !done {
			if found[c.revision], err = c.check(ctx, *bin, *clones); err != nil {
				return fmt.Errorf("%s at %s: %w", c.Repo, c.Commit, err)
			}
		}
	}
	return score(cases, found).print(os.Stdout)
}

func readCases(name string) ([]labelledCase, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var cases []labelledCase
	for decoder := json.NewDecoder(file); ; {
		var c labelledCase
		err := decoder.Decode(&c)
		if errors.Is(err, io.EOF) {
			return cases, nil
		}
		if err == nil && (c.Repo == "" || c.Commit == "" || c.Path == "" || c.Line == 0 || c.Label == "") {
			err = errors.New("it needs a repo, a commit, a path, a line and a label")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: case %d: %w", name, len(cases)+1, err)
		}
		cases = append(cases, c)
	}
}

func (r revision) tool() string {
	if r.Migrations != "" {
		return "driftsweep"
	}
	return "preflight"
}

// check runs the tool on the commit, with no config but the repository's own.
func (r revision) check(ctx context.Context, bin, clones string) ([]reportedFinding, error) {
	joined := strings.ReplaceAll(r.Repo, "/", "+")
	layouts := []string{joined + "/repo", joined, r.Repo, filepath.Base(r.Repo)}
	i := slices.IndexFunc(layouts, func(dir string) bool {
		_, err := os.Stat(filepath.Join(clones, dir))
		return err == nil
	})
	if i < 0 {
		return nil, fmt.Errorf("there is no clone; put one at %s, or leave it out with -only", filepath.Join(clones, joined))
	}
	run := command{Searches: true, Args: []string{
		filepath.Join(bin, r.tool()), "--root", filepath.Join(clones, layouts[i]), "--ref", r.Commit, "--format", "json",
	}}
	if r.Migrations != "" {
		run = run.with("--all-history", "--schema", "sql:"+r.Migrations)
	}
	out, err := run.output(ctx)
	if err != nil {
		return nil, err
	}
	var report struct{ Findings []reportedFinding }
	err = json.Unmarshal(out, &report)
	return report.Findings, err
}
