package angles

import (
	"fmt"
	"slices"
	"strings"
)

// gapsAngle reads the files that earlier rounds left untouched.
const gapsAngle = "gaps"

var lenses = map[string]string{
	"structure":  "Follow the layout: directories, modules, entry points and what imports what. Look for a second way in that skips the usual one.",
	"content":    "Search the text: keywords, their synonyms, patterns, constants and business rules, in code, config and docs.",
	"history":    "Ask git: log, blame and diffs of recent changes, refactors and reverts. Look for what a change missed. Cite the files as they are now.",
	"entities":   "Pick the domain objects that the goal is about, and trace their data: where each is made, changed, stored, copied and read, in jobs and caches too.",
	"errors":     "Follow the error paths: failures, fallbacks, defaults, retries, timeouts, clean-up and swallowed errors.",
	"interfaces": "Start from the outside: endpoints, commands, flags, config, user journeys, and calls to and from other systems.",
	gapsAngle:    "Read the files that mention the goal's terms and that no search has touched. If none is listed, look where others would not: jobs, storage, config and downstream consumers.",
}

var otherNames = map[string]string{
	"structural": "structure", "semantic": "content", "historical": "history", "git-history": "history",
	"entity": "entities", "data-flow": "entities", "entities-and-data-flow": "entities",
	"error-paths": "errors", "external-interfaces": "interfaces",
}

// DefaultAngles returns the angles of a run that names none.
func DefaultAngles() []string {
	return []string{"structure", "content", "history", "entities", "errors", "interfaces"}
}

// angleName takes the name from NAME or NAME: LENS.
func angleName(angle string) string {
	name, _, _ := strings.Cut(angle, ":")
	return slug(name)
}

func lensOf(angle string) string {
	name := angleName(angle)
	if _, own, _ := strings.Cut(angle, ":"); strings.TrimSpace(own) != "" {
		return strings.TrimSpace(own)
	}
	for _, known := range []string{name, otherNames[name]} {
		if lens, ok := lenses[known]; ok {
			return lens
		}
	}
	return "Look at the goal only as this name suggests, and follow that as far as it leads."
}

// CheckAngles refuses an angle with no name, and one given twice.
func CheckAngles(angles ...string) error {
	var names []string
	for _, angle := range angles {
		name := angleName(angle)
		if name == "" {
			return fmt.Errorf("the angle %q has no name; give one of your own, or one of %s", angle, strings.Join(DefaultAngles(), ", "))
		}
		if slices.Contains(names, name) {
			return fmt.Errorf("the angle %s is given twice; the same brief again adds no coverage, so give it once", name)
		}
		names = append(names, name)
	}
	return nil
}
