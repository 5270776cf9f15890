package refs

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// anchors are the places in a doc that a link can name.
type anchors struct {
	// slugs maps a slug, less all but its letters and digits, to how GitHub writes
	// it. Renderers differ in just those other characters.
	slugs map[string]string
	// open is set if the doc takes in text from elsewhere, with unknown headings.
	open bool
}

type anchorCache struct {
	tree *tree.Tree
	docs sync.Map // path → func() *anchors
}

const maxLinkedFile = 64 << 20

func readText(t *tree.Tree, name string) ([]byte, bool) {
	raw, err := t.ReadInto(name, nil, maxLinkedFile)
	if err != nil || len(raw) > maxLinkedFile {
		return nil, false
	}
	content, _, err := text.Decode(raw, nil)
	return content, err == nil
}

func (c *anchorCache) of(name string) *anchors {
	load, _ := c.docs.LoadOrStore(name, sync.OnceValue(func() *anchors {
		content, ok := readText(c.tree, name)
		if !ok {
			return &anchors{open: true}
		}
		return anchorsOf(name, content)
	}))
	return load.(func() *anchors)()
}

var (
	explicitAnchor = lazy.Regexp(`^(?:(?:id|name) ?= ?["']?|\{:? ?#|\{/\* ?#)([^"'\s>}]+)`)
	titleMarkup    = lazy.Regexp(`\]\([^)]*\)|\]\[[^\]]*\]|<[^>]*>|\{[^}]*\}`)
	titleImages    = lazy.Regexp(`!\[[^\]]*\]|:\w+:`)
	inclusion      = lazy.Regexp(`^(import .* from |::: ?\w+\.|--8<--|\{[{%][<%#-]? ?include|<!-- ?@include|` + "```\\{(include|eval-rst))")
)

func squash(slug string) string { return strings.Join(english.Words(slug), "") }

func anchorsOf(name string, content []byte) *anchors {
	a := &anchors{slugs: map[string]string{}}
	for _, heading := range markup.Parse(name, content).Headings {
		title := html.UnescapeString(string(heading.Title))
		if !strings.ContainsAny(title, "[<{:") {
			a.slugs[squash(title)] = strings.Join(english.Words(title), "-")
			continue
		}
		plain := titleMarkup().ReplaceAllString(title, "")
		// Tags count where they stand in code, and images and emoji may not count at all.
		for _, variant := range []string{titleMarkup().ReplaceAllString(titleImages().ReplaceAllString(title, ""), ""), title, plain} {
			a.slugs[squash(variant)] = strings.Join(english.Words(plain), "-")
		}
	}
	for _, opener := range []string{"id=", "name=", "id =", "name =", "{#", "{ #", "{: #", "{/* #"} {
		for rest := content; ; rest = rest[1:] {
			i := bytes.Index(rest, []byte(opener))
			if i < 0 {
				break
			}
			rest = rest[i:]
			if match := explicitAnchor().FindSubmatch(rest[:min(len(rest), 256)]); match != nil {
				a.slugs[squash(string(match[1]))] = string(match[1])
			}
		}
	}
	for line := range bytes.Lines(content) {
		// Where renderers may differ on what is in a fence, the link gets the benefit of the doubt.
		if bytes.HasPrefix(line, []byte("##")) && a.slugs[squash(string(line))] == "" {
			a.slugs[squash(string(line))] = strings.Join(english.Words(string(line)), "-")
		}
		a.open = a.open || len(line) > 4 && strings.IndexByte("i:-{<`", line[0]) >= 0 && inclusion().Match(line)
	}
	return a
}

var (
	lineFragment = lazy.Regexp(`^L(\d+)(C\d+)?(-L?\d+(C\d+)?)?$`)
	repeatSuffix = lazy.Regexp(`[-_]\d+$`)
)

func (a *anchors) has(fragment string) bool {
	fragment = strings.TrimPrefix(fragment, "user-content-")
	for _, variant := range []string{fragment, repeatSuffix().ReplaceAllString(fragment, "")} {
		if _, found := a.slugs[squash(variant)]; found {
			return true
		}
	}
	return a.open || slices.Contains([]string{"", "top", "readme"}, squash(fragment))
}

// checkFragment judges the #part of a link to a file, and reports whether it proposed anything.
func (p *page) checkFragment(l link) bool {
	fragment, err := url.PathUnescape(l.fragment)
	if err != nil || !markdown[strings.ToLower(path.Ext(l.resolved))] || strings.ContainsAny(fragment, "{}<>$/=:!") {
		return false
	}
	known := p.anchors.of(l.resolved)
	if known.has(fragment) {
		return false
	}
	c := &check.Candidate{Finding: finding.Finding{
		Rule: deadPath.ID, Level: finding.Error, Claimed: "#" + fragment, Subject: l.resolved,
		Message: fmt.Sprintf("links to #%s, but %s has no such heading", fragment, l.resolved),
	}}
	// A site's plugins add anchors, and a fragment of a page is joined to others.
	if p.isRecord || len(known.slugs) == 0 || p.index().inSite(l.resolved, p.hasFrontMatter) {
		c.Level = finding.Warning
	}
	c.Evidence = p.nearest("#", fragment, maps.Values(known.slugs))
	var h claim.Heuristic
	if p.isExample {
		h = exampleFile
	} else if isPlaceholder(fragment) && len(fragment) < 12 {
		h = exampleWording
	}
	p.add(l.Start, l.End, c, h)
	return true
}
