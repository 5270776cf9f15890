//go:build !cgo

package replay

import (
	"errors"
	"testing"
)

func TestRunSaysThatItHasNoParser(t *testing.T) {
	if _, err := Run(nil); !errors.Is(err, ErrNoParser) {
		t.Errorf("got %v", err)
	}
}
