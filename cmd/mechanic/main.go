// Command mechanic keeps a codebase working while its developer works.
package main

import (
	"os"

	"mechanic/internal/cli"
)

func main() { os.Exit(cli.Main()) }
