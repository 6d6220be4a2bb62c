// Package lockfile reads and edits the dependency lock file as bytes.
package lockfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/textfile"
)

// Name is the lock file's name in a configuration's folder.
const Name = ".terraform.lock.hcl"

// Parse returns the locked version of each provider, by its full address in
// lower case.
func Parse(data []byte) (map[string]string, error) {
	blocks, err := providerBlocks(data)
	if err != nil {
		return nil, err
	}
	versions := make(map[string]string, len(blocks))
	for _, block := range blocks {
		address := strings.ToLower(block.Labels[0])
		line := block.TypeRange.Start.Line
		if _, seen := versions[address]; seen {
			return nil, damaged(line, fmt.Sprintf("provider %q is locked twice", address))
		}
		version, ok := versionOf(block)
		if !ok {
			return nil, damaged(line, fmt.Sprintf("provider %q has no version", address))
		}
		versions[address] = version
	}
	return versions, nil
}

var writtenBy = regexp.MustCompile(`\A\s*# This file is maintained automatically by "(terraform|tofu) init"`)

// Engine returns "terraform" or "tofu" if the header says which wrote the file, and else "".
func Engine(data []byte) string {
	if match := writtenBy.FindSubmatch(textfile.Decode(data)); match != nil {
		return string(match[1])
	}
	return ""
}

// Block returns the byte range of a provider's block, from the word
// "provider" to the closing brace.
func Block(data []byte, address string) (start, end int, found bool) {
	blocks, _ := providerBlocks(data) // A damaged file has no blocks.
	for _, block := range blocks {
		if strings.EqualFold(block.Labels[0], address) {
			return block.Range().Start.Byte, block.Range().End.Byte, true
		}
	}
	return 0, 0, false
}

// Pin reduces a provider's block to the version, or appends such a block.
// Every other byte stays. The engine's next init adds the checksums.
func Pin(data []byte, address, version string) []byte {
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	block := "provider " + quote(address) + " {" + newline + "  version = " + quote(version) + newline + "}"
	if start, end, found := Block(data, address); found {
		return slices.Concat(data[:start], []byte(block), data[end:])
	}
	if len(data) > 0 {
		block = newline + block
	}
	return slices.Concat(data, []byte(block+newline))
}

func providerBlocks(data []byte) ([]*hclsyntax.Block, error) {
	file, diagnostics := hclsyntax.ParseConfig(data, Name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		line := 1
		if subject := diagnostics[0].Subject; subject != nil {
			line = subject.Start.Line
		}
		return nil, damaged(line, diagnostics[0].Summary)
	}
	return slices.DeleteFunc(file.Body.(*hclsyntax.Body).Blocks, func(block *hclsyntax.Block) bool {
		return block.Type != "provider" || len(block.Labels) != 1
	}), nil
}

func versionOf(block *hclsyntax.Block) (string, bool) {
	attribute, ok := block.Body.Attributes["version"]
	if !ok {
		return "", false
	}
	value, diagnostics := attribute.Expr.Value(nil)
	if diagnostics.HasErrors() || value.Type() != cty.String || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

func damaged(line int, reason string) error {
	return fmt.Errorf("%s:%d: %s; restore the file, or delete it and run init", Name, line, reason)
}

func quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}
