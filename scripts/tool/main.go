// Command tool prints the path of a pinned engine or tool, such as
// golangci-lint, after installing it if need be.
package main

import (
	"fmt"
	"os"

	"github.com/planblame/planblame/e2e/toolchain"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./scripts/tool NAME")
		os.Exit(1)
	}
	name := os.Args[1]
	path, err := toolchain.InstallProgram(name, toolchain.DefaultVersion(name))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(path)
}
