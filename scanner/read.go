package scanner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/preflight/preflight/internal/text"
)

const (
	// firstRead is how much is read before a file is known to be text, so that
	// a large binary costs little.
	firstRead = 1 << 20
	// keptBuffer is the largest buffer that a worker keeps for the next file.
	keptBuffer = 4 << 20
)

var errNotRegular = errors.New("not a regular file")

type readerInto interface {
	ReadInto(path string, buf []byte, limit int64) ([]byte, error)
}

// A reader reads and decodes files, each into the memory of the one before.
type reader struct {
	source       readerInto
	limit        int64
	raw, decoded []byte
}

func newReader(fsys fs.FS, limit int64) *reader {
	source, ok := fsys.(readerInto)
	if !ok {
		source = plainFS{fsys}
	}
	return &reader{source: source, limit: limit}
}

// read returns the text of a file, or why it has none to scan.
func (r *reader) read(path string) ([]byte, *Skipped, error) {
	if cap(r.raw) > keptBuffer || cap(r.decoded) > keptBuffer {
		r.raw, r.decoded = nil, nil
	}
	raw, err := r.source.ReadInto(path, r.raw[:0], firstRead)
	if err == nil && len(raw) > firstRead && r.limit > firstRead && text.Sniff(raw) == nil {
		raw, err = r.source.ReadInto(path, raw[:0], r.limit)
	}
	if errors.Is(err, errNotRegular) {
		return nil, &Skipped{Path: path, Reason: err.Error()}, nil
	}
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	r.raw = raw
	content, skipped := r.decode(path)
	return content, skipped, nil
}

func (r *reader) decode(path string) ([]byte, *Skipped) {
	if int64(len(r.raw)) > r.limit && text.Sniff(r.raw) == nil {
		reason := fmt.Sprintf("larger than the limit of %d bytes", r.limit)
		return nil, &Skipped{Path: path, Reason: reason, TooLarge: true}
	}
	content, _, err := text.Decode(r.raw, &r.decoded)
	if err != nil {
		return nil, &Skipped{Path: path, Reason: err.Error()}
	}
	return content, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	wayOut := "make it readable, or exclude it from the scan"
	if errors.Is(err, fs.ErrNotExist) {
		wayOut = "check the path, or scan again if it was just removed"
	}
	return fmt.Errorf("cannot read %s: %w; %s", path, err, wayOut)
}

// plainFS gives ReadInto to a file system that lacks it.
type plainFS struct{ fsys fs.FS }

func (p plainFS) ReadInto(path string, buf []byte, limit int64) ([]byte, error) {
	// Opening a named pipe would block, so look first.
	info, err := fs.Lstat(p.fsys, path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	file, err := p.fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(buf[:0])
	content.Grow(int(max(0, min(info.Size(), limit+1))) + bytes.MinRead)
	_, err = content.ReadFrom(io.LimitReader(file, limit+1))
	return content.Bytes(), err
}
