package verifier

import (
	"slices"
	"strings"
)

type valueKind int

const (
	noValue       valueKind = iota
	optionalValue           // only as --flag=value
	textValue
	pathValue
)

type flag struct {
	short, long string
	kind        valueKind
}

// A flagSet lists the safe flags of one program.
type flagSet struct {
	program     string
	flags       []flag
	number      string // the long flag that -5 stands for, if any
	shortEquals bool   // -e=x means x, not =x
}

// declare reads entries such as "n/line-number" and "column". A final = takes
// text, =PATH a path, and [=] an optional value.
func declare(entries string) []flag {
	var flags []flag
	for entry := range strings.FieldsSeq(entries) {
		var f flag
		var ok bool
		if entry, ok = strings.CutSuffix(entry, "[=]"); ok {
			f.kind = optionalValue
		} else if entry, ok = strings.CutSuffix(entry, "=PATH"); ok {
			f.kind = pathValue
		} else if entry, ok = strings.CutSuffix(entry, "="); ok {
			f.kind = textValue
		}
		if f.short, f.long, ok = strings.Cut(entry, "/"); !ok {
			f.short, f.long = "", entry
		}
		flags = append(flags, f)
	}
	return flags
}

type option struct {
	flag
	value string
}

// argument joins the value to the flag, so that no program can read it as another flag.
func (o option) argument() string {
	if o.kind >= textValue || o.value != "" {
		return "--" + o.long + "=" + o.value
	}
	return "--" + o.long
}

type arguments struct {
	options  []option
	operands []string
}

func (a arguments) has(longs ...string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return slices.Contains(longs, o.long) })
}

func (set flagSet) parse(args []string) (arguments, error) {
	var parsed arguments
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			parsed.operands = append(parsed.operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			parsed.operands = append(parsed.operands, arg)
			continue
		}
		if set.number != "" && strings.Trim(arg[1:], "0123456789") == "" {
			arg = "--" + set.number + "=" + arg[1:]
		}
		read := set.readCluster
		if arg[1] == '-' {
			read = set.readLong
		}
		options, needsValue, err := read(arg)
		if err != nil {
			return arguments{}, err
		}
		if needsValue {
			if i++; i == len(args) {
				return arguments{}, refuse("%s %q needs a value", set.program, arg)
			}
			options[len(options)-1].value = args[i]
		}
		parsed.options = append(parsed.options, options...)
	}
	return parsed, nil
}

func (set flagSet) readLong(arg string) (options []option, needsValue bool, err error) {
	name, value, joined := strings.Cut(arg, "=")
	f, err := set.lookup(name)
	if err != nil {
		return nil, false, err
	}
	if joined && f.kind == noValue {
		return nil, false, refuse("%s %q takes no value", set.program, name)
	}
	return []option{{f, value}}, !joined && f.kind >= textValue, nil
}

func (set flagSet) readCluster(arg string) (options []option, needsValue bool, err error) {
	for i := 1; i < len(arg); i++ {
		f, err := set.lookup("-" + arg[i:i+1])
		if err != nil {
			return nil, false, err
		}
		if f.kind >= textValue {
			value := arg[i+1:]
			if set.shortEquals {
				value = strings.TrimPrefix(value, "=")
			}
			return append(options, option{f, value}), i+1 == len(arg), nil
		}
		options = append(options, option{flag: f})
	}
	return options, false, nil
}

func (set flagSet) lookup(spelling string) (flag, error) {
	var allowed []string
	for _, f := range set.flags {
		if spelling == "--"+f.long || f.short != "" && spelling == "-"+f.short {
			return f, nil
		}
		if f.short != "" {
			allowed = append(allowed, "-"+f.short)
		} else {
			allowed = append(allowed, "--"+f.long)
		}
	}
	return flag{}, refuse("%s %q is not allowed; these flags are: %s", set.program, spelling, strings.Join(allowed, " "))
}
