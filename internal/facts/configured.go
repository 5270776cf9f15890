package facts

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/semver"
	"github.com/preflight/preflight/internal/spell"
	"github.com/preflight/preflight/internal/tree"
)

// maxFactFile bounds a file that a fact is read from.
const maxFactFile = 64 << 20

func (s *Set) configure(source Source) error {
	for _, c := range source.Config.Collections {
		collection, err := configuredCollection(source.Tree, c)
		if err == nil {
			s.Nouns = append(s.Nouns, configuredNoun(c, collection, source.Tree.Listed()))
		} else if !source.Lenient {
			return fmt.Errorf("%s:%d: collection %q: %w", source.Config.Name, c.Line, c.Name, err)
		}
	}
	for _, v := range source.Config.Versions {
		version, err := configuredVersion(source.Tree, v)
		if err == nil {
			s.Versions = append(s.Versions, version)
			s.Names[strings.ToLower(v.Name)] = true
		} else if !source.Lenient {
			return fmt.Errorf("%s:%d: version %q: %w", source.Config.Name, v.Line, v.Name, err)
		}
	}
	return nil
}

func configuredCollection(t *tree.Tree, c config.Collection) (*Collection, error) {
	collection := &Collection{Configured: true, Primary: true}
	if c.Glob != "" {
		g, err := parseGlob(c.Glob, c.Exclude)
		if err != nil {
			return nil, err
		}
		if collection.Glob, collection.Members = g, g.Members(t.Listed()); collection.Size() == 0 {
			return nil, fmt.Errorf("glob %q matches nothing; %s", c.Glob, globAdvice(t, g))
		}
		return collection, nil
	}
	field, content, err := readField(t, c.File, c.Key, c.Pattern)
	if err != nil {
		return nil, err
	}
	collection.Field = field
	if collection.Members, err = field.Members(content); err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	}
	if collection.Size() == 0 && c.Pattern != "" {
		return nil, fmt.Errorf("pattern %q matches nothing in %s; correct it", c.Pattern, c.File)
	}
	return collection, nil
}

func globAdvice(t *tree.Tree, g *Glob) string {
	base := strings.TrimSuffix(g.Base, "/")
	if below := Under(t.Files(), g.Base); len(below) > 0 && base != "" {
		return fmt.Sprintf("make it match files such as %s", below[0])
	}
	if near, ok := nearestPath(base, t.Dirs()); ok {
		return fmt.Sprintf("did you mean %q?", g.MovedTo(near+"/"))
	}
	return "write it from the root of the repository, or remove the collection"
}

// nearestPath finds a path that is spelled nearly the same, or has moved.
func nearestPath(name string, paths []string) (string, bool) {
	if near, ok := spell.Suggest(name, paths); ok {
		return near, true
	}
	i := slices.IndexFunc(paths, func(other string) bool { return path.Base(other) == path.Base(name) })
	if i < 0 {
		return "", false
	}
	return paths[i], true
}

func readField(t *tree.Tree, file, key, pattern string) (*Field, string, error) {
	field := &Field{File: file, Key: key}
	if pattern != "" {
		var err error
		if field.Pattern, err = regexp.Compile("(?m)" + pattern); err != nil {
			return nil, "", err
		}
	}
	if t.Kind(file) != tree.File {
		if near, ok := nearestPath(file, t.Files()); ok {
			return nil, "", fmt.Errorf("there is no file %s; did you mean %q?", file, near)
		}
		return nil, "", fmt.Errorf("there is no file %s; name a regular file that git does not ignore, from the root", file)
	}
	content, err := readText(t, file, maxFactFile)
	if err != nil {
		return nil, "", fmt.Errorf("cannot read %s: %w", file, err)
	}
	return field, content, nil
}

func configuredVersion(t *tree.Tree, v config.Version) (*Version, error) {
	field, content, err := readField(t, v.File, v.Key, v.Pattern)
	if err != nil {
		return nil, err
	}
	value, err := field.Text(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.File, err)
	}
	parsed, ok := semver.Parse(value)
	if !ok {
		return nil, fmt.Errorf("%s: %.60q is not a version such as 1.4.2; point the key or the pattern at one", v.File, value)
	}
	return &Version{Name: v.Name, Value: strings.TrimLeft(value, "vV"), Version: parsed, Field: field, Configured: true}, nil
}

func configuredNoun(c config.Collection, collection *Collection, files []string) *Noun {
	whole := &place{readings: []*Collection{collection}}
	places := []*place{whole}
	// A doc in one shard of "plugins/*/skills/*" may count that shard alone.
	if g := collection.Glob; g != nil {
		if first, rest, ok := strings.Cut(strings.TrimPrefix(g.String(), escape(g.Base)), "/"); ok && first == "*" && strings.Contains(rest, "*") {
			for _, member := range collection.Members {
				name, _, _ := strings.Cut(member, "/")
				if scope := g.Base + name + "/"; scope != places[len(places)-1].scope {
					shard := newGlob(scope, rest)
					shard.excludes = g.excludes
					local := &Collection{Glob: shard, Members: shard.Members(files), Configured: true, Primary: true}
					places = append(places, &place{scope: scope, local: true, label: strings.ToLower(name), readings: []*Collection{local}})
				}
			}
		}
	}
	spellings := append([]string{strings.ToLower(c.Name)}, c.Nouns...)
	if words := english.Words(c.Name); len(words) > 1 {
		spellings = append(spellings, strings.Join(words, " "))
	}
	return newNoun(spellings, func() []*place { return places })
}
