package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const generatedSize = 76_000_000

// A corpus is a git repository of Markdown, with facts for it to be wrong about.
type corpus struct {
	dir          string
	generated    bool
	files, bytes int
}

func (b *workbench) sharedCorpus(ctx context.Context) (*corpus, error) {
	if b.corpus != nil {
		return b.corpus, nil
	}
	c := &corpus{dir: filepath.Join(b.scratch, "corpus"), generated: b.source == ""}
	var err error
	origin := "generated Markdown"
	if c.generated {
		err = generate(generatedSize, c.addDoc)
	} else {
		err = c.copyMarkdown(b.source, b.copies)
		origin = fmt.Sprintf("Markdown from %s, copied %d times", b.source, b.copies)
	}
	if err != nil {
		return nil, err
	}
	if err := c.addFacts(); err != nil {
		return nil, err
	}
	if err := c.commit(ctx); err != nil {
		return nil, err
	}
	fmt.Fprintf(b.out, "corpus: %.1f MB in %d files of %s\n", float64(c.bytes)/1e6, c.files, origin)
	b.corpus = c
	return c, nil
}

func (c *corpus) write(name string, content []byte) error {
	file := filepath.Join(c.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

func (c *corpus) addDoc(name string, content []byte) error {
	c.files++
	c.bytes += len(content)
	return c.write(path.Join("docs", name), content)
}

// neverScanned are directories that preflight leaves out, and the peer would not.
var neverScanned = []string{".git", ".preflight", "node_modules", "vendor", ".bundle", ".next"}

func (c *corpus) copyMarkdown(source string, copies int) error {
	fsys := os.DirFS(source)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(neverScanned, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || path.Ext(name) != ".md":
			return nil
		}
		content, err := fs.ReadFile(fsys, name)
		for i := 0; i < copies && err == nil; i++ {
			err = c.addDoc(fmt.Sprintf("copy%d/%s", i, name), content)
		}
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("-corpus %s: %w", source, err)
	case c.files == 0:
		return fmt.Errorf("-corpus %s holds no .md file; name a directory that does", source)
	}
	return nil
}

// addFacts gives each collection one member, as no text says "1 skills", and the
// project a version that no text names.
func (c *corpus) addFacts() error {
	for _, noun := range nouns {
		if err := c.write("facts/"+noun+"/only/SKILL.md", []byte("# Member\n")); err != nil {
			return err
		}
	}
	return c.write("facts/library.json", []byte(`{"version": "977.31.5"}`))
}

// pinFacts writes a config with a collection for each noun, and the version.
func (c *corpus) pinFacts(nouns []string) error {
	var config strings.Builder
	config.WriteString("discover = false\n\n[[version]]\nname = \"library\"\nfile = \"facts/library.json\"\nkey = \"version\"\n")
	for _, noun := range nouns {
		fmt.Fprintf(&config, "\n[[collection]]\nname = %q\nglob = \"facts/%s/*/SKILL.md\"\n", noun, noun)
	}
	return c.write(".preflight.toml", []byte(config.String()))
}

func (c *corpus) commit(ctx context.Context) error {
	git := command{Dir: c.dir, Args: []string{"git"}}
	for _, setting := range []string{
		"user.name=bench", "user.email=bench@example.invalid", "commit.gpgSign=false", "core.hooksPath=" + os.DevNull,
		"core.autocrlf=false", "core.compression=0", "gc.auto=0", "maintenance.auto=false",
	} {
		git = git.with("-c", setting)
	}
	for _, step := range []string{"init --quiet", "add --force .", "commit --quiet --message=corpus"} {
		if _, err := git.with(strings.Fields(step)...).output(ctx); err != nil {
			return err
		}
	}
	return nil
}
