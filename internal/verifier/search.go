package verifier

import (
	"context"
	"os"
	"slices"
	"strings"
)

// A searcher is a program that reads files and prints matches. No flag of its
// set writes, starts a program or follows symlinks.
type searcher struct {
	flagSet
	fixed        []string // goes before the verifier's own flags
	patternFirst bool     // the first operand is the pattern, unless a flag gives one
}

const (
	contextFlags = "A/after-context= B/before-context= C/context= "
	lineFlags    = contextFlags + `e/regexp= F/fixed-strings i/ignore-case v/invert-match w/word-regexp
		x/line-regexp c/count l/files-with-matches m/max-count= o/only-matching q/quiet n/line-number
		H/with-filename b/byte-offset a/text `
	grepTextFlags = lineFlags + "E/extended-regexp G/basic-regexp P/perl-regexp h/no-filename color[=] colour[=] "
)

var (
	grep = searcher{
		flagSet: flagSet{program: "grep", number: "context", flags: declare(grepTextFlags + `f/file=PATH
			r/recursive L/files-without-match s/no-messages z/null-data I/binary-files
			include= exclude= exclude-dir=`)},
		fixed:        []string{"--devices=skip"},
		patternFirst: true,
	}
	ripgrep = searcher{
		flagSet: flagSet{program: "rg", shortEquals: true, flags: declare(lineFlags + `f/file=PATH
			s/case-sensitive S/smart-case U/multiline multiline-dotall P/pcre2 g/glob= iglob= t/type=
			T/type-not= type-add= N/no-line-number I/no-filename heading no-heading column vimgrep json
			color= ./hidden no-ignore no-ignore-vcs u/unrestricted d/max-depth= M/max-columns=
			max-filesize= files files-without-match count-matches r/replace= trim crlf E/encoding=
			sort= no-messages no-config`)},
		fixed:        []string{"--no-config", "--no-ignore-global", "--sort=path"},
		patternFirst: true,
	}
	astGrep = searcher{
		flagSet: flagSet{program: "ast-grep", shortEquals: true, flags: declare(`p/pattern= l/lang= selector=
			strictness= globs= no-ignore= json[=] files-with-matches color= heading= A/after= B/before=
			C/context=`)},
		// Without a config of ours it loads sgconfig.yml, and the libraries named there.
		fixed: []string{"run", "--config=" + os.DevNull, "--no-ignore=global", "--threads=1"},
	}
	preflightMatch = searcher{
		flagSet: flagSet{program: "preflight", shortEquals: true, flags: declare("l/lang= p/pattern= query= regex= format= exclude= text")},
		fixed:   []string{"match"},
	}
)

// searcherFor returns the searcher that args names, and the arguments left for it.
func searcherFor(args []string) (searcher, []string, error) {
	name, rest := args[0], args[1:]
	switch name {
	case "grep":
		return grep, rest, nil
	case "egrep":
		return grep, append([]string{"-E"}, rest...), nil
	case "fgrep":
		return grep, append([]string{"-F"}, rest...), nil
	case "rg":
		return ripgrep, rest, nil
	case "ast-grep", "sg":
		switch {
		case len(rest) == 0 || strings.HasPrefix(rest[0], "-"):
			return astGrep, rest, nil
		case rest[0] == "run":
			return astGrep, rest[1:], nil
		}
		return searcher{}, nil, refuse("%s %q is not allowed; only %s run is", name, rest[0], name)
	case "preflight":
		if len(rest) > 0 && rest[0] == "match" {
			return preflightMatch, rest[1:], nil
		}
		name = strings.Join(args[:min(2, len(args))], " ")
	}
	return searcher{}, nil, refuse("%q is not allowed here; a verifier starts with one of %s", name, strings.Join(Programs(), ", "))
}

func (s *sandbox) planSearch(args []string) (stage, error) {
	program, args, err := searcherFor(args)
	if err != nil {
		return nil, err
	}
	argv, paths, err := program.rebuild(args)
	if err != nil {
		return nil, err
	}
	if err := s.checkPaths(paths...); err != nil {
		return nil, err
	}
	file, err := s.lookPath(program.program)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ Result) (Result, error) { return s.execute(ctx, file, argv, nil) }, nil
}

// rebuild returns an argument list with only one reading, and every path in it.
func (p searcher) rebuild(args []string) (argv, paths []string, err error) {
	parsed, err := p.parse(args)
	if err != nil {
		return nil, nil, err
	}
	argv = slices.Clone(p.fixed)
	for _, o := range parsed.options {
		arg := o.argument()
		if arg == "--binary-files" { // grep -I has no long name of its own
			arg += "=without-match"
		}
		// ast-grep rejects a flag that it is given twice.
		if !slices.Contains(p.fixed, arg) {
			argv = append(argv, arg)
		}
		if o.kind == pathValue {
			paths = append(paths, o.value)
		}
	}
	operands := parsed.operands
	if p.patternFirst && len(operands) > 0 && !parsed.has("regexp", "file", "files") {
		argv, operands = append(argv, "--regexp="+operands[0]), operands[1:]
	}
	return slices.Concat(argv, []string{"--"}, operands), append(paths, operands...), nil
}
