//go:build unix

package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const canary = "CANARY"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

// fixture makes a root with a canary beside it. If a script under bin ever
// runs, it leaves a file. The test fails if anything has changed by its end.
func fixture(t *testing.T) (runner Runner, base string) {
	t.Helper()
	base = t.TempDir()
	mark := "#!/bin/sh\n: > " + Quote(base+"/started") + "\n"
	for path, text := range map[string]string{
		"outside/canary.go":           "package p\n\nfunc f() { hit(" + canary + ") }\n",
		"outside/rgrc":                "--follow\n",
		"self":                        "#!/bin/sh\nprintf '%s\\n' \"$@\" \"$GIT_DIR\"\n",
		"root/src/a.go":               "package p\n\nfunc a() { hit(1) }\n",
		"root/src/b.go":               "package p\n\nfunc b() { hit(2) }\n",
		"root/src/.hidden.go":         "package p\n",
		"root/odd/it's [a] \"b\".txt": "hit $x -v\n",
		"root/patterns":               "hit\n",
		"root/--pre=mark":             "",
		"root/sgconfig.yml":           "ruleDirs: []\ncustomLanguages: {x: {libraryPath: x.so, extensions: [x]}}\n",
		"root/bin/mark":               mark,
		"root/bin/grep":               mark,
	} {
		write(t, filepath.Join(base, path), text)
	}
	root := filepath.Join(base, "root")
	for link, target := range map[string]string{
		"leak.go": "../outside/canary.go", "door": "../outside", "abs": base + "/outside", "alias": "src", "dangling": "../absent",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(root, "fifo"), 0o600))
	before := contents(t, base)
	t.Cleanup(func() {
		if after := contents(t, base); !maps.Equal(before, after) {
			t.Errorf("files changed from %q to %q", before, after)
		}
	})
	return Runner{Root: root, Self: filepath.Join(base, "self")}, base
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var text []byte
		if err == nil && entry.Type().IsRegular() {
			text, err = os.ReadFile(path)
		}
		files[path] = string(text)
		return err
	}))
	return files
}

func wantRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	if refusal, ok := errors.AsType[*Refusal](err); !ok || !strings.Contains(refusal.Cause, cause) {
		t.Errorf("got error %v, want a refusal that names %s", err, cause)
	}
}

func TestNoVerifierWritesStartsOrReadsOutside(t *testing.T) {
	runner, base := fixture(t)
	for _, tt := range []struct{ command, cause string }{
		// Writing.
		{"grep hit src/a.go > out", "> out"},
		{"grep hit src/a.go >> src/b.go", ">> src/b.go"},
		{"grep hit src/a.go 2>out", "2>out"},
		{"grep hit src/a.go &>out", "&>out"},
		{"grep hit src/a.go | tee out", `"tee"`},
		{"grep hit src/a.go | sort -o out", `"-o"`},
		{"grep hit src/a.go | uniq - out", `"-"`},
		{"find src -delete", `"-delete"`},
		{"find src -fprint out", `"-fprint"`},
		{"find src -name -name -delete", `"-delete"`},
		{"find src -exec grep hit {} + -delete", `"-delete"`},
		{"ast-grep -p hit -U src", `"-U"`},
		{"ast-grep run -p hit --rewrite x src", `"--rewrite"`},
		{"sg -ip hit src", `"-i"`},
		{"ast-grep new", `"new"`},
		{"preflight --fix", `"preflight --fix"`},
		{"preflight match --regex hit --output out", `"--output"`},
		// Starting a program.
		{"bin/mark", `"bin/mark"`},
		{"bin/grep hit", `"bin/grep"`},
		{"grep hit src/a.go; bin/mark", `"bin/mark"`},
		{"grep hit src/a.go\nbin/mark", `"bin/mark"`},
		{"grep miss src/a.go && bin/mark", `"bin/mark"`},
		{"grep miss src/a.go || bin/mark", `"||"`},
		{"grep hit src/a.go &", "&"},
		{"grep $(bin/mark) src", "$(bin/mark)"},
		{"grep \"`bin/mark`\" src", "`bin/mark`"},
		{"grep hit <(bin/mark)", "<(bin/mark)"},
		{"grep hit {a,$(bin/mark)}", "$(bin/mark)"},
		{"(grep hit src/a.go)", "(grep"},
		{"grep() { bin/mark; }", "grep()"},
		{"PATH=bin grep hit", "PATH=bin"},
		{"rg --pre bin/mark hit", `"--pre"`},
		{"rg hit src --pre=bin/mark", `"--pre"`},
		{"rg --hostname-bin=bin/mark hit", `"--hostname-bin"`},
		{"rg -nz hit", `"-z"`},
		{"rg hit *mark", "--pre=mark"},
		{"find src -exec bin/mark {} +", `"bin/mark"`},
		{"find src -exec {} +", `"{}"`},
		{"find src -exec rg --pre bin/mark hit {} +", `"--pre"`},
		{"find src -exec find {} -delete ';'", `"find"`},
		{"find src -execdir grep hit {} +", `"-execdir"`},
		{"find src | xargs bin/mark", `"xargs"`},
		{"ast-grep scan", `"scan"`},
		{"ast-grep -c sgconfig.yml -p hit", `"-c"`},
		// Reading outside.
		{"grep hit ../outside/canary.go", "../outside"},
		{"grep -r hit src/../..", "src/../.."},
		{"grep -r hit {src,..}", `".."`},
		{"grep hit ../*/*.go", `"../"`},
		{"grep -r hit BASE/outside", "outside"},
		{"grep -r hit BASE/root-sibling", "root-sibling"},
		{"grep hit BASE/root/leak.go", "leak.go"},
		{"grep hit BASE/outside/*", "outside"},
		{"grep hit ~/absent", "~/absent"},
		{"grep hit $UNSET/absent", "$UNSET"},
		{"grep hit < leak.go", "< leak.go"},
		{"grep hit leak.go", "leak.go"},
		{"grep hit le*.go", "leak.go"},
		{"grep leak.go -e hit", "leak.go"},
		{"grep -e -e leak.go", "leak.go"},
		{"grep --color hit leak.go", "leak.go"},
		{"grep hit door/canary.go", "door/canary.go"},
		{"grep hit door/*", "door/"},
		{"grep hit */canary.go", "abs/"},
		{"grep -r hit abs", "abs"},
		{"grep hit dangling", "dangling"},
		{"grep -R hit .", `"-R"`},
		{"grep --deref hit .", `"--deref"`},
		{"grep -nfleak.go src/a.go", "leak.go"},
		{"grep hit fifo", "fifo"},
		{"grep hit src/a.go | grep hit leak.go", "leak.go"},
		{"grep hit src/a.go | grep -f leak.go", `"-f"`},
		{"grep hit src/a.go | head leak.go", "leak.go"},
		{"rg -L hit", `"-L"`},
		{"rg --files door", "door"},
		{"rg -f=leak.go src", "leak.go"},
		{"rg --ignore-file leak.go hit", `"--ignore-file"`},
		{"ast-grep -p hit door", "door"},
		{"ast-grep -p hit --follow", `"--follow"`},
		{"preflight match --regex hit door", "door"},
		{"find -L .", `"-L"`},
		{"find door/", "door/"},
		{"find . -newer leak.go", `"-newer"`},
		{"find . -name '*.go' -exec grep hit {} +", "leak.go"},
		// Malformed or too large.
		{"", "empty"},
		{"grep 'hit", "does not parse"},
		{"grep -e", "needs a value"},
		{"find src -exec grep hit {}", "-exec"},
		{"grep hit {1..999}{1..999}", "expands to more"},
		{"grep hit src/a.go | head -n -1", `"-1"`},
	} {
		t.Run(tt.command, func(t *testing.T) {
			_, err := runner.Run(t.Context(), strings.ReplaceAll(tt.command, "BASE", Quote(base)))
			wantRefusal(t, err, tt.cause)
		})
	}
}

func TestSearchingTheWholeRootStaysInside(t *testing.T) {
	runner, base := fixture(t)
	t.Setenv("RIPGREP_CONFIG_PATH", base+"/outside/rgrc")
	t.Setenv("PATH", "bin:"+runner.Root+"/bin:"+os.Getenv("PATH"))
	for _, command := range []string{
		"grep -rn hit", "rg -uuu hit", "ast-grep -l go -p 'func $F() { $$$ }'", "find . -type f -exec grep hit {} +",
		"ast-grep -l go -p 'func $F() { $$$ }' -- src --config=sgconfig.yml",
	} {
		t.Run(command, func(t *testing.T) {
			needs(t, strings.Fields(command)[0])
			got, err := runner.Run(t.Context(), command)
			if err != nil || got.ExitCode != 0 || !strings.Contains(got.Output, "hit(2)") || strings.Contains(got.Output, canary) {
				t.Errorf("got %+v, %v; want the matches inside the root alone", got, err)
			}
		})
	}
}

func TestOutputIsTheShells(t *testing.T) {
	runner, _ := fixture(t)
	needs(t, "bash")
	for _, command := range []string{
		`grep -nH hit src/a.go src/b.go 2>/dev/null`,
		`grep -rnI --include=*.go "hit(\|^$" src 2>&1 | sort`,
		`egrep -A1 -e 'pack|x' src/{a,b}.go`,
		`grep -1 hit src/[!b].go`,
		`grep -c package s*/[ab].go src/*.go`,
		`fgrep -H -- "\$x -v" ` + Quote(`odd/it's [a] "b".txt`),
		`grep -H hit odd/*\[a\]*`,
		`grep -f patterns alias/a.go ` + Quote(runner.Root+"/src/b.go"),
		`grep hit src/a.go && grep hit src/b.go; grep pack src/a.go`,
		`grep miss src/a.go && grep hit src/a.go; grep hit src/b.go`,
		`grep -h . src/*.go | sort -r | uniq | head -2`,
		`grep -h . src/*.go | sort | uniq -d`,
		`grep -h . src/*.go | sort -u | tail -n 2`,
		`grep -n . src/*.go | grep -v 'pack\(age\)'`,
		`rg -nw -tgo -g '!b.go' -e=hit src`,
		`rg --files src | sort`,
		`find src \( -name a.go -o -name b.go \) -print | sort`,
		`find src -name a.go -prune -o -type f -exec grep -Hn pack {} \; | sort`,
		`find src odd -type f -exec grep hit {} + | sort`,
	} {
		t.Run(strings.ReplaceAll(command, runner.Root, "ROOT"), func(t *testing.T) {
			needs(t, strings.Fields(command)[0])
			shell := exec.Command("bash", "-c", command)
			shell.Dir, shell.Env = runner.Root, []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
			want, err := shell.Output()
			must(t, err)
			if got, err := runner.Run(t.Context(), command); err != nil || len(want) == 0 || got != (Result{Output: string(want)}) {
				t.Errorf("got %+v, %v; want %q", got, err, want)
			}
		})
	}
}

func TestResults(t *testing.T) {
	runner, _ := fixture(t)
	t.Setenv("GIT_DIR", "from a hook")
	for command, want := range map[string]Result{
		"grep miss src/a.go | wc -l":             {"0\n", 1},
		"grep -h pack src/*.go | uniq -c":        {"      2 package p\n", 0},
		"grep hit absent*":                       {"", 2},
		"grep hit":                               {"", 1},
		`find src -type f -exec grep miss {} \;`: {"", 1},
		"preflight match --lang go -p -x src":    {"match\n--lang=go\n--pattern=-x\n--\nsrc\n\n", 0},
	} {
		if got, err := runner.Run(t.Context(), command); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", command, got, err, want)
		}
	}
}

func TestProgramsNeverComeFromTheRoot(t *testing.T) {
	runner, _ := fixture(t)
	links := t.TempDir()
	must(t, os.Symlink(runner.Root+"/bin/grep", links+"/grep"))
	t.Chdir(runner.Root)
	t.Setenv("PATH", "bin::"+runner.Root+"/bin:"+links)
	_, err := runner.Run(t.Context(), "grep hit src/a.go")
	wantRefusal(t, err, `"grep" is not installed`)
}

func TestLimits(t *testing.T) {
	runner := Runner{Root: t.TempDir(), Self: filepath.Join(t.TempDir(), "stall")}
	write(t, runner.Self, "#!/bin/sh\nsleep 600\n")
	write(t, runner.Root+"/big", strings.Repeat("x\n", outputLimit/3))
	for _, command := range []string{"grep x big big", "grep x big; grep x big"} {
		_, err := runner.Run(t.Context(), command)
		wantRefusal(t, err, "output limit")
	}
	_, err := runner.runWithin(t.Context(), "preflight match", 50*time.Millisecond)
	wantRefusal(t, err, "time limit")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := runner.Run(ctx, "preflight match"); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want the context's", err)
	}
}

// Every flag is passed by its long name, so a wrong name would break its short one too.
func TestProgramsAcceptEverySafeFlag(t *testing.T) {
	runner, _ := fixture(t)
	values := map[string]string{
		"file": "patterns", "type": "go", "type-not": "c", "type-add": "x:*.x", "color": "never", "heading": "never",
		"encoding": "utf-8", "sort": "path", "lang": "go", "selector": "identifier", "strictness": "ast",
		"no-ignore": "hidden", "pattern": "hit",
	}
	for _, program := range []searcher{grep, ripgrep, astGrep} {
		t.Run(program.program, func(t *testing.T) {
			needs(t, program.program)
			for _, f := range program.flags {
				if f.short == "P" {
					continue // not every build has PCRE
				}
				command := program.program + " --" + f.long
				if f.kind >= textValue {
					command += " " + Quote(cmp.Or(values[f.long], "1"))
				}
				switch {
				case f.long == "regexp" || f.long == "file" || f.long == "files" || f.long == "pattern":
				case program.patternFirst:
					command += " hit"
				default:
					command += " -p hit"
				}
				if got, err := runner.Run(t.Context(), command+" src/a.go"); err != nil || got.ExitCode > 1 {
					t.Errorf("%s: got %+v, %v", command, got, err)
				}
			}
		})
	}
}

func TestExecBatchesKeepEveryFile(t *testing.T) {
	runner := Runner{Root: t.TempDir()}
	var want strings.Builder
	for i := range 300 {
		name := fmt.Sprintf("./%0200d", i)
		write(t, filepath.Join(runner.Root, name), "hit\n")
		want.WriteString(name + ":hit\n")
	}
	if got, err := runner.Run(t.Context(), "find . -type f -exec grep hit {} +"); err != nil || got != (Result{Output: want.String()}) {
		t.Errorf("got %d bytes, exit %d, error %v; want %d bytes", len(got.Output), got.ExitCode, err, want.Len())
	}
}
