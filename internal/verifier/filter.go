package verifier

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A lineFilter stands in for a program that reads piped text.
type lineFilter func(lines []string) []string

var filters = map[string]struct {
	flags, number string
	build         func(arguments) (lineFilter, error)
}{
	"head": {"n/lines=", "lines", head},
	"tail": {"n/lines=", "lines", tail},
	"sort": {"u/unique r/reverse", "", sortLines},
	"uniq": {"c/count d/repeated", "", uniq},
	"wc":   {"l/lines", "", countLines},
}

func (s *sandbox) planFilter(args []string) (stage, error) {
	name := args[0]
	if name == "grep" || name == "egrep" || name == "fgrep" {
		return s.planPipedGrep(args)
	}
	filter, ok := filters[name]
	if !ok {
		return nil, refuse("%q is not allowed after a pipe; head, tail, sort, uniq, wc -l and grep are", name)
	}
	parsed, err := flagSet{program: name, flags: declare(filter.flags), number: filter.number}.parse(args[1:])
	if err != nil {
		return nil, err
	}
	if len(parsed.operands) > 0 {
		return nil, refuseOperand(name, parsed.operands[0])
	}
	apply, err := filter.build(parsed)
	if err != nil {
		return nil, err
	}
	return func(_ context.Context, piped Result) (Result, error) {
		piped.Output = joinLines(apply(splitLines(piped.Output)))
		return piped, nil
	}, nil
}

func refuseOperand(program, operand string) error {
	return refuse("%s %q is not allowed; after a pipe it reads only the piped text", program, operand)
}

// planPipedGrep uses the real grep, since Go has another dialect of regex.
func (s *sandbox) planPipedGrep(args []string) (stage, error) {
	program, args, err := searcherFor(args)
	if err != nil {
		return nil, err
	}
	program.flags, program.fixed = declare(grepTextFlags), nil
	argv, paths, err := program.rebuild(args)
	if err != nil {
		return nil, err
	}
	if len(paths) > 0 {
		return nil, refuseOperand(program.program, paths[0])
	}
	file, err := s.lookPath(program.program)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, piped Result) (Result, error) {
		result, err := s.execute(ctx, file, argv, strings.NewReader(piped.Output))
		result.ExitCode = max(result.ExitCode, piped.ExitCode)
		return result, err
	}, nil
}

func lineCount(args arguments) (int, error) {
	if len(args.options) == 0 {
		return 10, nil
	}
	value := args.options[len(args.options)-1].value
	count, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return 0, refuse("%q is not allowed as a number of lines; use digits only", value)
	}
	return int(count), nil
}

func head(args arguments) (lineFilter, error) {
	count, err := lineCount(args)
	return func(lines []string) []string { return lines[:min(count, len(lines))] }, err
}

func tail(args arguments) (lineFilter, error) {
	count, err := lineCount(args)
	return func(lines []string) []string { return lines[max(0, len(lines)-count):] }, err
}

func sortLines(args arguments) (lineFilter, error) {
	return func(lines []string) []string {
		slices.Sort(lines)
		if args.has("unique") {
			lines = slices.Compact(lines)
		}
		if args.has("reverse") {
			slices.Reverse(lines)
		}
		return lines
	}, nil
}

func uniq(args arguments) (lineFilter, error) {
	return func(lines []string) []string {
		var kept []string
		count := 0
		for i, line := range lines {
			if count++; i+1 < len(lines) && lines[i+1] == line {
				continue
			}
			if args.has("count") {
				line = fmt.Sprintf("%7d %s", count, line)
			}
			if count > 1 || !args.has("repeated") {
				kept = append(kept, line)
			}
			count = 0
		}
		return kept
	}, nil
}

func countLines(args arguments) (lineFilter, error) {
	if !args.has("lines") {
		return nil, refuse(`"wc" is allowed only as wc -l`)
	}
	return func(lines []string) []string { return []string{strconv.Itoa(len(lines))} }, nil
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
