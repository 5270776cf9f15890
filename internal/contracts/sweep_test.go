package contracts

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/snapfile"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/snapshot"
)

const grounded = "system_grounding:\n  artifacts:\n    - identifier: cars::vin\n    - identifier: cars\n"

var (
	before = snapshot.New(map[string][]string{"cars": {"id", "vin"}}, []string{"café", "fleet"})
	after  = snapshot.New(map[string][]string{"cars": {"id"}}, []string{})
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// authorize returns a contract whose hashes hold for a spec.
func authorize(specRef, spec, more string) string {
	above := "spec_ref: " + specRef + "\n" + more
	return fmt.Sprintf("%s%s\nauthorized:\n  spec_sha256: %s\n  contract_sha256: %s\n",
		above, trailerLine, sha256Hex(normative([]byte(spec))), sha256Hex([]byte(above)))
}

// files holds contents by path. A % in a path stands for FileName.
type files map[string]string

func (f files) write(t *testing.T) (root string) {
	t.Helper()
	root = t.TempDir()
	for name, content := range f {
		path := filepath.Join(root, strings.Replace(name, "%", FileName, 1))
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return root
}

func expect(t *testing.T, root string, suspects []Suspect, notices ...string) {
	t.Helper()
	r, err := Sweep(t.Context(), root, before, after)
	must(t, err)
	if !slices.Equal(r.Suspects, suspects) || !slices.EqualFunc(r.Notices, notices, strings.Contains) {
		t.Errorf("got %v and %q\nwant %v and %q", r.Suspects, r.Notices, suspects, notices)
	}
}

func expectFault(t *testing.T, root, want string) {
	t.Helper()
	if r, err := Sweep(t.Context(), root, before, after); r != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestSweep(t *testing.T) {
	const spec = "Reads fleet, and fleet again.\n"
	plain, block := authorize("s.md", spec, ""), authorize("s.md", spec, grounded)
	inBody, inBlock := []Suspect{{"s.md", "fleet", viaBody}}, []Suspect{{"s.md", "cars::vin", viaGrounding}}
	body := func(spec string) files { return files{"%": authorize("s.md", spec, ""), "s.md": spec} }
	for _, tt := range []struct {
		name     string
		files    files
		suspects []Suspect
		notices  []string
	}{
		{"body", body(spec), inBody, nil},
		{"longer tokens", body("fleets my_fleet a.fleet fleet.go fleet::id a.fleet. Fleet"), nil, nil},
		{"near misses", body("Reads cars::vin. And fleet: or fleet..."), nil, []string{"2 near misses not listed, such as cars::vin in s.md"}},
		{"a hit is no near miss", body("fleet or fleet."), inBody, nil},
		{"block hides the body", files{"%": block, "s.md": spec}, inBlock, nil},
		{"empty block", files{"%": authorize("s.md", spec, "system_grounding: {}\n"), "s.md": spec}, nil, nil},
		{"null is no block", files{"%": authorize("s.md", spec, "system_grounding:\n"), "s.md": spec}, inBody, nil},
		{"block needs no spec", files{"%": block}, inBlock, nil},
		{"once each", files{"a/%": authorize("s.md", spec, strings.Replace(grounded, "cars::vin", "fleet", 1)), "b/%": plain, "s.md": spec},
			[]Suspect{{"s.md", "fleet", viaGrounding}}, nil},
		{"spec beside", files{"a/%": plain, "a/s.md": spec}, inBody, []string{"the spec beside the contract was used"}},
		{"drafts", files{"a/%": grounded, "b/%": "system_grounding: 1\nauthorized: false"}, nil, []string{"2 draft contracts left out"}},
		{"contract edited", files{"%": "a: 1\n" + block, "s.md": spec}, nil, []string{"contract_sha256 no longer holds"}},
		{"spec edited", files{"%": block, "s.md": spec + "More."}, nil, []string{"spec_sha256 no longer holds for s.md"}},
		{"no ignore file counts", files{".gitignore": "*", ".git/HEAD": "", "vendor/.x/%": block}, inBlock, nil},
		{"left out", files{".git/%": "[", "a/node_modules/%": "[", "b/.git": "", "b/c/%": "["}, nil, []string{"there is no " + FileName}},
	} {
		t.Run(tt.name, func(t *testing.T) { expect(t, tt.files.write(t), tt.suspects, tt.notices...) })
	}
}

func TestEveryWayOfSavingKeepsTheState(t *testing.T) {
	for _, spec := range []string{"<!-- normative -->\nThe café\n<!-- /normative -->\n", "The café\n## Changelog\n- one\n"} {
		for _, enc := range []text.Encoding{text.UTF8, text.UTF16LE, text.UTF16BE, text.Windows1252} {
			save := func(content string) string {
				if enc != text.Windows1252 {
					content = "\ufeff" + content
				}
				raw, err := text.Encode(strings.ReplaceAll(content, "\n", "\r\n"), enc)
				must(t, err)
				return string(raw)
			}
			contract, want := authorize("s.md", spec, "# é\n"), []Suspect{{"s.md", "café", viaBody}}
			expect(t, files{"%": save(contract), "s.md": save(spec)}.write(t), want)
			expect(t, files{"%": authorize("s.md", save(spec), ""), "s.md": save(spec)}.write(t), want)
			expect(t, files{"%": save(contract), "s.md": save(strings.Replace(spec, "The", "A", 1))}.write(t), nil, "spec_sha256")
		}
	}
}

func TestFaultsLeaveNoReport(t *testing.T) {
	with := func(more string) string { return authorize("s.md", "", more) }
	for _, tt := range []struct {
		files files
		want  string
	}{
		{files{"b/%": "# only this\n"}, "the contract is empty; repair"},
		{files{"b/%": "a: 1\nb: [\n"}, "not valid YAML (line 2: "},
		{files{"b/%": "a: 1\na: 2\n"}, `not valid YAML (line 2: mapping key "a" already defined`},
		{files{"b/%": "words"}, "line 1: the contract is not a mapping"},
		{files{"b/%": "a: 1\n---\nb: 2\n"}, "line 2: a second YAML document"},
		{files{"b/%": "\x00\x00\x01"}, "cannot read the contract (binary)"},
		{files{"b/%/x": ""}, "cannot read the contract (not a regular file)"},
		{files{"b/%": "authorized: {}"}, "the contract is authorized, but its spec_ref is not a path"},
		{files{"b/%": with("system_grounding: []\n")}, "line 2: system_grounding is not a mapping"},
		{files{"b/%": with("system_grounding: {artifacts: cars}\n")}, "line 2: system_grounding.artifacts is not a list"},
		{files{"b/%": with("system_grounding: {artifacts: [cars]}\n")}, "line 2: an artifact is not a mapping"},
		{files{"b/%": with("system_grounding: {artifacts: [{identifier: []}]}\n")}, "line 2: an artifact has no identifier"},
		{files{"b/%": authorize("b/../../s.md", "", grounded)}, `spec_ref "b/../../s.md" is not a path within`},
		{files{"b/%": authorize("/s.md", "", grounded)}, `spec_ref "/s.md" is not a path within`},
		{files{"b/%": with(""), "b/s.md": "another spec"}, "its spec s.md is missing"},
		{files{"b/%": with(grounded), "s.md/x": ""}, "cannot read its spec s.md (not a regular file)"},
	} {
		tt.files["a/%"] = authorize("absent.md", "", grounded)
		expectFault(t, tt.files.write(t), "b/"+FileName+": "+tt.want)
	}
	root := files{"file": ""}.write(t)
	expectFault(t, filepath.Join(root, "absent"), "absent: cannot open the corpus root (")
	expectFault(t, filepath.Join(root, "file"), "file: cannot open the corpus root (not a directory)")
}

func TestSymlinksDoNotLeaveTheRoot(t *testing.T) {
	top := files{"root/%": authorize("s.md", "fleet", ""), "root/real.md": "fleet", "out/s.md": "fleet", "out/%": "["}.write(t)
	root := filepath.Join(top, "root")
	for link, target := range map[string]string{"s.md": "real.md", "loop": ".", "out": "../out"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skipf("cannot make a symlink here: %v", err)
		}
	}
	expect(t, root, []Suspect{{"s.md", "fleet", viaBody}}, "out: not searched")
	must(t, os.WriteFile(filepath.Join(root, FileName), []byte(authorize("out/s.md", "fleet", "")), 0o666))
	expectFault(t, root, "cannot read its spec out/s.md (path escapes")
}

func TestUnlistableDirectory(t *testing.T) {
	root := files{"a/%": grounded}.write(t)
	dir := filepath.Join(root, "a")
	must(t, os.Chmod(dir, 0))
	t.Cleanup(func() { must(t, os.Chmod(dir, 0o777)) })
	if _, err := os.ReadDir(dir); err == nil {
		t.Skip("this user can list any directory")
	}
	expectFault(t, root, "a: cannot list the directory (permission denied)")
}

const sharedCorpus = "../../../shared/data/contracts/"

func readShared[T any](t *testing.T, name string) (value T) {
	t.Helper()
	data, err := os.ReadFile(sharedCorpus + name)
	if err != nil {
		t.Skip("the sample contracts are not in ../shared, beside the checkout")
	}
	must(t, json.Unmarshal(data, &value))
	return value
}

func TestSampleCorpusGivesItsReport(t *testing.T) {
	want := readShared[Report](t, "expected.json")
	base, _, err := snapfile.Read(sharedCorpus+"base.json", nil)
	must(t, err)
	head, _, err := snapfile.Read(sharedCorpus+"head.json", nil)
	must(t, err)
	got, err := Sweep(t.Context(), sharedCorpus, base, head)
	must(t, err)
	want.Provenance, want.Notices = got.Provenance, got.Notices
	if !reflect.DeepEqual(*got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestSampleCorpusStates(t *testing.T) {
	// Agentic Foundry also tells a draft that is ready to authorize from one that is not.
	names := map[state][]string{
		draft: {"DRAFT", "CONTRACT_FROZEN"}, authorized: {"AUTHORIZED"},
		contractChanged: {"RE_BASELINE_NEEDED"}, specChanged: {"RE_BASELINE_NEEDED"},
	}
	want := readShared[map[string]string](t, "states.json")
	c, err := openCorpus(sharedCorpus)
	must(t, err)
	defer c.root.Close()
	var found listing
	must(t, c.walk(t.Context(), ".", &found))
	got := map[string]state{}
	for _, path := range found.contracts {
		e, err := c.load(path)
		must(t, err)
		got[e.specRef] = e.state
	}
	for spec, name := range want {
		if !slices.Contains(names[got[spec]], name) {
			t.Errorf("%s is %v, want %s", spec, names[got[spec]], name)
		}
	}
}
