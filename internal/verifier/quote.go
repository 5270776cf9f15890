package verifier

import "strings"

// Quote returns word as POSIX sh, bash, zsh and Run all read it back.
//
// It holds for any bytes but NUL, which no argument can contain. Newlines,
// control characters and invalid UTF-8 stay as they are between the quotes,
// because $'\n' is not portable; such a result does not fit on one line of a
// report. Quoting does not stop a program from reading "-x" as a flag.
func Quote(word string) string {
	// zsh expands a leading = to the path of a command.
	if word != "" && word[0] != '=' && strings.Trim(word, plainBytes) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

const plainBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@"
