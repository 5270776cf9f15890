// Package config reads .preflight.toml.
//
// Parse checks all that can be checked without the repository. To add a key or
// a table, give [Config] a field, and give Config.fields a row that reads it.
package config

import (
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/text"
)

// FileName is the config's name at the root of a repository.
const FileName = ".preflight.toml"

// A Config holds a repository's settings. The zero Config is the default.
type Config struct {
	Name string // of the file, for errors

	Include, Exclude []string // for glob.Compile
	Discover         *bool    // see Discovers
	Exemptions       string   // a path from the root
	FailOn           string   // "error", "warning", "note", "never" or ""

	Levels     map[string]string // from rule id to "error", "warning", "note" or "off"
	LevelLines map[string]int    // from rule id to its line, for errors

	Collections []Collection
	Versions    []Version
	Rules       []Rule

	Drift Drift
	Sweep Sweep
}

// Discovers reports whether facts are discovered as well as configured.
func (c *Config) Discovers() bool { return c.Discover == nil || *c.Discover }

// Parse reads a config in UTF-8, UTF-16 or Latin-1. An error starts with name
// and the line, and ends with the way out.
func Parse(name string, data []byte) (*Config, error) {
	source, err := text.DecodeString(data)
	if err != nil {
		return nil, fmt.Errorf("%s:1: cannot be read as text (%w); save it as UTF-8", name, err)
	}
	root, err := parseTOML(source)
	config := &Config{Name: name}
	if err == nil {
		err = root.readTable(config.fields())
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return config, nil
}

func (c *Config) fields() fields {
	return fields{
		"include":    into(&c.Include, listOf(readPathPattern)),
		"exclude":    into(&c.Exclude, listOf(readPathPattern)),
		"discover":   into(&c.Discover, readBool),
		"exemptions": into(&c.Exemptions, readPath),
		"fail_on":    into(&c.FailOn, oneOf("error", "warning", "note", "never")),
		"levels":     c.readLevels,
		"drift":      into(&c.Drift, readDrift),
		"sweep":      into(&c.Sweep, readSweep),
		"collection": into(&c.Collections, namedTables("name", readCollection)),
		"rule":       into(&c.Rules, namedTables("id", readRule)),
		"version":    into(&c.Versions, namedTables("name", readVersion)),
	}
}

func (c *Config) readLevels(table *node) error {
	if err := table.expect(aTable, "write [levels], and under it lines such as PF-03 = \"warning\""); err != nil {
		return err
	}
	c.Levels, c.LevelLines = map[string]string{}, map[string]int{}
	for _, entry := range table.children {
		if err := entry.misplaced(); err != nil {
			return err
		}
		level, err := oneOf("error", "warning", "note", "off")(entry)
		if err != nil {
			return err
		}
		rule := strings.TrimSpace(entry.key)
		c.Levels[rule], c.LevelLines[rule] = level, entry.line
	}
	return nil
}
