package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// catFile is one `git cat-file --batch`.
type catFile struct {
	*child
	requests io.WriteCloser
	replies  *bufio.Reader
	usable   bool // the last reply was read to its end
}

func startCatFile(ctx context.Context, repo *Repo) (*catFile, error) {
	// Above the threshold git streams a blob, where it would hold it whole.
	c := repo.command(ctx, "-c", "core.bigFileThreshold=8m", "cat-file", "--batch")
	requests, err := c.StdinPipe()
	if err != nil {
		return nil, c.explain(err)
	}
	replies, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return nil, c.explain(err)
	}
	return &catFile{child: c, requests: requests, replies: bufio.NewReaderSize(replies, 64<<10)}, nil
}

func (c *catFile) read(id string, buf []byte, n int64) ([]byte, int64, error) {
	// Past this much, a new process is cheaper than draining the old one.
	const mostToDrain = 4 << 20

	c.usable = false
	if _, err := io.WriteString(c.requests, id+"\n"); err != nil {
		return nil, 0, err
	}
	header, err := c.replies.ReadString('\n')
	if err != nil {
		return nil, 0, err
	}
	lastWord := header[strings.LastIndexByte(header, ' ')+1 : len(header)-1]
	if lastWord == "missing" {
		c.usable = true
		return nil, 0, ErrMissingObject
	}
	size, err := strconv.ParseInt(lastWord, 10, 64)
	if err != nil || size < 0 {
		return nil, 0, fmt.Errorf("unexpected reply %q", header)
	}
	n = min(n, size)
	if buf, err = readExactly(c.replies, buf, n); err != nil {
		return nil, 0, err
	}
	if rest := size - n; rest <= mostToDrain {
		if _, err := c.replies.Discard(int(rest) + len("\n")); err != nil {
			return nil, 0, err
		}
		c.usable = true
	}
	return buf, size, nil
}

// readExactly grows buf in steps, since a damaged object may claim any size.
func readExactly(r io.Reader, buf []byte, n int64) ([]byte, error) {
	const step = 64 << 20
	for buf = buf[:0]; int64(len(buf)) < n; {
		start, more := len(buf), int(min(n-int64(len(buf)), step))
		buf = slices.Grow(buf, more)[:start+more]
		if _, err := io.ReadFull(r, buf[start:]); err != nil {
			return nil, err
		}
	}
	return buf, nil
}

func (c *catFile) stop() {
	_ = c.requests.Close()
	_ = c.Process.Kill()
	_ = c.Wait()
}
