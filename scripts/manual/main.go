// Command manual writes the manual pages and shell completions that a release
// archive holds, from the command tree itself.
//
//	go run ./scripts/manual FOLDER
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/planblame/planblame/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./scripts/manual FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	man, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Root()
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "planblame", Manual: "planblame manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "planblame.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_planblame")),
		root.GenFishCompletionFile(filepath.Join(completions, "planblame.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "planblame.ps1")),
	)
}
