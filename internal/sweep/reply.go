package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/english"
)

// maxBlocks is far more than 600 words can hold.
const maxBlocks = 500

// levelWords are the levels, and what models write in their place.
var levelWords = map[string]string{
	"error": "error", "high": "error", "critical": "error", "must": "error",
	"warning": "warning", "warn": "warning", "medium": "warning", "should": "warning",
	"note": "note", "low": "note", "info": "note", "fyi": "note", "track": "note",
}

func firstWord(value string) string {
	return append(english.Words(strings.ReplaceAll(value, "-", " ")), "")[0]
}

// A statement is a block of a reply that has the required form.
type statement struct {
	*block
	level string // or falsePositive
}

// readReply returns a reply's findings and dismissals, or why the reply is rejected.
func readReply(reply string, files *cite.Reader) ([]statement, error) {
	var statements []statement
	scan := scanBlocks(reply)
	blocks := slices.DeleteFunc(scan.blocks, func(b *block) bool {
		return b.kind == "debate" && b.fields["location"] == "" || b.title == "<title>" && strings.Contains(b.fields["location"], placeholder)
	})
	if len(blocks) > maxBlocks {
		return nil, fmt.Errorf("it has %d blocks, and at most %d are read; keep to the 600 words", len(blocks), maxBlocks)
	}
	hasFindings := false
	for _, b := range blocks {
		s := statement{b, falsePositive}
		if b.kind != "dismissed" {
			s.level, hasFindings = levelWords[firstWord(b.fields["level"])], true
			if err := s.check(); err != nil {
				return nil, fmt.Errorf("line %d: the finding %.80q %w", b.line, b.title, err)
			}
		}
		statements = append(statements, s)
	}
	if scan.stray > 0 {
		return nil, fmt.Errorf(`line %d gives a location, rule or level outside any block; start each finding with "### Finding: <title>"`, scan.stray)
	}
	if hasFindings {
		return statements, nil
	}
	return statements, checkAllClear(reply, strings.Join(scan.chatter, "\n"), files)
}

func (s statement) check() error {
	_, hasPlace := cite.Parse(s.fields["location"])
	switch {
	case !hasPlace:
		return errors.New(`has no location; add "- location: path:line"`)
	case s.level == "":
		return errors.New(`has no level; add "- level: " and error, warning or note`)
	case strings.Trim(labelled().ReplaceAllString(s.body, ""), "`~ \t\n") == "":
		return errors.New("has no evidence; quote the line after the labelled lines")
	}
	return nil
}

type allClearSyntax struct{ says, hedges, read, count, word *regexp.Regexp }

var syntaxOfAllClear = sync.OnceValue(func() allClearSyntax {
	return allClearSyntax{
		says:   regexp.MustCompile(`(?i)\b(no|zero|0)( \w+)? (findings?|issues|faults|problems)\b|\bfindings\W+(none|0)\b|\bnothing (to report|found|wrong)|\bfound nothing`),
		hedges: regexp.MustCompile(`(?im)\bno (other|further|more|additional) \w+|\b(findings?|issues|faults|problems)\b[^.\n]*\b(but|except|apart from|other than|so far|yet)\b|(\bnot|n['’]t|cannot|\bunable to|\bfailed to)( be)? (read|open|access|finish|complete)\b|files read\W+(none|0)\s*\.?$`),
		read:   regexp.MustCompile(`(?i)\b(read|reviewed|checked|examined|inspected)\b`),
		count:  regexp.MustCompile(`(?i)files read\W+[1-9]\d*\b`),
		word:   regexp.MustCompile("`[^`\n]+`|[^\\s,;()`*]+"),
	}
})

// checkAllClear accepts a reply with no finding only if it says so, and says what was read.
func checkAllClear(reply, chatter string, files *cite.Reader) error {
	syntax := syntaxOfAllClear()
	switch {
	case strings.Contains(reply, placeholder):
		return errors.New("it repeats the brief, and answers nothing")
	case !syntax.says.MatchString(reply):
		return errors.New(`it has no "### Finding:" block, and does not say "No findings."`)
	case syntax.hedges.MatchString(chatter):
		return fmt.Errorf(`it says "no findings", but also %.80q; finish the review, and give each fault a block`, syntax.hedges.FindString(chatter))
	case syntax.count.MatchString(reply):
		return nil
	case syntax.read.MatchString(reply):
		for _, word := range syntax.word.FindAllString(reply, -1) {
			name, _, _ := strings.Cut(strings.TrimRight(strings.Trim(word, "`\"'"), "."), ":")
			if _, err := files.Lines(files.Path(name)); err == nil {
				return nil
			}
		}
	}
	return errors.New(`it says "no findings", but names no file that it read; end with "Files read:" and their paths`)
}

// claim re-reads the place of a statement.
func (s statement) claim(tool string, files *cite.Reader) (path string, c Claim) {
	c = Claim{Tool: tool, Level: s.level, RuleID: cmp.Or(s.fields["ruleid"], "other"), Title: s.title, Evidence: s.body, Fix: fixKinds[firstWord(s.fields["fix"])]}
	at, _, err := files.At(s.fields["location"])
	quote := cmp.Or(part(s.body, "quote"), s.body)
	if found, ok := files.Quoted(at, quote); ok {
		_, line, _ := files.At(found.String())
		c.Line, c.Quote = found.Line, strings.TrimSpace(line)
		return at.Path, c
	}
	c.Line, c.Doubt = at.Line, "the quote is nowhere in the file"
	if elsewhere, ok := files.Find(at.Path, quote); ok {
		c.Doubt = fmt.Sprintf("the quote is on line %d, not line %d", elsewhere.Line, at.Line)
	} else if err != nil {
		c.Doubt = err.Error()
	}
	return at.Path, c
}

// fixKinds reads the first word of "- fix:".
var fixKinds = map[string]string{
	"public":    "its fix touches a public API or a protected file",
	"judgement": "its fix needs an author's judgement",
	"judgment":  "its fix needs an author's judgement",
	"many":      "its fix spans more than five files",
}
