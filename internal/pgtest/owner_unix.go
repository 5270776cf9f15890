//go:build unix

package pgtest

import (
	"os"
	"syscall"
)

const nobody = 65534

// handOver returns how to run the server's programs. They refuse to run as root,
// so root gives them, and dir, to an unprivileged user.
func handOver(dir string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return &syscall.SysProcAttr{}, nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, os.Chown(dir, nobody, nobody)
}
