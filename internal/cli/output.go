package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/preflight/preflight/internal/plain"
)

// Print sends what write produces to stdout.
func Print(cmd *cobra.Command, write func(io.Writer) error) error {
	// A reader that stalls blocks the write, and Ctrl-C must end the run even so.
	done := make(chan error, 1)
	go func() {
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		err := write(out)
		if err == nil {
			err = out.Flush()
		}
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return cmd.Context().Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("cannot write the output: %w; make room for it, or send it elsewhere", err)
		}
		return nil
	}
}

// stdout takes a reader that has gone away for no error. A full disk is one.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if isClosedPipe(err) {
		return len(p), nil
	}
	return n, err
}

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}

// PrintLines prints lines that may hold scanned text.
func PrintLines(cmd *cobra.Command, lines ...string) error {
	return Print(cmd, func(w io.Writer) error {
		for _, line := range lines {
			if _, err := fmt.Fprintln(w, plain.Terminal(line)); err != nil {
				return err
			}
		}
		return nil
	})
}

// PrintText prints text that is already safe to print.
func PrintText(cmd *cobra.Command, text string) error {
	return Print(cmd, func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
}

// PrintJSON prints one indented document.
func PrintJSON[T any](cmd *cobra.Command, document T) error {
	return Print(cmd, func(w io.Writer) error {
		encoder := plain.NewJSONEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(document)
	})
}

// CheckFormat refuses a --format that a command does not have.
func CheckFormat(format string, formats ...string) error {
	if !slices.Contains(formats, format) {
		return fmt.Errorf("--format: %q is not a format of this command; use %s", format, strings.Join(formats, " or "))
	}
	return nil
}

// Columns lines up rows of cells.
func Columns(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], len([]rune(plain.Terminal(cell))))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], plain.Terminal(cell))
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

func wantsColour() bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal()
}

// IsTerminal reports whether stdout is one.
func IsTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }
