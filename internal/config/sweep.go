package config

import "strconv"

// Sweep holds the settings of `preflight sweep`. A bound of 0 is the default.
type Sweep struct {
	Audit         string // a shell command
	Days, Commits int
}

func readSweep(table *node) (s Sweep, err error) {
	if err := table.expect(aTable, `write [sweep], and under it audit = "make test"`); err != nil {
		return s, err
	}
	err = table.readTable(fields{"audit": into(&s.Audit, readText), "days": into(&s.Days, readBound), "commits": into(&s.Commits, readBound)})
	return s, err
}

const maxBound = 10_000

func readBound(n *node) (int, error) {
	if err := n.expect(aNumber, "write it with no quotes"); err != nil {
		return 0, err
	}
	bound, err := strconv.Atoi(n.text)
	if err != nil || bound < 1 || bound > maxBound {
		return 0, n.errorf("%q cannot be %s; write a whole number from 1 to %d", n.key, n.text, maxBound)
	}
	return bound, nil
}
