//go:build !linux && !darwin

package tree

func (d disk) read(e entry, buf []byte, n int64) ([]byte, int64, error) {
	return d.readPortably(e.path, buf, n)
}
