package verifier

import (
	"errors"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}

func checkQuote(t *testing.T, text string) {
	t.Helper()
	got, err := parse("grep " + Quote(text))
	if err != nil || len(got) != 1 || !slices.Equal(got[0].commands[0], []word{{text: "grep"}, {text: text}}) {
		t.Fatalf("Quote(%q) = %q, which parses as %+v, %v", text, Quote(text), got, err)
	}
}

func TestQuoteRoundTrips(t *testing.T) {
	pieces := append(strings.Split(" '\"[]{}()<>|&;$`\\*?~#!=%^,-/ab\n\r\t", ""), "\r\n", "\\\n", "é", "\ue00d", "\ufffd", "{a,b}")
	random := rand.New(rand.NewPCG(1, 2))
	var words, quoted []string
	for range 2000 {
		var text []byte
		for range random.IntN(8) {
			if random.IntN(5) == 0 {
				text = append(text, byte(1+random.IntN(255)))
			} else {
				text = append(text, pieces[random.IntN(len(pieces))]...)
			}
		}
		checkQuote(t, string(text))
		words, quoted = append(words, string(text)), append(quoted, Quote(string(text)))
	}
	for _, shell := range []string{"sh", "bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			if runtime.GOOS == "windows" {
				t.Skip("a Windows command line cannot carry arbitrary bytes")
			}
			needs(t, shell)
			cmd := exec.Command(shell, "-c", `printf '%s\0' `+strings.Join(quoted, " "))
			cmd.Dir, cmd.Env = t.TempDir(), []string{"LC_ALL=C"}
			out, err := cmd.Output()
			if err != nil || string(out) != strings.Join(words, "\x00")+"\x00" {
				t.Errorf("%s read other words back (error: %v)", shell, err)
			}
		})
	}
}

func TestQuoteLeavesSafeWordsPlain(t *testing.T) {
	for text, want := range map[string]string{"a/b-c.go": "a/b-c.go", "": "''", "a b": "'a b'", "=ls": "'=ls'", "it's": `'it'\''s'`} {
		if got := Quote(text); got != want {
			t.Errorf("Quote(%q) = %s, want %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`grep -rn "a\$" {a,b}/*.go 2>&1 | head -3 && rg -e=x -- -y; sg -p '$X'`,
		`find . \( -name '*.go' \) -exec grep x {} +`, "a $(b) `c` <<E\nE", "a {1..9}{,}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if !strings.Contains(command, "\x00") && len(command) < commandLimit/8 {
			checkQuote(t, command)
		}
		pipelines, err := parse(command)
		if _, refused := errors.AsType[*Refusal](err); refused == (len(pipelines) > 0) {
			t.Fatalf("got %d pipelines and error %v", len(pipelines), err)
		}
		for _, p := range pipelines {
			var args []string
			for _, w := range p.commands[0] {
				args = append(args, w.text)
			}
			if find, err := parseFind(args[1:]); err == nil && find.exec != nil && len(find.exec) == 0 {
				t.Errorf("%q has an empty -exec", args)
			}
			checkOperandsAreReported(t, args)
		}
	})
}

func checkOperandsAreReported(t *testing.T, args []string) {
	t.Helper()
	program, args, err := searcherFor(args)
	if err != nil {
		return
	}
	argv, paths, err := program.rebuild(args)
	if err != nil {
		return
	}
	for _, operand := range argv[slices.Index(argv, "--")+1:] {
		if !slices.Contains(paths, operand) {
			t.Errorf("%q in %q escapes the path check", operand, argv)
		}
	}
}

func TestHugeCommandsAreRefused(t *testing.T) {
	for _, arg := range []string{
		strings.Repeat("x", commandLimit),
		strings.Repeat("{,}", 10000),
		strings.Repeat("{a,", 7000) + strings.Repeat("}", 7000) + "{1..99}",
		strings.Repeat("$(", 15000),
		"{1..9999999999}",
	} {
		if _, err := parse("grep " + arg); err == nil {
			t.Errorf("%.20q... was accepted", arg)
		}
	}
}
