package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// commands are what scripts can say besides testscript's own. In FILE, LINE, OLD
// and NEW, \n and \xNN stand for those bytes.
var commands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":     command("CODE PROGRAM [ARG...]", exits),
	"commit":    command("MESSAGE [VARIABLE...]", commit),
	"write":     command("FILE [LINE...]", write),
	"append":    command("FILE [LINE...]", appendLines),
	"replace":   command("FILE OLD NEW", replace),
	"members":   command("PATTERN [NAME...]", members),
	"encode":    command("ENCODING FILE", encode),
	"today":     command("YYYY-MM-DD", today),
	"validjson": command("FILE", validJSON),
}

func command(usage string, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	required, _, takesMore := strings.Cut(usage, "[")
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if n := len(strings.Fields(required)); negated || len(args) < n || len(args) > n && !takesMore {
			ts.Fatalf("cannot be negated, and takes %s", usage)
		}
		run(ts, args)
	}
}

// crash tells a Go program's death from a refusal, since both exit 2.
var crash = regexp.MustCompile(`(?m)^(panic: |fatal error: |goroutine \d+ )`)

// exits runs a program, which must end with exactly that code.
func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if crash.MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("%s crashed", args[1])
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("%s exited %d, want %s", args[1], code, args[0])
	}
}

// commit commits everything, in a new repository if the directory is not the top
// of one, and sets each variable to the commit's short id.
func commit(ts *testscript.TestScript, args []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "--quiet"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--no-verify", "--message", args[0]))
	for _, variable := range args[1:] {
		ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
		ts.Setenv(variable, ts.ReadFile("stdout")[:7])
	}
}

var escape = regexp.MustCompile(`\\n|\\x[0-9a-f]{2}`)

func unescape(s string) string {
	return escape.ReplaceAllStringFunc(s, func(sequence string) string {
		b, _ := strconv.Unquote(`"` + sequence + `"`) // the regexp admits only valid ones
		return b
	})
}

func save(ts *testscript.TestScript, name, content string) {
	path := ts.MkAbs(unescape(name))
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(content), 0o666))
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return unescape(strings.Join(lines, "\n")) + "\n"
}

func write(ts *testscript.TestScript, args []string) { save(ts, args[0], joinLines(args[1:])) }

func appendLines(ts *testscript.TestScript, args []string) {
	save(ts, args[0], ts.ReadFile(unescape(args[0]))+joinLines(args[1:]))
}

// replace changes every OLD in a file, which must have one.
func replace(ts *testscript.TestScript, args []string) {
	content, old := ts.ReadFile(unescape(args[0])), unescape(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	save(ts, args[0], strings.ReplaceAll(content, old, unescape(args[2])))
}

// members writes a small file for each name, which takes the place of the
// pattern's %. A number stands for that many names: m1, m2 and so on.
func members(ts *testscript.TestScript, args []string) {
	for _, arg := range args[1:] {
		names := []string{arg}
		if n, err := strconv.Atoi(arg); err == nil {
			names = nil
			for i := range n {
				names = append(names, "m"+strconv.Itoa(i+1))
			}
		}
		for _, name := range names {
			save(ts, strings.Replace(args[0], "%", name, 1), "# "+name+"\n")
		}
	}
}

var encodings = map[string]encoding.Encoding{
	"bom":          unicode.UTF8BOM,
	"utf16le":      unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf16be":      unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf16le-bare": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"latin1":       charmap.ISO8859_1,
}

// encode saves a UTF-8 file again in one of encodings, or as crlf or no-final-newline.
func encode(ts *testscript.TestScript, args []string) {
	content := ts.ReadFile(args[1])
	switch name := args[0]; {
	case name == "crlf":
		content = strings.ReplaceAll(content, "\n", "\r\n")
	case name == "no-final-newline":
		content = strings.TrimRight(content, "\r\n")
	case encodings[name] == nil:
		ts.Fatalf("there is no encoding %q", name)
	default:
		var err error
		content, err = encodings[name].NewEncoder().String(content)
		ts.Check(err)
	}
	save(ts, args[1], content)
}

// today sets the date that the commands see. It is 2026-01-15 at first.
func today(ts *testscript.TestScript, args []string) {
	date, err := time.Parse(time.DateOnly, args[0])
	ts.Check(err)
	ts.Setenv("SOURCE_DATE_EPOCH", strconv.FormatInt(date.Unix(), 10))
}

func validJSON(ts *testscript.TestScript, args []string) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), new(json.RawMessage)))
}
