// Planblame says for each change in a Terraform or OpenTofu plan whether anybody
// asked for it and what caused it.
package main

import (
	"os"

	"github.com/planblame/planblame/internal/cli"
)

func main() { os.Exit(cli.Main()) }
