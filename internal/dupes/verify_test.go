package dupes

import (
	"testing"

	"github.com/preflight/preflight/internal/verifier"
)

func TestTwoPlacesInOneFile(t *testing.T) {
	v := &checker{runner: verifier.Runner{Root: "/root"}}
	for output, want := range map[string]bool{
		"1:x\n9:x\n": true, "a.go:1:x\na.go-9-y\n": true, "\x1b[35m\x1b[Ka.go\x1b[m:1:x\n\x1b[35ma.go\x1b[m:9:x\n": true,
		"1:x\n": false, "1:x\n2-y\n": false, "./a.go:1:x\n./a.go-2-y\n--\n": false,
	} {
		if reason := v.unshown(output, "grep -n x a.go", place{"a.go", 1}, place{"a.go", 9}); (reason == "") != want {
			t.Errorf("%q gave %q", output, reason)
		}
	}
}
