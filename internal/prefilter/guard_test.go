//go:build linux || darwin

package prefilter

import (
	"os"
	"syscall"
	"testing"
)

// The text lies against a page that cannot be read, so a stray load faults.
func TestNeverReadsOutsideTheText(t *testing.T) {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Munmap(pages) }()
	page := pages[size : 2*size]
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	for i := range page {
		page[i] = "skills"[i%6]
	}
	for n := range 4 * wordSpan {
		checkAgainstNaive(t, literals("skills", "s"), page[:n])
		checkAgainstNaive(t, literals("skills", "s"), page[size-n:])
	}
}
