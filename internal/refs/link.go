package refs

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/tree"
)

// A link is a target, taken apart.
type link struct {
	markup.Inline
	// The path is written at Text[pathStart:pathEnd].
	pathStart, pathEnd int
	written            string // the path, unescaped
	fragment           string
	fromRoot           bool
	resolved           string // from the root
}

// cursorScheme makes a link in a Cursor rule start from the root.
const cursorScheme = "mdc:"

func (p *page) parseLink(in markup.Inline) (link, bool) {
	l := link{Inline: in, pathStart: in.Start}
	target, isCursor := strings.CutPrefix(string(p.Text[in.Start:in.End]), cursorScheme)
	if isCursor {
		l.pathStart += len(cursorScheme)
	}
	target, l.fragment, _ = strings.Cut(target, "#")
	target, _, _ = strings.Cut(target, "?")
	l.pathEnd = l.pathStart + len(target)
	// A scheme, a host, or a variable of some template.
	if strings.ContainsAny(target, `:{}<>$*|"'^`+"`") || strings.HasPrefix(target, "//") || strings.HasPrefix(target, "~") || strings.HasPrefix(target, "@") {
		return l, false
	}
	var err error
	if l.written, err = url.PathUnescape(strings.ReplaceAll(html.UnescapeString(target), `\`, "")); err != nil {
		return l, false
	}
	l.fromRoot = isCursor || strings.HasPrefix(l.written, "/")
	switch {
	case l.written == "":
		l.resolved = p.Path
	case l.fromRoot:
		l.resolved = path.Clean("./" + l.written)
	default:
		l.resolved = path.Join(p.dir, l.written)
	}
	return l, true
}

func (p *page) checkLink(in markup.Inline) {
	if p.fineLinks[string(p.Text[in.Start:in.End])] {
		return
	}
	l, ok := p.parseLink(in)
	if ok && l.resolved != "." {
		switch kind := p.tree.Kind(l.resolved); {
		case (kind == tree.Missing || l.fragment != "") && p.inIndentedCode(l) && (kind != tree.Missing || !p.index().inSite(p.Path, p.hasFrontMatter)):
			return
		case kind == tree.File && lineFragment().MatchString(l.fragment):
			p.checkLine(l.Start, l.End, l.resolved, lineFragment().FindStringSubmatch(l.fragment)[1])
			return
		case kind == tree.Missing && p.checkMissing(l), kind == tree.File && l.fragment != "" && p.checkFragment(l):
			return
		case kind != tree.Missing:
			p.Explain(in.Start, "the link leads to", l.resolved)
		}
	}
	p.fineLinks[string(p.Text[in.Start:in.End])] = !p.Explaining()
}

func (p *page) inIndentedCode(l link) bool {
	lineStart, _ := claim.LineAround(p.Text, l.Start)
	return markup.InIndentedCode(p.Text, lineStart)
}

var (
	// forgePages are what "../../issues" reaches on GitHub and its kin.
	forgePages = english.Set(`issues pull pulls wiki releases blob tree raw actions commit commits compare discussions
		labels milestones security graphs tags projects fork network settings stargazers -`)
	// standIns are a whole target that stands for some other; fillers are a word of one.
	standIns = english.Set("url uri link href path file filename target todo tbd none here relative source")
	fillers  = english.Set("foo bar baz xxx xxxx nnn nnnn yyyy your my some url link placeholder")
)

func isPlaceholder(written string) bool {
	name, words := strings.TrimPrefix(written, "./"), english.Words(written)
	isVariable := strings.Contains(name, "_") && !strings.ContainsAny(name, "./") && name == strings.ToUpper(name)
	return len(words) == 0 || len(name) == 1 || standIns[strings.ToLower(name)] || strings.Trim(name, "0123456789") == "" || isVariable ||
		strings.ContainsAny(name, "[]%,=") || strings.Contains(name, "...") || english.AnyIn(words, fillers) ||
		strings.Contains(strings.Join(words, " "), "path to")
}

// checkMissing judges a link to a path that is not there, and reports whether it proposed anything.
func (p *page) checkMissing(l link) bool {
	first, _, _ := strings.Cut(l.resolved, "/")
	inSite := p.index().inSite(p.Path, p.hasFrontMatter)
	switch {
	case forgePages[first] && p.tree.Kind(first) == tree.Missing && (l.fromRoot || strings.HasPrefix(l.written, "../")):
		return false
	case p.tree.Ignored(l.resolved, false) || p.tree.Ignored(l.resolved, true):
		p.Explain(l.Start, l.resolved, "is ignored by git, so it is taken for generated")
		return false
	case p.resolvesElsewhere(l, inSite):
		p.Explain(l.Start, l.written, "resolves as a site route, or from the root")
		return false
	}
	c := &check.Candidate{Finding: finding.Finding{
		Rule: deadPath.ID, Level: finding.Error, Claimed: l.written, Subject: l.resolved,
		Message: fmt.Sprintf("links to %s, which does not exist", l.resolved),
	}}
	isPage := markdown[strings.ToLower(path.Ext(l.resolved))]
	switch isRoute := strings.HasPrefix(l.written, "/") || inSite && !isPage || path.Ext(l.resolved) == ".html"; {
	case isRoute:
		c.Level, c.Message = finding.Warning, fmt.Sprintf("links to %s, which is no file and no page's route", l.written)
		// An application's routes, and pages that a build makes, cannot be seen from here.
		if inSite && !isPage && !p.isPageRoute(l) || !inSite && path.Ext(l.resolved) == "" {
			c.Level = finding.Note
		}
	case p.isRecord && english.AnyIn(english.Words(p.Path), planWords):
		c.Level = finding.Warning // a plan may link to what it is going to add
	}
	var h claim.Heuristic
	if _, known := p.index().inOtherCase(l.resolved); p.isExample {
		h = exampleFile
	} else if !known && (isPlaceholder(l.written) || p.isQuotedSyntax(l)) {
		h = exampleWording
	}
	p.suggest(c, l)
	p.add(l.pathStart, l.pathEnd, c, h)
	return true
}

// isPageRoute reports whether a route leads into a directory of pages.
func (p *page) isPageRoute(l link) bool {
	// A bare word is a label to Sphinx and an item to rustdoc; Mod.Name.html and
	// mod/index.html are pages made from code.
	if stem := strings.TrimSuffix(l.written, ".html"); !strings.Contains(l.written, "/") && (stem == l.written || stem != strings.ToLower(stem)) || path.Base(stem) == "index" {
		return false
	}
	if p.index().hasLabels && english.IsAlnum(l.written[0]) && path.Ext(l.written) == "" {
		return false
	}
	parent := path.Base(path.Dir(path.Clean("/" + l.written)))
	return slices.Contains([]string{"", ".html"}, path.Ext(l.resolved)) && (!l.fromRoot || parent == "/" || p.index().routes[routeOf(parent)])
}

// isQuotedSyntax spots a link that shows how to write one, into a directory
// that the repository does not have.
func (p *page) isQuotedSyntax(l link) bool {
	from, _ := claim.SentenceAround(p.Text, l.Start, l.End)
	words := english.Words(sayExample.Replace(string(p.Text[from:l.Start])))
	return len(p.index().endingIn(path.Base(l.resolved), true)) == 0 &&
		(slices.Contains(words, "eg") || len(words) > 0 && words[0] == "example" || english.AnyIn(words, syntaxWords) && p.tree.Kind(path.Dir(l.resolved)) == tree.Missing)
}

var (
	syntaxWords = english.Set("example format syntax like")
	planWords   = english.Set("plan plans proposal proposals rfc rfcs brainstorms")
)

// resolvesElsewhere tries the other ways in which a link may be read.
func (p *page) resolvesElsewhere(l link, inSite bool) bool {
	exists := func(name string) bool { return p.tree.Kind(name) != tree.Missing }
	fromRoot := path.Clean("./" + l.written)
	// Agents and pull requests read from the root, as does the reader of a symlink there.
	if (isForAgents(p.Path) || strings.HasPrefix(p.Path, ".github/") || p.tree.Kind(path.Base(p.Path)) == tree.Symlink) &&
		!strings.HasPrefix(fromRoot, "..") && exists(fromRoot) {
		return true
	}
	extension, tail := path.Ext(l.resolved), strings.TrimLeft(path.Clean("/"+l.written), "/")
	if extension == "" || extension == ".html" || inSite {
		stem := strings.TrimSuffix(l.resolved, ".html")
		if slices.ContainsFunc(pageExtensions[:6], func(e string) bool { return exists(stem+e) || inSite && p.tree.Ignored(stem+e, false) }) {
			return true
		}
	}
	if !inSite && !strings.HasPrefix(l.written, "/") && extension != ".html" {
		return false
	}
	// A site moves pages and assets about, so any file of that route will do.
	if markdown[extension] && !p.index().isFlat {
		return tail != path.Base(tail) && len(p.index().endingIn(tail, false)) > 0 && (l.fromRoot || !strings.HasPrefix(l.written, ".")) ||
			path.Base(tail) == "index.md" && exists(path.Join(path.Dir(l.resolved), "README.md"))
	}
	return tail == "" || len(p.index().endingIn(path.Base(tail), false)) > 0 || p.index().routes[routeOf(path.Base(tail))] ||
		inSite && p.declaredRoutes()[routeOf(path.Base(tail))]
}

// suggest says where the target went, and offers the fix if that is certain.
func (p *page) suggest(c *check.Candidate, l link) {
	mayFix := !p.isRecord && !p.isExample && p.PastHeuristic(l.Start, l.End) == ""
	dir, raw, digest := p.dir, string(p.Text[l.pathStart:l.pathEnd]), p.Digest()
	lead := func(target, evidence string, certain bool) {
		c.Actual, c.Evidence, c.Fix = target, []string{evidence}, nil
		if certain && mayFix {
			c.Fix = &finding.Fix{Start: l.pathStart, End: l.pathEnd, Text: respell(raw, l.fromRoot, dir, target), Digest: digest}
		}
	}
	if target, ok := p.index().inOtherCase(l.resolved); ok {
		lead(target, "it differs only in case from "+target, c.Level == finding.Error)
		return
	}
	if target, ok := only(p.index().endingIn(path.Base(l.resolved), false)); ok && target != p.Path && path.Ext(target) != "" && !isCommonName(target) {
		lead(target, "the one file of that name is "+target, c.Level == finding.Error)
	}
	t := p.tree
	c.Prove = func(c *check.Candidate, timeline *history.Timeline) error {
		fate, ok, err := timeline.FateOf(l.resolved, t)
		switch {
		case !ok:
		case fate.MovedTo != "" && t.Kind(fate.MovedTo) != tree.Missing:
			c.Level = max(c.Level, finding.Warning)
			lead(fate.MovedTo, fateOf(timeline, fate), true)
		case fate.MovedTo == "" && c.Actual != "":
			// Git saw it deleted, so its namesake is another file.
			c.Fix, c.Evidence = nil, append([]string{fateOf(timeline, fate)}, c.Evidence...)
		default:
			c.Evidence = []string{fateOf(timeline, fate)}
		}
		return err
	}
}

var commonNames = english.Set("readme index license licence changelog contributing skill claude agents main mod package")

func isCommonName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return commonNames[stem]
}

func fateOf(timeline *history.Timeline, fate history.Fate) string {
	when := "in a change that is not committed"
	if fate.Commit <= timeline.Tip() {
		when = "in " + timeline.Abbreviate(fate.Commit)
	}
	if fate.MovedTo != "" {
		return "moved to " + fate.MovedTo + " " + when
	}
	return "deleted " + when
}

var escapeLink = strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", `"`, "%22",
	"<", "%3C", ">", "%3E", "\n", "%0A", "\r", "%0D", "`", "%60", "&", "%26", `\`, "%5C", ":", "%3A", "|", "%7C")

// respell writes a new target in the manner of the old one.
func respell(old string, fromRoot bool, dir, target string) string {
	switch {
	case strings.HasPrefix(old, "/"):
		target = "/" + target
	case !fromRoot:
		if target = relativeTo(dir, target); strings.HasPrefix(old, "./") && !strings.HasPrefix(target, "../") {
			target = "./" + target
		}
	}
	if strings.HasSuffix(old, "/") {
		target += "/"
	}
	return escapeLink.Replace(target)
}
