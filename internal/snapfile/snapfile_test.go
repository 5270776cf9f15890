package snapfile

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/preflight/preflight/snapshot"
)

var sample = snapshot.New(map[string][]string{"public.orders": {"id", "total"}}, []string{"web"})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compressed(t testing.TB, extension string, data []byte) []byte {
	t.Helper()
	data, err := compress(extension, data)
	must(t, err)
	return data
}

func expectSample(t *testing.T, path string, stdin []byte) {
	t.Helper()
	if got, notices, err := Read(path, bytes.NewReader(stdin)); !reflect.DeepEqual(got, sample) || notices != nil {
		t.Errorf("%s: got %+v, %q, %v", path, got, notices, err)
	}
}

func expectFault(t *testing.T, path string, stdin []byte, want string) {
	t.Helper()
	if got, _, err := Read(path, bytes.NewReader(stdin)); got != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	for name, magic := range map[string]string{"s.json": "{", "s.json.gz": "\x1f\x8b", "S.ZST": "\x28\xb5\x2f\xfd"} {
		path := filepath.Join(t.TempDir(), name)
		must(t, Write(path, sample))
		data, err := os.ReadFile(path)
		must(t, err)
		if !bytes.HasPrefix(data, []byte(magic)) || !bytes.Equal(data, compressed(t, name, sample.Marshal())) {
			t.Errorf("%s holds %q", name, data)
		}
		expectSample(t, path, nil)
		expectSample(t, "-", data)
	}
}

func TestSkippableZstdFrame(t *testing.T) {
	expectSample(t, "-", append([]byte("\x50\x2a\x4d\x18\x01\x00\x00\x00x"), compressed(t, ".zst", sample.Marshal())...))
}

func TestProcessSubstitution(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe has no path here")
	}
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	_, err = writer.Write(compressed(t, ".gz", sample.Marshal()))
	must(t, err)
	must(t, writer.Close())
	expectSample(t, "/dev/fd/"+strconv.Itoa(int(reader.Fd())), nil)
}

func TestWrongSignatureIsANotice(t *testing.T) {
	s, notices, err := Read("-", strings.NewReader(strings.Replace(string(sample.Marshal()), "web", "api", 1)))
	must(t, err)
	if s.Modules[0] != "api" || len(notices) != 1 || !strings.HasPrefix(notices[0], "stdin: the signature does not match") {
		t.Errorf("got %+v and %q", s, notices)
	}
}

func TestFaults(t *testing.T) {
	dir := t.TempDir()
	expectFault(t, dir, nil, dir+": it is a directory; name a file")
	expectFault(t, filepath.Join(dir, "absent.json"), nil, "absent.json: cannot read the snapshot (")
	expectFault(t, "-", nil, "stdin:1: the snapshot is empty")
	for _, c := range codecs {
		data := compressed(t, c.extension, sample.Marshal())
		for size := 4; size < len(data); size++ {
			expectFault(t, "-", data[:size], "stdin: the "+c.name+" data is damaged or cut short")
		}
		data[len(data)/2] ^= 1
		expectFault(t, "-", data, "stdin: the "+c.name+" data is damaged")
	}
	expectFault(t, "-", []byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"), "its zstd window is over the limit of 256 MiB")
}

func TestTooMuchIsRefusedWithoutBeingHeld(t *testing.T) {
	large := filepath.Join(t.TempDir(), "large.json")
	must(t, os.WriteFile(large, nil, 0o666))
	must(t, os.Truncate(large, maxSize+1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	expectFault(t, large, nil, "large.json: it is over the limit of 256 MiB")
	for _, c := range codecs {
		mebibyte := compressed(t, c.extension, bytes.Repeat([]byte(" "), 1<<20))
		expectFault(t, "-", bytes.Repeat(mebibyte, 257), "stdin: it expands past the limit of 256 MiB")
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxSize/4 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range codecs {
		f.Add(compressed(f, c.extension, sample.Marshal()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _, err := Read("-", bytes.NewReader(data))
		if (s == nil) == (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "stdin:") {
			t.Errorf("got %v and %v", s, err)
		}
	})
}
