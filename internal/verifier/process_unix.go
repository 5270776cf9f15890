//go:build unix

package verifier

import (
	"os/exec"
	"path/filepath"
	"syscall"
)

func executableIn(dir, name string) (string, bool) {
	file, err := exec.LookPath(filepath.Join(dir, name))
	return file, err == nil
}

func killGroupOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
