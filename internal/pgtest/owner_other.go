//go:build !unix

package pgtest

import (
	"fmt"
	"syscall"
)

func handOver(string) (*syscall.SysProcAttr, error) {
	return nil, fmt.Errorf("%w: the server is started only on Unix", ErrUnavailable)
}
