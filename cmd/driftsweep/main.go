// Command driftsweep names everything that a migration has made stale.
package main

import (
	"os"

	"github.com/preflight/preflight/internal/cli/driftsweep"
)

func main() { os.Exit(driftsweep.Main()) }
