package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// ripgrep searches the files under dir whose names match a glob. Unicode is off
// because it makes ripgrep many times slower on these patterns.
func ripgrep(dir, glob string, patterns ...string) (command, error) {
	path, err := exec.LookPath("rg")
	if err != nil {
		return command{}, fmt.Errorf("%w; install ripgrep", err)
	}
	c := command{Dir: dir, Searches: true, Args: []string{
		path, "--no-config", "--no-unicode", "--ignore-case", "--line-number",
		"--hidden", "--glob", "!.git", "--type-add", "scanned:" + glob, "--type", "scanned",
	}}
	for _, pattern := range patterns {
		c = c.with("--regexp", pattern)
	}
	return c.with("."), nil
}

// ripgrepText is a string in ripgrep's JSON, which uses bytes for invalid UTF-8.
type ripgrepText struct {
	Text  string
	Bytes []byte
}

func (t ripgrepText) String() string { return cmp.Or(t.Text, string(t.Bytes)) }

func ripgrepLines(ctx context.Context, search command) (lines, error) {
	out, err := search.with("--json").output(ctx)
	if err != nil {
		return nil, err
	}
	found := lines{}
	for record := range bytes.Lines(out) {
		var event struct {
			Type string
			Data struct {
				Path       ripgrepText
				Line       int `json:"line_number"`
				Submatches []struct{ Match ripgrepText }
			}
		}
		if err := json.Unmarshal(record, &event); err != nil {
			return nil, fmt.Errorf("ripgrep's output: %w", err)
		}
		if event.Type == "match" {
			path := strings.TrimPrefix(filepath.ToSlash(event.Data.Path.String()), "./")
			for _, sub := range event.Data.Submatches {
				found[place{path, event.Data.Line}] = sub.Match.String()
			}
		}
	}
	return found, nil
}
