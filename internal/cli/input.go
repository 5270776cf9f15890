package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// maxInput bounds a file that a user or a model wrote.
const maxInput = 16 << 20

// ReadInput reads a file, or stdin for "-", and returns what messages call it.
func ReadInput(cmd *cobra.Command, path string) (name string, data []byte, err error) {
	type result struct {
		data []byte
		err  error
	}
	name = path
	if path == "-" {
		name = "stdin"
	}
	// A terminal or a pipe can block the read, and Ctrl-C must end the run even so.
	done := make(chan result, 1)
	go func() {
		in := cmd.InOrStdin()
		if path != "-" {
			file, err := os.Open(path)
			if err != nil {
				done <- result{nil, err}
				return
			}
			defer file.Close()
			in = file
		}
		data, err := io.ReadAll(io.LimitReader(in, maxInput+1))
		done <- result{data, err}
	}()
	select {
	case <-cmd.Context().Done():
		return name, nil, cmd.Context().Err()
	case r := <-done:
		switch {
		case r.err != nil:
			return name, nil, fmt.Errorf("cannot read %s: %w; name a readable file, or - for stdin", name, r.err)
		case len(r.data) > maxInput:
			return name, nil, fmt.Errorf("%s is over 16 MiB; split it", name)
		}
		return name, r.data, nil
	}
}
