//go:build cgo

package syntax

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAFileThatKillsTheParserIsOnlySkipped(t *testing.T) {
	search, name := Search{Language: "ruby", Pattern: "puts($X)"}, strings.Repeat("A", 256)
	for reason, text := range map[string]string{
		"crashed": "puts(1)\nx = <<" + name + "\ntext\n" + name + "\n",
		"1 MiB":   strings.Repeat("puts(1)\n", MaxFileSize/8+1),
	} {
		_, err := search.Find(t.Context(), []byte(text))
		if skipped, ok := errors.AsType[*Skipped](err); !ok || !strings.Contains(skipped.Reason, reason) {
			t.Errorf("got %v, want a skip that says %q", err, reason)
		}
		for range cap(slots) + 1 {
			if found, err := search.Find(t.Context(), []byte("puts(2)")); err != nil || len(found) != 1 {
				t.Errorf("after that, the next file gave %v, %v", found, err)
			}
		}
	}
}

// stallArgument makes the test binary a parser whose first parse never ends.
const stallArgument = "--stall"

func init() {
	if slices.Equal(os.Args[1:], []string{stallArgument}) {
		serve(os.Stdin, os.Stdout, 0, func(*request) response { select {} })
		os.Exit(0)
	}
}

func TestAParseThatNeverEndsIsOnlySkipped(t *testing.T) {
	stalling, err := startChild(stallArgument)
	if err != nil {
		t.Fatal(err)
	}
	<-slots
	slots <- stalling
	// Slots take turns, so this asks the stalling child, and then the one that replaces it.
	var reasons []string
	for range 2 * cap(slots) {
		found, err := Search{Language: "go", Pattern: "f($X)"}.Find(t.Context(), []byte("package p\nvar _ = f(1)\n"))
		if skipped, ok := errors.AsType[*Skipped](err); ok {
			reasons = append(reasons, skipped.Reason)
		} else if err != nil || len(found) != 1 {
			t.Errorf("another file gave %v, %v", found, err)
		}
	}
	if !slices.Equal(reasons, []string{"it stalled the go grammar"}) {
		t.Errorf("got the skips %q, want one stall", reasons)
	}
}

func TestOutlines(t *testing.T) {
	for file, text := range map[string]string{
		"a.go": "package a\nfunc (r *T) Work() { help() }", "a.js": "export class T { Work() { help() } }",
		"a.ts": "export class T { Work = () => { this.help() } }", "a.tsx": "export class T { Work() { return <help/> } }",
		"a.py": "class T:\n  def Work(self): help()", "a.rb": "class T\n  def Work\n    help()\n  end\nend",
		"a.rs": "impl T { pub fn Work() { help(); } }", "A.java": "class T { public void Work() { help(); } }",
		"a.c": "int *Work(void) { help(); }",
	} {
		o, err := OutlineOf(t.Context(), OfFile(file), []byte(text), true)
		if err != nil || len(o.Definitions) != 1 || strings.Join(o.Calls, " ") != "help" {
			t.Errorf("%s: got %+v, %v", file, o, err)
		} else if d := o.Definitions[0]; d.Name != "Work" || !d.Public || d.Owner != "T" && file != "a.c" {
			t.Errorf("%s: got %+v", file, d)
		}
	}
}
