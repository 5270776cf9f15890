package schema

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
)

// Flags are the sources as typed: KIND:PATH and DIR, or "none" for either.
type Flags struct{ Schema, Modules string }

// A setting is a source as someone wrote it. The zero setting says nothing.
type setting struct {
	config.Source
	place string // where it was written, for errors
	typed bool   // its path may start at the current directory
}

// Choose takes the schema and the modules each from the first place that names
// it: the flags, [drift] in the config, or Agentic Foundry's project file. A
// schema that none of them speaks of is discovered.
func Choose(w *workspace.Workspace, flags Flags) (Sources, error) {
	schema := cmp.Or(flagged("--schema", flags.Schema, config.SchemaSource), configured(w.Config, w.Config.Drift.Schema))
	modules := cmp.Or(flagged("--modules", flags.Modules, config.ModuleSource), configured(w.Config, w.Config.Drift.Modules))
	if schema.place == "" || modules.place == "" {
		projectSchema, projectModules, err := readProject(w)
		if err != nil {
			return Sources{}, err
		}
		schema, modules = cmp.Or(schema, projectSchema), cmp.Or(modules, projectModules)
	}
	moduleSource, err := modules.resolve(w, []string{kindModules})
	if err != nil {
		return Sources{}, err
	}
	s := Sources{Modules: moduleSource.Path}
	if schema.place != "" {
		s.Schema, err = schema.resolve(w, schemaKinds())
		return s, err
	}
	found, err := Discover(w.Tree)
	if len(found) > 1 {
		return Sources{}, askForChoice(found)
	}
	if len(found) == 1 {
		s.Schema, s.Discovered = found[0], true
	}
	return s, err
}

func flagged(flag, value string, parse func(string) config.Source) setting {
	if value == "" {
		return setting{}
	}
	return setting{Source: parse(value), place: flag, typed: true}
}

func configured(c *config.Config, source config.Source) setting {
	if source.Line == 0 {
		return setting{}
	}
	return setting{Source: source, place: fmt.Sprintf("%s:%d", c.Name, source.Line)}
}

const (
	projectFile  = ".claude/foundry-project.json"
	projectShape = `{"grounding": {"schema_source": {"kind": "drizzle-meta", "path": "drizzle"}}}`
)

type projectSource struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
}

type project struct {
	Grounding struct {
		Schema  *projectSource `json:"schema_source"`
		Modules *projectSource `json:"module_source"`
	} `json:"grounding"`
}

// readProject takes a project file that names one source to mean none for the
// other, as Agentic Foundry does, so that the two tools sign the same snapshot.
func readProject(w *workspace.Workspace) (schema, modules setting, err error) {
	read := w.Tree.ReadFile
	if w.Tree.Kind(projectFile) != tree.File {
		read = w.ReadStored // many repositories ignore .claude
	}
	raw, err := read(projectFile)
	if errors.Is(err, fs.ErrNotExist) {
		return schema, modules, nil
	}
	if err != nil {
		return schema, modules, err
	}
	content, err := decode(projectFile, raw)
	if err != nil {
		return schema, modules, err
	}
	p, err := parseJSON[project](projectFile, content, projectShape)
	if err != nil || p.Grounding.Schema == nil && p.Grounding.Modules == nil {
		return schema, modules, err
	}
	return p.Grounding.Schema.setting("schema_source"), p.Grounding.Modules.setting("module_source"), nil
}

func (p *projectSource) setting(key string) setting {
	p = cmp.Or(p, &projectSource{Kind: kindNone})
	return setting{Source: config.Source{Kind: p.Kind, Path: p.Path}, place: projectFile + ": grounding." + key}
}

func (s setting) resolve(w *workspace.Workspace, known []string) (Source, error) {
	if s.place == "" || s.Kind == kindNone {
		return Source{}, nil
	}
	if s.Kind == "" {
		return Source{}, fmt.Errorf("%s: the source has no kind; give one of %s before its path, as in %s:%s",
			s.place, strings.Join(known, ", "), known[len(known)-1], cmp.Or(s.Path, "PATH"))
	}
	if err := checkKind(s.Kind, known); err != nil {
		return Source{}, fmt.Errorf("%s: %w", s.place, err)
	}
	name, err := s.pathFromRoot(w)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", s.place, err)
	}
	return Source{s.Kind, name}, nil
}

var outsideRoot = lazy.Regexp(`^(/|~/|[A-Za-z]:/|\.\.(/|$))`)

// pathFromRoot lets a path that does not exist pass, since another tree may have it.
func (s setting) pathFromRoot(w *workspace.Workspace) (string, error) {
	written := strings.TrimSpace(s.Path)
	if written == "" {
		return "", fmt.Errorf("the source has no path; add one, as in %s:PATH", s.Kind)
	}
	if s.typed {
		name, err := w.Locate(written)
		if _, missing := errors.AsType[*workspace.MissingPathError](err); !missing {
			return name, err
		}
	}
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	if outsideRoot().MatchString(name) {
		return "", fmt.Errorf("%s is absolute, or outside the root; write a path inside it, from the root", written)
	}
	return name, nil
}

var needsQuotes = lazy.Regexp(`[^\w./:@+=,-]`)

func askForChoice(found []Source) error {
	var list strings.Builder
	for _, source := range found {
		flag := source.String()
		if needsQuotes().MatchString(flag) {
			flag = "'" + strings.ReplaceAll(flag, "'", `'\''`) + "'"
		}
		list.WriteString("\n  --schema " + flag)
	}
	return fmt.Errorf("found %d schemas; choose one with a flag, or as schema = \"KIND:PATH\" under [drift] in %s:%s",
		len(found), config.FileName, &list)
}
