package snapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A codec is one kind of compressed file.
type codec struct {
	name, extension string
	starts          func(data []byte) bool
	reader          func(io.Reader) (io.ReadCloser, error)
	writer          func(io.Writer) (io.WriteCloser, error)
}

var codecs = []codec{
	{
		name: "gzip", extension: ".gz",
		starts: func(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) },
		reader: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
		writer: func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		name: "zstd", extension: ".zst",
		starts: func(data []byte) bool {
			// pzstd starts with a skippable frame, which has a magic number of its own.
			return bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")) ||
				len(data) > 0 && data[0]&0xf0 == 0x50 && bytes.HasPrefix(data[1:], []byte("\x2a\x4d\x18"))
		},
		reader: func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxSize), zstd.WithDecoderLowmem(false))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		},
		writer: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
	},
}

// expand returns data itself unless it is compressed.
func expand(data []byte) ([]byte, error) {
	for _, c := range codecs {
		if !c.starts(data) {
			continue
		}
		// A first pass only measures, so that too much is refused without being held.
		size, err := c.expandTo(io.Discard, data)
		if err != nil {
			return nil, err
		}
		expanded := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = c.expandTo(expanded, data)
		return expanded.Bytes(), err
	}
	return data, nil
}

func (c codec) expandTo(w io.Writer, data []byte) (size int64, err error) {
	r, err := c.reader(bytes.NewReader(data))
	if err == nil {
		defer r.Close()
		size, err = io.Copy(w, io.LimitReader(r, maxSize+1))
	}
	switch {
	case size > maxSize:
		return 0, fmt.Errorf("it expands past %w", errTooLarge)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return 0, fmt.Errorf("its zstd window is over %w, or compress it without --long", errTooLarge)
	case err != nil:
		return 0, fmt.Errorf("the %s data is damaged or cut short (%w); fetch or make the snapshot again", c.name, err)
	}
	return size, nil
}

// compress returns data as a file with path's extension should hold it.
func compress(path string, data []byte) ([]byte, error) {
	for _, c := range codecs {
		if !strings.EqualFold(filepath.Ext(path), c.extension) {
			continue
		}
		var out bytes.Buffer
		w, err := c.writer(&out)
		if err != nil {
			return nil, err
		}
		_, err = w.Write(data)
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	}
	return data, nil
}
