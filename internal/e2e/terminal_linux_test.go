package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what a run that exits 1 shows on a terminal.
func onTerminal(t *testing.T, p *process) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("cannot open a terminal here: %v", err)
	}
	defer screen.Close()
	must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	p.Stdout = terminal
	p.exits(1)
	must(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // a terminal ends with an error, not with EOF
	return string(shown)
}

func TestColourMarksTheClaimOnATerminal(t *testing.T) {
	t.Parallel()
	repo := stalePack(t)
	if shown := onTerminal(t, preflight(t, repo.Dir)); !strings.Contains(shown, "We ship \x1b[1;31m8 skills\x1b[0m.") {
		t.Errorf("the claim is not marked in %q", shown)
	}
	for _, setting := range []string{"NO_COLOR=1", "TERM=dumb"} {
		p := preflight(t, repo.Dir)
		p.Env = append(p.Env, setting)
		if shown := onTerminal(t, p); strings.Contains(shown, "\x1b") || !strings.Contains(shown, "We ship 8 skills.") {
			t.Errorf("with %s the terminal shows %q", setting, shown)
		}
	}
}
