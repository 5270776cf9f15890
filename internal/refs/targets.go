package refs

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

// A runner is a program that runs named targets.
type runner int

const (
	makeRunner runner = iota
	justRunner
	scriptRunner // npm, pnpm, yarn and bun
	runnerCount
)

// A targetFile is a Makefile, a justfile or a package.json.
type targetFile struct {
	path  string
	names map[string]bool
	// patterns are make's, such as "test-%".
	patterns []string
	// words are all those of the file, kept if it may define targets in ways that we do not follow.
	words string
	// isOpen is set if it takes targets from a file that is not in the repository.
	isOpen bool
	// isEntry is set if the runner reads it unasked.
	isEntry bool
}

// targets are the target files of a repository, by runner.
type targets [runnerCount][]*targetFile

var (
	makeNames = english.Set("makefile gnumakefile")
	justNames = english.Set("justfile .justfile")
)

func readTargets(t *tree.Tree) *targets {
	var all targets
	for _, name := range t.Files() {
		base := strings.ToLower(path.Base(name))
		kind, read := makeRunner, readMakefile
		switch extension := path.Ext(base); {
		case makeNames[base] || extension == ".mk" || extension == ".make" || strings.HasPrefix(base, "makefile."):
		case justNames[base] || extension == ".just":
			kind, read = justRunner, readJustfile
		case base == "package.json":
			kind, read = scriptRunner, readScripts
		default:
			continue
		}
		file := &targetFile{path: name, names: map[string]bool{}, isEntry: makeNames[base] || justNames[base] || kind == scriptRunner}
		content, ok := readText(t, name)
		file.isOpen = !ok
		read(file, strings.ReplaceAll(string(content), "\r\n", "\n"), t)
		all[kind] = append(all[kind], file)
	}
	return &all
}

var (
	makeRule    = lazy.Regexp(`(?m)^([^\s#=:][^#=:\n]*?)\s*::?([^=].*)?$`)
	makeInclude = lazy.Regexp(`(?m)^\s*[-s]?include\s+(.+)$`)
	variable    = lazy.Regexp(`\$[({][^)}]*[)}]+|\$\d`)
	justRecipe  = lazy.Regexp(`(?m)^(?:alias\s+|mod\??\s+)?@?([\w-]+)`)
)

func readMakefile(file *targetFile, content string, t *tree.Tree) {
	content = strings.ReplaceAll(content, "\\\n", " ")
	for _, rule := range makeRule().FindAllStringSubmatch(content, -1) {
		for name := range strings.FieldsSeq(variable().ReplaceAllString(rule[1], "%")) {
			switch {
			case name == "%" && strings.Contains(rule[1], "$"):
				file.words = content
			case name == ".DEFAULT":
				file.isOpen = true
			case strings.Contains(name, "%"):
				file.patterns = append(file.patterns, strings.ReplaceAll(name, "%", "*"))
			default:
				file.names[name] = true
			}
		}
	}
	if strings.Contains(content, "$(eval") {
		file.words = content
	}
	for _, include := range makeInclude().FindAllStringSubmatch(content, -1) {
		name := strings.TrimSpace(include[1])
		if !strings.Contains(name, "env") && !strings.ContainsAny(name, "* ") && t.Kind(path.Join(path.Dir(file.path), name)) != tree.File {
			file.isOpen = true
		}
	}
}

func readJustfile(file *targetFile, content string, _ *tree.Tree) {
	for _, recipe := range justRecipe().FindAllStringSubmatch(content, -1) {
		file.names[recipe[1]] = true
	}
}

func readScripts(file *targetFile, content string, _ *tree.Tree) {
	var manifest struct{ Scripts map[string]json.RawMessage }
	if json.Unmarshal([]byte(content), &manifest) != nil {
		file.isOpen = true
	}
	for name := range manifest.Scripts {
		file.names[name] = true
	}
	file.words = content
}

func (f *targetFile) defines(c command) bool {
	if f.names[c.target] || slices.ContainsFunc(f.patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, c.target)
		return matched
	}) {
		return true
	}
	// All but npm also run the programs of a dependency.
	if c.runner == scriptRunner {
		return c.program != "npm" && !strings.Contains(c.target, ":") && strings.Contains(f.words, c.target+`":`)
	}
	return slices.Contains(strings.Fields(f.words), c.target)
}

// nearest returns the file that the runner would read in a directory, or in the
// closest one above it.
func (t *targets) nearest(r runner, dir string) *targetFile {
	var best *targetFile
	for _, file := range t[r] {
		home := path.Dir(file.path)
		if file.isEntry && (home == "." || strings.HasPrefix(dir+"/", home+"/")) && (best == nil || len(file.path) > len(best.path)) {
			best = file
		}
	}
	return best
}
