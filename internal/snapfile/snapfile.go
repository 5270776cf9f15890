// Package snapfile reads and writes snapshot files, plain or compressed.
package snapfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/snapshot"
)

// maxSize bounds a snapshot, both as it is stored and once it is expanded.
const maxSize = 256 << 20

var errTooLarge = fmt.Errorf("the limit of %d MiB for a snapshot; check that it is the right file", maxSize>>20)

// Read reads the snapshot at path, or on stdin if that is "-". gzip and zstd are
// known by their first bytes. The notices are lines for stderr.
func Read(path string, stdin io.Reader) (s *snapshot.Snapshot, notices []string, err error) {
	var data []byte
	name := path
	if path == "-" {
		name = "stdin"
		data, err = readBounded(stdin)
	} else {
		data, err = readFile(path)
	}
	if err == nil {
		data, err = expand(data)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if s, err = snapshot.Parse(name, data); err != nil {
		return nil, nil, err
	}
	if !s.SignatureMatches() {
		notices = []string{name + ": the signature does not match the content, which is used as it stands; if no edit was meant, make the snapshot again"}
	}
	return s, notices, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, unreadable(err)
	case info.IsDir():
		return nil, errors.New("it is a directory; name a file that `driftsweep snapshot` wrote")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is over %w", errTooLarge)
	}
	return readBounded(file)
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	switch {
	case err != nil:
		return nil, unreadable(err)
	case len(data) > maxSize:
		return nil, fmt.Errorf("it is over %w", errTooLarge)
	}
	return data, nil
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read the snapshot (%w); check the path, or make one with `driftsweep snapshot -o FILE`", err)
}

// Write saves a snapshot atomically, compressed if path ends in .gz or .zst. The
// same snapshot always gives the same bytes.
func Write(path string, s *snapshot.Snapshot) error {
	data, err := compress(path, s.Marshal())
	if err != nil {
		return fmt.Errorf("%s: cannot compress the snapshot (%w); name a plain .json file", path, err)
	}
	return atomicfile.Write(path, data)
}
