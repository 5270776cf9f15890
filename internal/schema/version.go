package schema

import (
	"cmp"
	"slices"
	"strings"
)

const digits = "0123456789"

// A version is the numbers that a migration's name starts with, as in 1.10 or
// 2024-01-31. They stay text, since a timestamp may not fit an integer.
type version []string

// versionOf returns nil for a name that starts with no number.
func versionOf(name string) (v version) {
	for rest := strings.TrimPrefix(strings.TrimPrefix(name, "v"), "V"); ; rest = rest[1:] {
		tail := strings.TrimLeft(rest, digits)
		if tail == rest {
			return v
		}
		v, rest = append(v, rest[:len(rest)-len(tail)]), tail
		if rest == "" || !strings.ContainsAny(rest[:1], "._-") {
			return v
		}
	}
}

// compareVersions orders by value: 9 before 10, and 1 the same as 1.0.
func compareVersions(a, b version) int {
	return slices.CompareFunc(a.significant(), b.significant(), func(x, y string) int {
		x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	})
}

func (v version) significant() version {
	for len(v) > 0 && strings.Trim(v[len(v)-1], "0") == "" {
		v = v[:len(v)-1]
	}
	return v
}

// asTime pads a date to a timestamp's width, so that 20240115 comes after
// 2023-12-31-120000, as it does for the tools that order names as text. A
// counter is left as it is.
func (v version) asTime() version {
	const dateWidth, widest = len("20060102"), len("20060102150405.000000")
	joined := strings.Join(v, "")
	if len(v) == 0 || len(v[0]) < len("2006") || v[0][0] == '0' || len(joined) < dateWidth {
		return v
	}
	return version{joined + strings.Repeat("0", max(0, widest-len(joined)))}
}
