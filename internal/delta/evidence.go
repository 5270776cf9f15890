package delta

import (
	"fmt"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/schema"
	"github.com/preflight/preflight/internal/workspace"
)

// goneName names the migration that removed a table or a column. Where none
// did, as when a dump was edited, the evidence is otherwise.
func goneName(id string, head *schema.State, otherwise string) drift.Gone {
	removal, known := head.Removals[id]
	if !known {
		return drift.Gone{Identifier: id, Evidence: otherwise}
	}
	place := removal.File
	if removal.Line > 0 {
		place = fmt.Sprintf("%s:%d", removal.File, removal.Line)
	}
	if removal.NewName == "" {
		return drift.Gone{Identifier: id, Evidence: "dropped by " + place}
	}
	return drift.Gone{Identifier: id, NewName: removal.NewName, Evidence: fmt.Sprintf("renamed to %s by %s", removal.NewName, place)}
}

// goneModule takes a module for renamed if one new module has most of its files.
func goneModule(module, dir string, base, head *workspace.Workspace, baseName string) drift.Gone {
	old := path.Join(dir, module) + "/"
	gone := drift.Gone{Identifier: module, IsModule: true, Evidence: fmt.Sprintf("%s was there at %s", old, baseName)}
	had := map[string]bool{}
	for _, file := range facts.Under(base.Tree.Files(), old) {
		had[file[len(old):]] = true
	}
	prefix, shared := strings.TrimSuffix(old, module+"/"), map[string]int{}
	for _, file := range facts.Under(head.Tree.Files(), prefix) {
		if other, below, _ := strings.Cut(file[len(prefix):], "/"); had[below] && len(facts.Under(base.Tree.Files(), prefix+other+"/")) == 0 {
			shared[other]++
		}
	}
	for other, n := range shared {
		// One index file is in every module, and says nothing.
		if len(shared) == 1 && n > 1 && 2*n > len(had) {
			gone.NewName = other
			gone.Evidence += ", and its files are now in " + prefix + other + "/"
		}
	}
	return gone
}
