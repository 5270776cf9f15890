package drift

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/tokens"
)

const help = "Use the new name, or remove the reference. If it is meant, run `driftsweep exempt add PATH:LINE --reason TEXT`."

var (
	goneTable = finding.Rule{
		ID: "DS-01", Title: "Table is gone", Help: help,
		Description: "Text names a table that was dropped or renamed. It is an error if the name is qualified, called a table, " +
			"or follows FROM, JOIN, INTO, UPDATE or TABLE; a warning if it is distinctive and marked as code; else a note.",
	}
	goneColumn = finding.Rule{
		ID: "DS-02", Title: "Column is gone", Help: help,
		Description: "Text names a column that was dropped or renamed. It is an error if the name is qualified, or stands in a " +
			"statement where only its table could have had it; a warning if it is distinctive and marked as code; else a note.",
	}
	goneModule = finding.Rule{
		ID: "DS-03", Title: "Module is gone", Help: help,
		Description: "Text names a module that was removed or renamed. It is an error if it is given by its path or called a " +
			"module; a warning if it is distinctive and marked as code; else a note.",
	}
)

// Rules lists the rules of this package.
var Rules = []finding.Rule{goneTable, goneColumn, goneModule}

type sweep struct {
	*Change
	live      *catalog
	spellings []spelling
	matcher   *tokens.Matcher
}

// Detector returns the detector of DS-01 to DS-03.
func Detector(c *Change) check.Detector {
	s := &sweep{Change: c, live: newCatalog(c.Tables)}
	var words []string
	words, s.spellings = c.index(s.live)
	s.matcher = tokens.New(words, tokens.Options{FoldCase: true})
	return check.Detector{Rules: Rules, Reads: s.reads, Scan: s.scan}
}

// notWritten lists the extensions of data, media and machine output.
var notWritten = english.Set(`.csv .tsv .parquet .log .lock .sum .map .svg .png .jpg .jpeg .gif .webp .ico .pdf .mp4 .mov
	.woff .woff2 .ttf .otf .zip .gz .zst .tar .jar .wasm .bin .db .sqlite .mmdb`)

func (s *sweep) reads(name string) bool {
	return !notWritten[strings.ToLower(path.Ext(name))] && !strings.Contains(path.Base(name), "-lock.") &&
		!strings.HasSuffix(name, ".min.js") && !s.Owns(name)
}

func isSnapshot(f *check.File) bool {
	return strings.HasSuffix(f.Path, ".json") &&
		(bytes.Contains(f.Text, []byte(`"grounding_configured"`)) || strings.HasSuffix(f.Path, "_snapshot.json"))
}

func (s *sweep) scan(f *check.File) {
	var src *source
	s.matcher.Each(f.Text, func(word, start, end int) {
		if s.spellings[word].afterEscape {
			if start++; start < 2 || f.Text[start-2] != '\\' {
				return
			}
		}
		if src == nil {
			src = newSource(&f.Doc, isSnapshot(f))
		}
		if src.isSnapshot {
			return
		}
		h := &hit{sweep: s, source: src, site: src.siteAt(start), start: start, end: end}
		var best *name
		level := finding.Level(0)
		for _, n := range s.spellings[word].names {
			if l := h.levelAs(n); l > level && f.Runs(n.rule()) {
				best, level = n, l
			}
		}
		if level == 0 || level == finding.Note && !s.Notes {
			return
		}
		c := &check.Candidate{Finding: best.finding(level)}
		if f.Heuristics {
			c.Heuristic = h.heuristic()
		}
		f.Add(start, end, c)
	})
}

func (n *name) rule() string {
	switch {
	case n.IsModule:
		return goneModule.ID
	case n.column != "":
		return goneColumn.ID
	default:
		return goneTable.ID
	}
}

func (n *name) finding(level finding.Level) finding.Finding {
	kind := map[string]string{goneTable.ID: "table", goneColumn.ID: "column", goneModule.ID: "module"}[n.rule()]
	written := strings.TrimPrefix(strings.Replace(n.Identifier, "::", ".", 1), defaultSchema+".")
	verb, fate := "names", "is gone"
	if level < finding.Error {
		verb = "may name"
	}
	if n.NewName != "" {
		fate = "is now " + strings.TrimPrefix(n.NewName, defaultSchema+".")
	}
	return finding.Finding{
		Rule: n.rule(), Level: level, Message: fmt.Sprintf("%s the %s %s, which %s", verb, kind, written, fate),
		Claimed: written, Actual: n.NewName, Evidence: []string{n.Evidence}, Subject: written, Identifier: n.Identifier,
	}
}
