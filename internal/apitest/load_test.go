package apitest

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const moduleRoot = "../.."

// A listed package is what `go list` says of one.
type listed struct {
	ImportPath, Export string
	Standard, DepOnly  bool
	CgoFiles           []string
}

// goList lists packages and all that they import, with one more environment variable.
func goList(t *testing.T, env string, args ...string) []listed {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-deps", "-json"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s go list: %v\n%s", env, err, &stderr)
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// publicDirs returns the directories of the packages that another module can
// import. It walks the module itself, since go test drops a cached result only
// for what the test's own process has read.
func publicDirs(t *testing.T) []string {
	t.Helper()
	var dirs []string
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains("/"+name, "/internal/"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(moduleRoot, name), nil, parser.PackageClauseOnly)
		if err == nil && file.Name.Name != "main" {
			dirs = append(dirs, path.Join(moduleRoot, path.Dir(name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// An api is some packages, and the import paths whose types they may name.
type api struct {
	packages []*types.Package
	allowed  map[string]bool
}

func loadPublic(t *testing.T) api { return load(t, publicDirs(t)...) }

// load compiles packages without cgo, and reads their types.
func load(t *testing.T, dirs ...string) api {
	t.Helper()
	packages := goList(t, "CGO_ENABLED=0", append([]string{"-export"}, dirs...)...)
	exports := map[string]string{}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	a := api{allowed: map[string]bool{}}
	for _, p := range packages {
		exports[p.ImportPath], a.allowed[p.ImportPath] = p.Export, p.Standard || !p.DepOnly
		if p.DepOnly {
			continue
		}
		loaded, err := compiled.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		a.packages = append(a.packages, loaded)
	}
	return a
}
