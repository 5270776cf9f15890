package clones

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const loader = `func NAME(dir string, limit int) ([]Record, error) {
	entries, err := os.ReadDir(filepath.Clean(dir))
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", dir, err)
	}
	records := make([]Record, 0, len(entries))
	for _, entry := range entries {
		if len(records) > limit {
			break
		}
		records = append(records, parse(entry.Name()))
	}
	sort.Sort(byAge(records))
	return records, nil
}
`

// named returns the loader under a name, with each old text replaced by the next.
func named(name string, oldNew ...string) string {
	return strings.NewReplacer(append(oldNew, "NAME", name)...).Replace(loader)
}

var definition = regexp.MustCompile(`(?ms)^func (?:\([^)]*\) )?(\w+).*?^}|^def (\w+).*?^    return [^\r\n]*`)

// fileOf finds the top-level functions of the tidy Go and Python that tests write.
func fileOf(path, text string) File {
	file := File{Path: path, Text: []byte(text)}
	for _, m := range definition.FindAllStringSubmatchIndex(text, -1) {
		name := text[max(m[2], m[4]):max(m[3], m[5])]
		file.Functions = append(file.Functions, Function{name, m[0], m[1], 1 + strings.Count(text[:m[0]], "\n")})
	}
	return file
}

func describe(pairs []Pair) []string {
	var found []string
	for _, p := range pairs {
		found = append(found, fmt.Sprintf("%s:%d %s:%d", p.A.Path, p.A.Line, p.B.Path, p.B.Line))
	}
	return found
}

// randomFunction returns a function of twelve statements that is like no other.
func randomFunction(random *rand.Rand, name string) string {
	var body strings.Builder
	for range 12 {
		fmt.Fprintf(&body, "\tv%d.call%d(w%d, %d)\n", random.IntN(500), random.IntN(500), random.IntN(500), random.IntN(500))
	}
	return "func " + name + "() {\n" + body.String() + "}\n"
}

func TestAlike(t *testing.T) {
	const tiny = "func f() int {\n\treturn g(1) + g(2)\n}\n"
	chatty := named("g", "\tsort", strings.Repeat("\t// one two three four five six\n\t/* a b c d e f */\n", 9)+"\tsort")
	for _, tt := range []struct {
		name  string
		texts []string
		want  []string
	}{
		{"copies", []string{named("f"), "\n" + named("g")}, []string{"0.go:4 1.go:5"}},
		{"in one file", []string{named("f") + named("g")}, []string{"0.go:4 0.go:19"}},
		{"comments aside", []string{named("f"), chatty}, []string{"0.go:4 1.go:4"}},
		{"unrelated", []string{named("f"), randomFunction(rand.New(rand.NewPCG(1, 1)), "f")}, nil},
		{"trivial", []string{tiny, tiny}, nil},
		{"boilerplate", slices.Repeat([]string{named("f")}, maxTwins+2), nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var files []File
			for i, text := range tt.texts {
				files = append(files, fileOf(fmt.Sprintf("%d.go", i), text))
			}
			if got := describe(Alike(files)); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestNestedFunctionsMakeOnePair(t *testing.T) {
	wrapped := func(path string) File {
		const head = "func outer() {\n"
		text := head + named("inner") + "}\n"
		return File{path, []byte(text), []Function{{"outer", 0, len(text) - 1, 1}, {"inner", len(head), len(text) - 3, 2}}}
	}
	if pairs := Alike([]File{wrapped("a.go")}); len(pairs) != 0 {
		t.Errorf("a function was paired with its own part: %q", describe(pairs))
	}
	pairs := Alike([]File{wrapped("a.go"), wrapped("b.go")})
	if len(pairs) != 1 || pairs[0].A.Function.Name != "outer" || pairs[0].B.Function.Name != "outer" {
		t.Errorf("got %+v, want the two outer functions", pairs)
	}
}

func TestLinesAreRightWhenTheNameIsNotOnTheFirst(t *testing.T) {
	text := "@Override\n" + named("f")
	functions := []Function{{"f", 0, len(text) - 1, 2}}
	got := describe(Alike([]File{{"a.java", []byte(text), functions}, {"b.java", []byte(text), functions}}))
	if want := []string{"a.java:5 b.java:5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlantedCopiesAreFoundInAnyOrderAndLineEnding(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		var files, saved []File
		add := func(path, text string) {
			files, saved = append(files, fileOf(path, text)), append(saved, fileOf(path, strings.ReplaceAll(text, "\n", "\r\n")))
		}
		planted := 1 + random.IntN(10)
		for i := range 40 {
			text := randomFunction(random, "f")
			add(fmt.Sprintf("%d.go", i), text)
			if i < planted {
				lines := strings.SplitAfter(text, "\n")
				lines[1+random.IntN(12)] = "\tchanged(1)\n"
				add(fmt.Sprintf("%d.go.copy.go", i), strings.Join(lines, ""))
			}
		}
		random.Shuffle(len(saved), func(i, j int) { saved[i], saved[j] = saved[j], saved[i] })
		pairs, again := Alike(files), Alike(saved)
		if len(pairs) != planted || !reflect.DeepEqual(describe(pairs), describe(again)) {
			t.Fatalf("seed %d: planted %d, found %q, and then %q", seed, planted, describe(pairs), describe(again))
		}
		for i, p := range pairs {
			if p.B.Path != p.A.Path+".copy.go" || p.A.Text != again[i].A.Text || p.Similarity != again[i].Similarity {
				t.Errorf("seed %d: got %+v, and then %+v", seed, p, again[i])
			}
		}
	}
}

func FuzzSitesQuoteTheirLines(f *testing.F) {
	f.Add(named("f"), "a.go")
	f.Add("def f():\n    '''doc\n    '''\n"+loader+"/* `", "a.py")
	f.Fuzz(func(t *testing.T, text, path string) {
		whole := []Function{{"f", 0, len(text), 1}}
		for _, p := range Alike([]File{{"a/" + path, []byte(text), whole}, {"b/" + path, []byte(text), whole}}) {
			if want := strings.TrimSpace(strings.Split(text, "\n")[p.A.Line-1]); p.A.Text != want {
				t.Errorf("line %d is %q, not %q", p.A.Line, want, p.A.Text)
			}
		}
	})
}
