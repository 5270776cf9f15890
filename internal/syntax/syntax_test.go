//go:build cgo

package syntax

import (
	"errors"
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
