package verifier

import (
	"os"
	"os/exec"
	"path/filepath"
)

// executableIn takes only an .exe, since a shell runs a .bat or a .cmd.
func executableIn(dir, name string) (string, bool) {
	// The find.exe beside cmd.exe is another program, which reads every operand as a file.
	if _, err := os.Stat(filepath.Join(dir, "cmd.exe")); err == nil && name == "find" {
		return "", false
	}
	file := filepath.Join(dir, name+".exe")
	info, err := os.Stat(file)
	return file, err == nil && !info.IsDir()
}

// killGroupOnCancel keeps the default, which kills the program alone: Windows
// has no signal that kills a group.
func killGroupOnCancel(*exec.Cmd) {}
