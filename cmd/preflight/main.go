// Command preflight finds claims in docs that the repository has made false.
package main

import (
	"os"

	"github.com/preflight/preflight/internal/cli/preflight"
)

func main() { os.Exit(preflight.Main()) }
