package verifier

import (
	"context"
	"slices"
	"strings"
)

var (
	findWords          = strings.Fields("( ) ! -not -a -and -o -or -prune -empty -print")
	findWordsWithValue = strings.Fields("-name -iname -path -ipath -wholename -regex -iregex -regextype -type -size -maxdepth -mindepth")
)

// batchBytes keeps one -exec ... + within the command line of Windows.
const batchBytes = 24 << 10

// A findCommand is split so that find itself only lists files.
type findCommand struct {
	starts     []string
	expression []string // with -print0 where -exec stood
	exec       []string // nil without -exec
	batched    bool     // -exec ends in +
}

func parseFind(args []string) (findCommand, error) {
	var f findCommand
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !slices.Contains(findWords, args[0]) {
		f.starts, args = append(f.starts, args[0]), args[1:]
	}
	if len(f.starts) == 0 {
		f.starts = []string{"."}
	}
	prints := false
	for len(args) > 0 {
		arg, used := args[0], 1
		switch {
		case f.exec != nil && arg != ")", arg == "-exec" && prints:
			return f, refuse("find %q is not allowed there; -exec must come last, as the only action", arg)
		case arg == "-exec":
			var err error
			if used, err = f.readExec(args); err != nil {
				return f, err
			}
		case slices.Contains(findWords, arg):
			prints = prints || arg == "-print"
			f.expression = append(f.expression, arg)
		case !slices.Contains(findWordsWithValue, arg):
			return f, refuse("find %q is not allowed; these are: %s -exec", arg, strings.Join(slices.Concat(findWordsWithValue, findWords), " "))
		case len(args) == 1:
			return f, refuse("find %q needs a value", arg)
		default:
			f.expression, used = append(f.expression, args[:2]...), 2
		}
		args = args[used:]
	}
	return f, nil
}

// readExec returns how many of args, which start with -exec, belong to it.
func (f *findCommand) readExec(args []string) (int, error) {
	for i := 2; i < len(args); i++ {
		if f.batched = args[i] == "+" && args[i-1] == "{}"; f.batched || args[i] == ";" {
			f.exec, f.expression = args[1:i], append(f.expression, "-print0")
			return i + 1, nil
		}
	}
	return 0, refuse(`find "-exec" needs a command that ends in {} + or \;`)
}

func (s *sandbox) planFind(args []string) (stage, error) {
	f, err := parseFind(args)
	if err != nil {
		return nil, err
	}
	if err := s.checkPaths(f.starts...); err != nil {
		return nil, err
	}
	if f.exec != nil {
		if _, err := s.planSearch(f.exec); err != nil {
			return nil, err
		}
	}
	file, err := s.lookPath("find")
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ Result) (Result, error) {
		listed, err := s.execute(ctx, file, slices.Concat(f.starts, f.expression), nil)
		if err != nil {
			return Result{}, err
		}
		if f.exec == nil {
			listed.Output = joinLines(slices.Sorted(slices.Values(splitLines(listed.Output))))
			return listed, nil
		}
		return s.execEach(ctx, f, listed)
	}, nil
}

// execEach exits as one search of all the files would: 0 for any match, unless
// something failed.
func (s *sandbox) execEach(ctx context.Context, f findCommand, listed Result) (Result, error) {
	paths := slices.Sorted(strings.FieldsFuncSeq(listed.Output, func(r rune) bool { return r == 0 }))
	var total Result
	matched, failure := false, listed.ExitCode
	for len(paths) > 0 {
		size := f.batchSize(paths)
		// Planning again checks each path that find came upon.
		search, err := s.planSearch(f.execOn(paths[:size]))
		if err != nil {
			return Result{}, err
		}
		result, err := search(ctx, Result{})
		if err != nil {
			return Result{}, err
		}
		if total, err = total.followedBy(result); err != nil {
			return Result{}, err
		}
		matched = matched || result.ExitCode == 0
		if result.ExitCode > 1 {
			failure = result.ExitCode
		}
		paths = paths[size:]
	}
	if total.ExitCode = failure; failure == 0 && !matched {
		total.ExitCode = 1
	}
	return total, nil
}

func (f findCommand) batchSize(paths []string) int {
	if !f.batched {
		return 1
	}
	bytes := 0
	// The last path is never left alone: grep would not print its name.
	for i, path := range paths[:len(paths)-1] {
		if bytes += len(path) + 3; bytes > batchBytes && i > 1 {
			return i
		}
	}
	return len(paths)
}

func (f findCommand) execOn(paths []string) []string {
	var args []string
	for _, arg := range f.exec {
		if arg == "{}" {
			args = append(args, paths...)
		} else {
			args = append(args, arg)
		}
	}
	return args
}
