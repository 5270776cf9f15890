package scanner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/preflight/preflight/internal/text"
)

// byteRule reports each c, from the last to the first.
func byteRule(id string, c byte) Rule {
	return Rule{ID: id, Run: func(p *Pass) {
		for i, b := range slices.Backward(p.Text) {
			if b == c {
				p.Report(Match{Start: i, End: i + 1, Message: fmt.Sprint("file ", p.Index)})
			}
		}
	}}
}

var eights = []Rule{byteRule("eight", '8')}

func numbered(contents ...string) (fstest.MapFS, []string) {
	fsys, paths := fstest.MapFS{}, make([]string, len(contents))
	for i, content := range contents {
		paths[i] = fmt.Sprintf("%03d.md", i)
		fsys[paths[i]] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys, paths
}

func mustScan(t *testing.T, fsys fs.FS, paths []string, rules []Rule, opts Options) *Result {
	t.Helper()
	result, err := Scan(t.Context(), fsys, paths, rules, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOrderIsPathOffsetRule(t *testing.T) {
	fsys, paths := numbered(slices.Repeat([]string{"8 9\n8"}, 50)...)
	var want []string
	for i, path := range paths {
		for _, at := range []string{"1:1 b", "1:1 c", "1:3 a", "2:1 b", "2:1 c"} {
			want = append(want, fmt.Sprintf("%s:%s file %d", path, at, i))
		}
	}
	rules := []Rule{byteRule("c", '8'), byteRule("a", '9'), byteRule("b", '8')}
	for _, workers := range []int{0, 1, 7, 100} {
		var got []string
		for _, c := range mustScan(t, fsys, paths, rules, Options{Workers: workers}).Candidates {
			got = append(got, fmt.Sprintf("%s:%d:%d %s %s", c.Path, c.Line, c.Column, c.Rule, c.Message))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d workers: got %q", workers, got)
		}
	}
}

func TestEveryWayOfSavingGivesTheSameCandidate(t *testing.T) {
	const doc = "# T\n café 8 \n"
	crlf := strings.ReplaceAll(doc, "\n", "\r\n")
	contents := []string{doc, crlf, "\ufeff" + doc, strings.TrimSpace(doc), strings.Replace(doc, "é", "\xe9", 1)}
	for _, enc := range []text.Encoding{text.UTF16LE, text.UTF16BE} {
		raw, err := text.Encode("\ufeff"+crlf, enc)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(raw))
	}
	fsys, paths := numbered(contents...)
	want := &Result{Files: len(paths)}
	for i, path := range paths {
		want.Candidates = append(want.Candidates, Candidate{
			Rule: "eight", Path: path, Line: 2, Column: 7, Text: "café 8",
			LineHash: text.LineHash([]byte("café 8")), Message: fmt.Sprint("file ", i),
		})
	}
	if got := mustScan(t, fsys, paths, eights, Options{Workers: 1}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestSkipped(t *testing.T) {
	for _, limit := range []int{20, firstRead, firstRead + 20} {
		full := strings.Repeat("a", limit-1) + "8"
		fsys, paths := numbered(full, full+"a", "8\x00", "\x00"+full, "8\x00 \x00a\x00", "")
		got := mustScan(t, fsys, paths, eights, Options{MaxFileSize: int64(limit)})
		want := []Skipped{
			{Path: "001.md", Reason: fmt.Sprintf("larger than the limit of %d bytes", limit), TooLarge: true},
			{Path: "002.md", Reason: "binary"},
			{Path: "003.md", Reason: "binary"},
			{Path: "004.md", Reason: "UTF-16 without a byte order mark; save the file as UTF-8"},
		}
		if !slices.Equal(got.Skipped, want) || got.Files != 2 || len(got.Candidates) != 1 || got.Candidates[0].Column != limit {
			t.Errorf("limit %d: got %+v", limit, got)
		}
	}
}

func TestLargestLimit(t *testing.T) {
	fsys, paths := numbered(strings.Repeat("a", 2*firstRead) + "8")
	if got := mustScan(t, fsys, paths, eights, Options{MaxFileSize: math.MaxInt64}); len(got.Candidates) != 1 {
		t.Errorf("got %+v", got)
	}
}

// watchedFS notes what Scan does with a file system that has ReadInto.
type watchedFS struct {
	fstest.MapFS
	offered []int // the capacity of each buffer
	read    int
}

func (w *watchedFS) Open(string) (fs.File, error) { return nil, errors.New("opened") }

func (w *watchedFS) ReadInto(path string, buf []byte, limit int64) ([]byte, error) {
	content, err := plainFS{w.MapFS}.ReadInto(path, buf, limit)
	w.offered = append(w.offered, cap(buf))
	w.read += len(content)
	return content, err
}

func TestOnlyIrregularFilesGoUnopened(t *testing.T) {
	fsys := &watchedFS{MapFS: fstest.MapFS{
		"dir/a.md": {Data: []byte("8")},
		"link":     {Mode: fs.ModeSymlink, Data: []byte("dir/a.md")},
		"pipe":     {Mode: fs.ModeNamedPipe},
	}}
	// This hides ReadInto, and keeps the Open that fails.
	plain := struct{ fs.ReadLinkFS }{fsys}
	got := mustScan(t, plain, []string{"dir", "link", "pipe"}, eights, Options{})
	if len(got.Skipped) != 3 || got.Skipped[2] != (Skipped{Path: "pipe", Reason: "not a regular file"}) {
		t.Errorf("got %+v", got)
	}
	if _, err := Scan(t.Context(), plain, []string{"dir/a.md"}, eights, Options{}); err == nil {
		t.Error("a regular file was not opened")
	}
}

func TestBuffersAreReusedUnlessOversized(t *testing.T) {
	files, paths := numbered("8", strings.Repeat("a", keptBuffer+1), "8")
	fsys := &watchedFS{MapFS: files}
	mustScan(t, fsys, paths, eights, Options{Workers: 1})
	if fsys.offered[1] == 0 || fsys.offered[len(fsys.offered)-1] > keptBuffer {
		t.Errorf("buffers of %v bytes", fsys.offered)
	}
}

func TestLargeBinaryIsNotReadWhole(t *testing.T) {
	files, paths := numbered(strings.Repeat("\x00", 3*firstRead))
	fsys := &watchedFS{MapFS: files}
	if mustScan(t, fsys, paths, eights, Options{}); fsys.read > firstRead+1 {
		t.Errorf("read %d bytes", fsys.read)
	}
}

func TestFirstUnreadableFileIsTheError(t *testing.T) {
	fsys, paths := numbered(slices.Repeat([]string{"8"}, 100)...)
	for _, path := range paths[40:] {
		delete(fsys, path)
	}
	for range 50 {
		result, err := Scan(t.Context(), fsys, paths, eights, Options{Workers: 8})
		if result != nil || !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "cannot read 040.md: ") {
			t.Fatalf("got %v, %v", result, err)
		}
	}
}

func TestMisuseIsAnError(t *testing.T) {
	fsys, paths := numbered("8")
	for _, tt := range []struct {
		rule Rule
		opts Options
		want string
	}{
		{Rule{ID: "idle"}, Options{}, `rule "idle" has no Run`},
		{Rule{ID: "far", Run: func(p *Pass) { p.Report(Match{End: 2}) }}, Options{}, `000.md: rule "far" reported bytes 0 to 2 of 1`},
		{eights[0], Options{Workers: -1}, "cannot be negative"},
		{eights[0], Options{MaxFileSize: -1}, "cannot be negative"},
	} {
		if _, err := Scan(t.Context(), fsys, paths, []Rule{tt.rule}, tt.opts); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want %q", err, tt.want)
		}
	}
}

func TestCancellingStopsTheScan(t *testing.T) {
	fsys, paths := numbered("a", "b", "c")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runs := 0
	rule := Rule{ID: "stop", Run: func(*Pass) { runs++; cancel() }}
	if _, err := Scan(ctx, fsys, paths, []Rule{rule}, Options{Workers: 1}); !errors.Is(err, context.Canceled) || runs != 1 {
		t.Errorf("got %v after %d files", err, runs)
	}
}
