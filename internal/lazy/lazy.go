// Package lazy puts off work that would otherwise slow the start of every command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant expression when it is first needed.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
