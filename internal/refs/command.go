package refs

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

// A command runs one target, which is written at Text[start:end].
type command struct {
	runner          runner
	program, target string
	start, end      int
}

var (
	guideNames = english.Set("readme contributing development developing developers hacking building testing")
	agentNames = english.Set("claude agents gemini copilot-instructions")
)

func stemOf(name string) string {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return stem
}

func isForAgents(name string) bool {
	return agentNames[stemOf(name)] || strings.HasSuffix(name, "rules") || strings.HasPrefix(name, ".") && !strings.HasPrefix(name, ".github/") && strings.Contains(name, "/") ||
		strings.HasPrefix(name, ".github/instructions/")
}

// isGuide reports whether a doc tells people or agents how to work in its directory.
func isGuide(name string) bool {
	return guideNames[stemOf(name)] || agentNames[stemOf(name)] || strings.HasSuffix(name, "rules") || strings.HasPrefix(name, ".cursor/rules/")
}

var (
	shellLanguages = english.Set("sh bash shell zsh console terminal shellsession powershell fish cmd")
	separators     = lazy.Regexp(`&&|\|\||[;|]`)
	targetShape    = lazy.Regexp(`^[A-Za-z][\w:./-]*$`)
	// notTargets follow "make" or "just" in English, or stand for a name.
	notTargets = english.Set("sure a an the it this that your some use changes sense them one target script command name task recipe foo xxx x")
)

// A session is the commands under one heading, which may move to another project.
type session struct{ elsewhere bool }

func (p *page) checkFences() {
	s, section := &session{}, 0
	for _, fence := range p.Outline().Fences {
		if fence.Language != "" && !shellLanguages[fence.Language] {
			continue
		}
		for heading := range p.Above(fence.Start) {
			if heading.Start != section {
				s, section = &session{}, heading.Start
			}
			break
		}
		at := fence.Start
		for line := range bytes.Lines(p.Text[fence.Start:fence.End]) {
			p.checkCommands(at, at+len(line), s)
			at += len(line)
		}
	}
}

var commandWords = english.WordList("make just npm npx pnpm yarn bun cd")

// checkCommands reads Text[start:end] as a line of shell, and reports whether it runs a target.
func (p *page) checkCommands(start, end int, s *session) bool {
	line := p.Text[start:end]
	if len(line) > maxCommand || !slices.ContainsFunc(bytes.Fields(line), commandWords.Has) {
		return false
	}
	if s == nil {
		s = &session{}
	}
	if i := bytes.IndexByte(line, '#'); i >= 0 {
		line = line[:i]
	}
	found, from := false, 0
	for _, separator := range append(separators().FindAllIndex(line, -1), []int{len(line), len(line)}) {
		part := string(line[from:separator[0]])
		words := strings.Fields(strings.TrimLeft(part, " \t$>%❯"))
		for len(words) > 0 && (words[0] == "sudo" || strings.Contains(words[0], "=")) {
			words = words[1:]
		}
		if len(words) == 2 && words[0] == "cd" {
			s.elsewhere = s.elsewhere || !p.isOurDirectory(words[1])
		} else if scaffolds(words) {
			s.elsewhere = true
		} else if c, ok := parseCommand(words); ok && !s.elsewhere {
			c.start = start + from + targetOffset(part, c)
			c.end, found = c.start+len(c.target), true
			p.judgeCommand(c)
		}
		from = separator[1]
	}
	return found
}

// scaffolds spots "npm create vite", after which commands run in the new project.
func scaffolds(words []string) bool {
	return len(words) > 1 && slices.Contains([]string{"npm", "npx", "pnpm", "yarn", "bun"}, words[0]) &&
		(words[1] == "init" || strings.HasPrefix(words[1], "create"))
}

const maxCommand = 400

// targetOffset finds the target, as a whole word, after its program.
func targetOffset(part string, c command) int {
	at := strings.Index(part, c.program) + len(c.program)
	for _, word := range strings.SplitAfter(part[at:], " ") {
		if strings.TrimSpace(word) == c.target {
			return at + strings.Index(word, c.target)
		}
		at += len(word)
	}
	return strings.LastIndex(part, c.target)
}

// isOurDirectory tells "cd web", and "cd project" after cloning it, from "cd my-app".
func (p *page) isOurDirectory(name string) bool {
	tail := strings.TrimLeft(path.Clean("/"+name), "/")
	first, _, _ := strings.Cut(tail, "/")
	return tail == "" || p.names[strings.ToLower(first)] && p.clones(first) || len(p.index().endingIn(tail, false)) > 0
}

func (p *page) clones(project string) bool {
	if p.cloned == nil {
		p.cloned = map[string]bool{}
	}
	if _, known := p.cloned[project]; !known {
		has := func(text string) bool { return bytes.Contains(p.Text, []byte(text)) }
		p.cloned[project] = has("/"+project+".git") || has("git clone") && has("/"+project)
	}
	return p.cloned[project]
}

func isQuiet(arg string) bool { return arg == "-s" || arg == "--silent" }

func parseCommand(words []string) (command, bool) {
	if len(words) < 2 {
		return command{}, false
	}
	c, args := command{program: words[0]}, words[1:]
	switch c.program {
	case "make":
		args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
			return strings.Contains(arg, "=") || strings.HasPrefix(arg, "-j") || isQuiet(arg) || strings.Trim(arg, "0123456789") == ""
		})
		if slices.ContainsFunc(args, func(arg string) bool { return arg == "-f" || arg == "-C" }) {
			return c, false
		}
	case "just":
		c.runner = justRunner
	case "npm", "pnpm", "yarn", "bun":
		c.runner = scriptRunner
		// Without "run", only a name with a colon cannot be a command of the program itself.
		if args[0] == "run" || args[0] == "run-script" {
			args = slices.DeleteFunc(slices.Clone(args[1:]), isQuiet)
		} else if c.program == "npm" || !strings.Contains(args[0], ":") {
			return c, false
		}
	default:
		return c, false
	}
	if len(args) == 0 || slices.Contains(args, "--if-present") {
		return c, false
	}
	c.target = args[0]
	isFile := c.runner != makeRunner && strings.ContainsAny(c.target, "./") || strings.Contains(c.target, "::")
	return c, targetShape().MatchString(c.target) && !notTargets[strings.ToLower(c.target)] && !isFile && !strings.HasSuffix(c.target, ":")
}

func (p *page) judgeCommand(c command) {
	all := p.targets()
	// A doc seldom says which directory it stands in, so any file that has the target will do.
	for _, file := range all[c.runner] {
		if file.defines(c) {
			p.Explain(c.start, file.path, "defines", c.target)
			return
		}
	}
	home := all.nearest(c.runner, p.dir)
	// A doc that shows the definition speaks of the reader's project.
	if home == nil && !isForAgents(p.Path) || p.shows(c.target) ||
		c.runner == makeRunner && p.tree.Kind(path.Join(p.dir, c.target)) != tree.Missing {
		return
	}
	candidate := &check.Candidate{Finding: finding.Finding{Rule: deadCommand.ID, Level: finding.Note, Claimed: c.target, Subject: c.program}}
	if home == nil {
		candidate.Message = fmt.Sprintf("runs %s %s, but the repository has nothing for %[1]s to read", c.program, c.target)
		if len(all[c.runner]) == 0 && agentNames[stemOf(p.Path)] && p.dir == "." {
			candidate.Level = finding.Warning
		}
	} else {
		candidate.Message = fmt.Sprintf("runs %s, which %s does not define", c.target, home.path)
		candidate.Evidence = p.nearest("", c.target, maps.Keys(home.names))
		if isGuide(p.Path) && !home.isOpen && p.speaksFor(home) {
			candidate.Level = finding.Error
		}
	}
	p.add(c.start, c.end, candidate, p.commandHeuristic(c))
}

var definition = lazy.Regexp(`"([\w:./-]+)":|\n([\w:./-]+):`)

// shows reports whether the doc has a name as a key of JSON, or as a rule of make.
func (p *page) shows(name string) bool {
	if p.shown == nil {
		p.shown = map[string]bool{}
		for _, match := range definition().FindAllSubmatch(p.Text, -1) {
			p.shown[string(match[1])+strings.TrimRight(string(match[2]), ":")] = true
		}
	}
	return p.shown[name]
}

var shippedDirectories = english.Set("skills plugins agents commands assets prompts")

// speaksFor is false for a guide that the project ships for others to use.
func (p *page) speaksFor(home *targetFile) bool {
	between := strings.TrimPrefix(p.dir, path.Dir(home.path))
	return !isSample(between+"/x") && !english.AnyIn(english.Words(between), shippedDirectories)
}

// commandHeuristic reads a fenced command by the sentence that leads to its fence.
func (p *page) commandHeuristic(c command) claim.Heuristic {
	fence := p.Outline().FenceAt(c.start)
	if fence == nil {
		return p.heuristic(c.start, c.end)
	}
	lead := len(bytes.TrimRight(p.Text[:fence.Start], " \t\r\n"))
	if h := p.heuristic(lead, lead); h != exampleWording || yourProject().Match(p.Text[max(0, lead-maxCommand):lead]) {
		return h
	}
	return ""
}

var yourProject = lazy.Regexp(`(?i)your (own )?(project|app|repo|package|site)`)
