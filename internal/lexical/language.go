// Package lexical tells comments and strings from code, in any common language,
// without parsing it. It needs no cgo, and takes broken code in its stride.
package lexical

import (
	"path"
	"strings"
)

// A Family is a kind of text.
type Family int

// The families.
const (
	Config Family = iota // and whatever is not known
	Program
	SQL
)

// A Language says how comments and strings are written.
type Language struct {
	Family Family

	lineComments []string
	blockComment bool   // /* */
	quotes       string // that end at the line's end
	longQuotes   string // that may span lines
	triples      bool   // """
	heredocs     bool
	templates    bool // `${a}`, and /regex/
	rawBackticks bool // no escapes between them
	hashedRaw    bool // r#""#
}

var (
	slashes = []string{"//"}
	hash    = []string{"#"}

	cLike     = Language{Family: Program, lineComments: slashes, blockComment: true, quotes: `"'`, triples: true}
	goLike    = Language{Family: Program, lineComments: slashes, blockComment: true, quotes: `"'`, longQuotes: "`", rawBackticks: true}
	script    = Language{Family: Program, lineComments: slashes, blockComment: true, quotes: `"'`, longQuotes: "`", templates: true}
	rust      = Language{Family: Program, lineComments: slashes, blockComment: true, longQuotes: `"`, hashedRaw: true}
	cSharp    = Language{Family: Program, lineComments: slashes, blockComment: true, quotes: `'`, longQuotes: `"`, triples: true}
	php       = Language{Family: Program, lineComments: []string{"//", "# "}, blockComment: true, longQuotes: `"'`, heredocs: true}
	python    = Language{Family: Program, lineComments: hash, quotes: `"'`, triples: true}
	rubyLike  = Language{Family: Program, lineComments: hash, quotes: `'`, longQuotes: `"`, triples: true, heredocs: true}
	dashed    = Language{Family: Program, lineComments: []string{"--"}, quotes: `"`}
	jsonLike  = Language{Family: Config, quotes: `"`}
	plainSQL  = Language{Family: SQL}
	otherText = Language{Family: Config}

	languages = func() map[string]*Language {
		byName := map[string]*Language{}
		for language, names := range map[*Language]string{
			&cLike:    "c h cc cpp hpp java kt kts kotlin scala groovy gradle swift dart m zig",
			&goLike:   "go golang",
			&script:   "js jsx mjs cjs ts tsx mts cts javascript typescript vue svelte astro",
			&rust:     "rs rust",
			&cSharp:   "cs csharp fs",
			&php:      "php",
			&python:   "py pyi python python3 r jl",
			&rubyLike: "rb ruby rake ex exs elixir pl perl sh bash zsh shell console cr",
			&dashed:   "lua hs haskell elm",
			&jsonLike: "json jsonc jsonl ipynb",
			&plainSQL: "sql psql pgsql plpgsql postgres postgresql ddl hql mysql sqlite",
		} {
			for name := range strings.FieldsSeq(names) {
				byName[name] = language
			}
		}
		return byName
	}()
)

// Named returns the language of a code fence's tag or a file's extension.
func Named(name string) *Language {
	if language := languages[strings.ToLower(name)]; language != nil {
		return language
	}
	return &otherText
}

// OfFile returns a file's language. A template, such as report.sql.j2, has that
// of what it makes.
func OfFile(name string) *Language {
	extension := path.Ext(name)
	language := Named(strings.TrimPrefix(extension, "."))
	if language == &otherText {
		return Named(strings.TrimPrefix(path.Ext(strings.TrimSuffix(name, extension)), "."))
	}
	return language
}
