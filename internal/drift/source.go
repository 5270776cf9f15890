package drift

import (
	"bytes"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/contracts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/lexical"
	"github.com/preflight/preflight/internal/sqltext"
)

// A source is a file with a hit. What is learned of it is kept for its other hits.
type source struct {
	*claim.Doc
	isProse, isSnapshot bool
	language            *lexical.Language
	artifacts           map[int]string // of a contract, by where each ends

	regions  map[int]lexical.Regions // by where the code starts
	scripts  map[int]*sqltext.Script // by where the SQL, or a string of it, starts
	guesses  map[[2]int]*sqltext.Script
	openings map[int]int // of a statement, by where its paragraph starts
	lower    []byte
	mentions map[string]bool
	foreign  map[*sqltext.Statement]bool
	levels   map[columnUse]finding.Level
	// block is the last that siteInParagraph found, for the hits of one cell of its grid.
	block  struct{ cell, from, to int }
	ofFile *claim.Heuristic
}

func newSource(doc *claim.Doc, isSnapshot bool) *source {
	s := &source{
		Doc: doc, isProse: claim.IsProse(doc.Path), isSnapshot: isSnapshot, language: lexical.OfFile(doc.Path),
		regions: map[int]lexical.Regions{}, scripts: map[int]*sqltext.Script{}, mentions: map[string]bool{},
		foreign: map[*sqltext.Statement]bool{}, artifacts: map[int]string{}, openings: map[int]int{},
		levels: map[columnUse]finding.Level{}, guesses: map[[2]int]*sqltext.Script{},
	}
	if path.Base(doc.Path) == contracts.FileName {
		for _, artifact := range contracts.Artifacts(doc.Text) {
			s.artifacts[artifact.Offset+len(artifact.Identifier)] = artifact.Identifier
		}
	}
	return s
}

// A setting is the kind of text that a name stands in.
type setting int

const (
	inCode setting = iota
	inString
	inConfig
	inProse // or a comment
	inSQL
)

// A site is the surroundings of one hit.
type site struct {
	setting setting
	use     sqltext.Use // inSQL
	// marked is set where prose writes the name as code.
	marked bool
	// from and to bound the string, inString.
	from, to int
}

func (s *source) siteAt(start int) site {
	if !s.isProse {
		return s.siteInCode(s.language, 0, len(s.Text), start)
	}
	if fence := s.Outline().FenceAt(start); fence != nil {
		_, body := claim.LineAround(s.Text, fence.Start)
		if start < body {
			return site{setting: inCode}
		}
		found := s.siteInCode(lexical.Named(fence.Language), body, fence.End, start)
		found.marked = found.marked || found.setting == inConfig
		return found
	}
	found := s.siteInProse(0, len(s.Text), start)
	if found.setting == inProse && !found.marked {
		if statement, plausible := s.siteInParagraph(0, len(s.Text), start); plausible {
			return statement
		}
	}
	return found
}

// siteInCode reads a hit in text[from:to], a file or a fence.
func (s *source) siteInCode(language *lexical.Language, from, to, start int) site {
	if language.Family == lexical.SQL {
		found, _ := s.siteInSQL(s.script(from, to), start)
		return found
	}
	regions, known := s.regions[from]
	if !known {
		regions = language.Regions(s.Text, from, to)
		s.regions[from] = regions
	}
	i := regions.At(start)
	switch {
	case i < 0 && language.Family == lexical.Program:
		return site{setting: inCode}
	case i < 0:
		if found, plausible := s.siteInParagraph(from, to, start); plausible {
			return found
		}
		return site{setting: inConfig}
	case regions[i].Kind == lexical.Comment:
		return s.siteInProse(regions[i].Start, regions[i].End, start)
	}
	if found, plausible := s.siteInSQL(s.joinedStrings(regions, i), start); plausible {
		return found
	}
	found := site{setting: inString, from: regions[i].Start, to: regions[i].End}
	switch {
	case language.Family == lexical.Config:
		found.setting = inConfig
	case isInterpolated(s.Text, found.from, start):
		found.setting = inCode
	case bytes.HasSuffix(s.Text[:found.from], []byte(`"""`)): // a docstring
		return s.siteInProse(found.from, found.to, start)
	}
	return found
}

func (s *source) script(from, to int) *sqltext.Script {
	if s.scripts[from] == nil {
		s.scripts[from] = sqltext.Read(s.Text, [2]int{from, to})
	}
	return s.scripts[from]
}

// maxGuesses bounds the guesses that are kept. Hits come in order, so an old one is of no use.
const maxGuesses = 16

// guess reads as SQL some text that may not be.
func (s *source) guess(from, to int) *sqltext.Script {
	bounds := [2]int{from, to}
	if s.guesses[bounds] == nil {
		if len(s.guesses) == maxGuesses {
			clear(s.guesses)
			clear(s.levels)
			clear(s.foreign)
		}
		s.guesses[bounds] = sqltext.Read(s.Text, bounds)
	}
	return s.guesses[bounds]
}

func (s *source) joinedStrings(regions lexical.Regions, i int) *sqltext.Script {
	if script := s.scripts[regions[i].Start]; script != nil {
		return script
	}
	first, last := regions.Joined(s.Text, i)
	var parts [][2]int
	for _, region := range regions[first : last+1] {
		parts = append(parts, [2]int{region.Start, region.End})
	}
	script := sqltext.Read(s.Text, parts...)
	for _, part := range parts {
		s.scripts[part[0]] = script
	}
	return script
}

// siteInSQL also reports whether the text is SQL beyond doubt.
func (s *source) siteInSQL(script *sqltext.Script, start int) (found site, plausible bool) {
	if use, ok := script.UseAt(start); ok {
		return site{setting: inSQL, use: use}, use.Plausible
	}
	if from, to, ok := script.CommentAt(start); ok {
		return s.siteInProse(from, to, start), false
	}
	return site{setting: inCode}, false
}

// maxParagraph bounds the text round a hit that is tried as SQL.
const maxParagraph = 4096

var statementOpeners = []string{"SELECT ", "SELECT\n", "SELECT\r", "INSERT ", "UPDATE ", "DELETE ", "WITH ", "select ", "select\n", "select\r", "insert into", "delete from", "update "}

// siteInParagraph looks for SQL that nothing sets off, as in a YAML value or an
// indented block.
func (s *source) siteInParagraph(from, to, start int) (site, bool) {
	// Windows on a fixed grid let many hits on one long line share the work.
	if b, cell := &s.block, start/maxParagraph; b.cell != cell || start < b.from || start >= b.to || b.from < from || b.to > to {
		b.cell = cell
		b.from, b.to = blockAround(s.Text, max(from, (cell-1)*maxParagraph), min(to, (cell+2)*maxParagraph), start)
	}
	from, to = s.block.from, s.block.to
	opening, known := s.openings[from]
	if !known {
		opening = to
		for _, opener := range statementOpeners {
			if i := bytes.Index(s.Text[from:opening], []byte(opener)); i >= 0 {
				opening = from + i
			}
		}
		s.openings[from] = opening
	}
	if opening > start {
		opening = from
	}
	return s.siteInSQL(s.guess(opening, to), start)
}

// blockAround narrows text[from:to] to the lines round an offset that no blank
// line and no YAML key parts from it.
func blockAround(text []byte, from, to, at int) (start, end int) {
	start = from + bytes.LastIndexByte(text[from:at], '\n') + 1
	for start > from && !opensBlock(text[start:to]) {
		above := from + bytes.LastIndexByte(text[from:start-1], '\n') + 1
		if len(bytes.TrimSpace(text[above:start])) == 0 {
			break
		}
		start = above
	}
	for end = at; ; {
		i := bytes.IndexByte(text[end:to], '\n')
		if i < 0 {
			return start, to
		}
		end += i + 1
		if next := bytes.TrimLeft(text[end:to], " \t\r"); len(next) == 0 || next[0] == '\n' || opensBlock(next) {
			return start, end
		}
	}
}

func opensBlock(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	if bytes.HasPrefix(line, []byte("- ")) || bytes.HasPrefix(line, []byte("|")) || bytes.HasPrefix(line, []byte("#")) {
		return true
	}
	key := len(line) - len(bytes.TrimLeftFunc(line, func(r rune) bool { return r < 0x80 && isNameByte(byte(r)) }))
	return key > 0 && key+1 < len(line) && line[key] == ':' && line[key+1] <= ' '
}

// siteInProse reads a hit in text[from:to], a doc or a comment.
func (s *source) siteInProse(from, to, start int) site {
	lineStart, lineEnd := claim.LineAround(s.Text, start)
	lineStart, lineEnd = max(from, lineStart), min(to, lineEnd)
	before, after := s.Text[lineStart:start], s.Text[start:max(start, lineEnd)]
	open, closer := bytes.LastIndexByte(before, '`'), bytes.IndexByte(after, '`')
	inSpan := open >= 0 && closer >= 0 && (bytes.Count(before, []byte("`"))%2 == 1 || bytes.HasSuffix(before[:open], []byte("`")) && bytes.Count(before, []byte("``"))%2 == 1)
	if inSpan {
		if use, ok := s.guess(lineStart+open+1, start+closer).UseAt(start); ok && use.Plausible {
			return site{setting: inSQL, use: use}
		}
	}
	return site{setting: inProse, marked: inSpan || bytes.HasSuffix(before, []byte("<code>")) || bytes.HasSuffix(before, []byte("{@code "))}
}

// isInterpolated spots a name inside ${...} or {...} in a string.
func isInterpolated(text []byte, stringStart, start int) bool {
	before := text[max(stringStart, start-80):start]
	return bytes.LastIndexByte(before, '{') > bytes.LastIndexAny(before, "}\"'\n")
}

// hasWord reports whether the file has a word anywhere, in any case.
func (s *source) hasWord(word string) bool {
	found, known := s.mentions[word]
	if !known {
		if s.lower == nil {
			s.lower = bytes.ToLower(s.Text)
		}
		found = bytes.Contains(s.lower, []byte(word)) || bytes.Contains(s.lower, []byte(strings.ReplaceAll(word, "_", "")))
		s.mentions[word] = found
	}
	return found
}
