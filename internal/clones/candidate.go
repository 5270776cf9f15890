package clones

import (
	"bytes"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

var (
	testDirectory = lazy.Regexp(`(?i)(^|/)_*((\w+[-_.])?(tests?|fixtures?|mocks?)|specs?|testing|testdata|e2e|fakes?|snapshots_+|` +
		`test[-_]?(utils?|helpers?|support|cases?|suite)|tests?[-_]\w+)_*/`)
	testName = lazy.Regexp(`(?i:(^|[-_.])(tests?|mocks?|fixtures?|fakes?|test_?(utils?|helpers?))[-_.]|` +
		`[_.](spec|stories|cy|e2e|bench)\.|^(conftest|testing)\.)|[a-z0-9](Tests?|Spec|IT)\.|^(Mock|Fake)[A-Z]`)

	foreignDirectory = lazy.Regexp(`(?i)(^|/)_*(vendor(ed)?|third[-_]?party|node_modules|bower_components|site-packages|` +
		`\.?venv|\.yarn|pods|generated|gen|dist)_*/`)
	generatedName = lazy.Regexp(`(?i)[-_.](min|bundle|gen|generated|pb|pb\.\w+|pb2|pb2_grpc)\.\w+$|^(zz_)?generated[_.]`)
	generatedMark = lazy.Regexp(`(?im)^[ \t]*(//|#|/?\*|""").*(@generated|generated.*do not (edit|modify)|do not (edit|modify).*generated|` +
		`(file|code|class) (is|was|has been) (auto-?|automatically )generated)|` +
		`^\W*(auto-?|automatically )generated (by|from|file)`)
)

const (
	// headerBytes is how far into a file its generator's mark is looked for.
	headerBytes = 1500
	// minifiedLineBytes is a mean line length that people do not write.
	minifiedLineBytes = 200
)

// IsTest reports whether a path is that of a test, a fixture or a mock.
func IsTest(name string) bool {
	dir, base := path.Split(name)
	return testDirectory().MatchString(dir) || testName().MatchString(base)
}

// IsCandidate reports whether a file is source that people here maintain: no
// test, and nothing generated, minified or vendored. With nil text, it judges by
// the path alone.
func IsCandidate(name string, text []byte) bool {
	dir, base := path.Split(name)
	if IsTest(name) || foreignDirectory().MatchString(dir) || generatedName().MatchString(base) {
		return false
	}
	return len(text) <= minifiedLineBytes*(bytes.Count(text, []byte("\n"))+1) && !isGenerated(text)
}

func isGenerated(text []byte) bool {
	header := strings.ReplaceAll(string(text[:min(len(text), 2*headerBytes)]), "\r", "")
	header = header[:min(len(header), headerBytes)]
	return strings.Contains(strings.ToLower(header), "generated") && generatedMark().MatchString(header)
}
