//go:build unix

package agent

import (
	"context"
	"os/exec"
	"sync"
	"syscall"
)

// A group is a process group whose leader kills it when its input closes. The
// system closes that for us however we end, even by SIGKILL.
type group struct {
	id  int
	end func()
}

func newGroup() (*group, error) {
	leader := exec.Command("/bin/sh", "-c", `trap '' HUP INT TERM; read -r _; kill -s KILL 0`)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	return &group{leader.Process.Pid, sync.OnceFunc(func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = lifeline.Close()
		_ = leader.Wait() // it was killed
	})}, nil
}

func (g *group) command(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	return cmd
}

func (*group) start(cmd *exec.Cmd) error { return cmd.Start() }
