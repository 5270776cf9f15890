package claim

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

var (
	proseExtensions = english.Set(".md .markdown .mdx .mdc .rst .adoc .asciidoc .txt .text")
	proseNames      = english.Set("readme contributing install .cursorrules .windsurfrules .clinerules .roorules .goosehints .rules")
	manifestNames   = english.WordList("package.json plugin.json marketplace.json composer.json gemini-extension.json cargo.toml pyproject.toml")
)

// IsProse reports whether a file is written for people or agents to read.
func IsProse(name string) bool {
	if strings.HasSuffix(name, ".md") {
		return true
	}
	base := strings.ToLower(path.Base(name))
	if base == "cmakelists.txt" || strings.HasPrefix(base, "requirements") && strings.HasSuffix(base, ".txt") {
		return false
	}
	return proseExtensions[path.Ext(base)] || proseNames[base]
}

// IsManifest reports whether a file is a manifest, whose descriptions are prose.
func IsManifest(name string) bool { return manifestNames.Has([]byte(path.Base(name))) }

// Ranges are sorted, disjoint parts of a text.
type Ranges [][2]int

// Contain reports whether an offset is in one of the ranges.
func (r Ranges) Contain(offset int) bool {
	i, _ := slices.BinarySearchFunc(r, offset, func(span [2]int, offset int) int { return span[1] - 1 - offset })
	return i < len(r) && r[i][0] <= offset
}

// Descriptions returns the values of the description keys of a JSON or TOML text.
func Descriptions(text []byte) Ranges {
	var ranges Ranges
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte("escription"))
		if i < 0 {
			return ranges
		}
		at += i + len("escription")
		rest := bytes.TrimLeft(bytes.TrimPrefix(text[at:], []byte(`"`)), " \t")
		if byteAt(rest, 0) != ':' && byteAt(rest, 0) != '=' {
			continue
		}
		rest = bytes.TrimLeft(rest[1:], " \t\r\n")
		for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
			if value, ok := bytes.CutPrefix(rest, []byte(quote)); ok {
				start := len(text) - len(value)
				for at = start; at < len(text) && !bytes.HasPrefix(text[at:], []byte(quote)); at++ {
					if text[at] == '\\' && at+1 < len(text) {
						at++
					}
				}
				ranges = append(ranges, [2]int{start, at})
				break
			}
		}
	}
}
