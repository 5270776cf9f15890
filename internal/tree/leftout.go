package tree

import "strings"

// stateDir, at the root, holds the tools' own files. They are not scanned, but
// can be read, even when they are ignored.
const stateDir = ".preflight"

// alwaysLeftOut reports whether a directory of this name is never scanned.
func alwaysLeftOut(name string) bool {
	switch name {
	case ".git", stateDir, "node_modules", "vendor", ".bundle", ".next":
		return true
	}
	return false
}

// leftOutUnlessTracked reports whether a directory of this name is taken for
// build output when git tracks nothing in it.
func leftOutUnlessTracked(name string) bool {
	switch name {
	case "build", "dist", "target", "coverage", "tmp":
		return true
	}
	return false
}

// inLeftOutDir reports whether any directory above a file is always left out.
func inLeftOutDir(file string) bool {
	for {
		dir, rest, found := strings.Cut(file, "/")
		if !found || alwaysLeftOut(dir) {
			return found
		}
		file = rest
	}
}
