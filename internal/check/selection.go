package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/spell"
)

// A Selection says which rules run, and at which levels. The zero Selection
// runs every rule at its own.
type Selection struct {
	only   map[string]bool // nil for all
	off    map[string]bool
	levels map[string]finding.Level
}

// Select applies the config's levels, then --rules, whose items are ID or
// ID=LEVEL. known lists every id that either may name.
func Select(known []string, c *config.Config, flag []string) (Selection, error) {
	s := Selection{off: map[string]bool{}, levels: map[string]finding.Level{}}
	for _, typed := range slices.Sorted(maps.Keys(c.Levels)) {
		if _, err := s.set(known, typed, c.Levels[typed]); err != nil {
			return s, fmt.Errorf("%s:%d: %w", c.Name, c.LevelLines[typed], err)
		}
	}
	for _, item := range flag {
		typed, level, _ := strings.Cut(strings.TrimSpace(item), "=")
		id, err := s.set(known, typed, level)
		if err != nil {
			return s, fmt.Errorf("--rules: %w", err)
		}
		if level != "off" {
			if s.only == nil {
				s.only = map[string]bool{}
			}
			s.only[id] = true
		}
	}
	return s, nil
}

func (s Selection) set(known []string, typed, level string) (id string, err error) {
	i := slices.IndexFunc(known, func(id string) bool { return strings.EqualFold(id, typed) })
	if i < 0 {
		// Numbered ids are all one slip apart, so the nearest would be a guess.
		if near, ok := spell.Suggest(typed, known); ok && !strings.Contains(near, "-0") {
			return "", fmt.Errorf("there is no rule %q; did you mean %s?", typed, near)
		}
		return "", fmt.Errorf("there is no rule %q; the rules are %s", typed, strings.Join(known, ", "))
	}
	id = known[i]
	if s.off[id] = level == "off"; level != "" && level != "off" {
		s.levels[id], err = finding.ParseLevel(level)
	}
	return id, err
}

// Runs reports whether a rule is chosen.
func (s Selection) Runs(id string) bool { return !s.off[id] && (s.only == nil || s.only[id]) }

// levelOf applies a chosen level. A note stays one, since it is only a guess.
func (s Selection) levelOf(id string, own finding.Level) finding.Level {
	if level, chosen := s.levels[id]; chosen && own > finding.Note {
		return level
	}
	return own
}
