package config

import "regexp"

// A Collection is something that docs count. It has exactly one source: Glob,
// File with Pattern, or File with Key.
type Collection struct {
	Name  string   // the plural noun
	Nouns []string // its other spellings

	Glob    string   // a doublestar pattern from the root, which matches the members
	Exclude []string // for glob.Compile: matches that are not members

	File    string
	Pattern string // a regex, whose matches are counted
	Key     string // an array or table, whose length is the count

	Line int // of its table, for errors
}

// A Version is a version that docs may call current. With neither Key nor
// Pattern, the whole of File is the version.
type Version struct {
	Name    string
	File    string
	Key     string
	Pattern string // a regex with one group

	Line int // of its table, for errors
}

func readCollection(table *node) (Collection, error) {
	c := Collection{Line: table.line}
	err := table.readTable(fields{
		"name":    into(&c.Name, readText),
		"nouns":   into(&c.Nouns, listOf(readText)),
		"glob":    into(&c.Glob, readRootGlob),
		"exclude": into(&c.Exclude, listOf(readPathPattern)),
		"file":    into(&c.File, readPath),
		"pattern": into(&c.Pattern, readRegex),
		"key":     into(&c.Key, readText),
	})
	const sources = "give one of: glob; file and pattern; file and key"
	switch {
	case err != nil:
	case c.Name == "":
		err = table.errorf(`a collection has no name; add the plural noun that docs count, such as name = "skills"`)
	case c.Glob != "" && c.File+c.Pattern+c.Key != "", c.Pattern != "" && c.Key != "":
		err = table.errorf("collection %q has more than one source; %s", c.Name, sources)
	case c.Glob == "" && (c.File == "" || c.Pattern+c.Key == ""):
		err = table.errorf("collection %q does not say what to count; %s", c.Name, sources)
	case c.Glob == "" && len(c.Exclude) > 0:
		err = table.errorf("collection %q has exclude, which leaves out paths that a glob matches; remove it, or count with a glob", c.Name)
	}
	return c, err
}

func readVersion(table *node) (Version, error) {
	v := Version{Line: table.line}
	err := table.readTable(fields{
		"name":    into(&v.Name, readText),
		"file":    into(&v.File, readPath),
		"key":     into(&v.Key, readText),
		"pattern": into(&v.Pattern, readVersionPattern),
	})
	switch {
	case err != nil:
	case v.Name == "":
		err = table.errorf(`a version has no name; say what it is the version of, such as name = "library"`)
	case v.File == "":
		err = table.errorf(`version %q has no file; add the one that holds it, such as file = "package.json"`, v.Name)
	case v.Key != "" && v.Pattern != "":
		err = table.errorf("version %q has both key and pattern; keep one", v.Name)
	}
	return v, err
}

func readVersionPattern(n *node) (string, error) {
	pattern, err := readRegex(n)
	if err != nil {
		return "", err
	}
	if groups := regexp.MustCompile(pattern).NumSubexp(); groups != 1 {
		return "", n.errorf("%q must have exactly one group, and has %d; put (...) round the version, and write any other group as (?:...)", n.key, groups)
	}
	return pattern, nil
}
