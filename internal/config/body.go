package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a block of either syntax. Without a schema, JSON cannot tell nested
// blocks from arguments, so there only the language's own blocks are Blocks.
type Block struct {
	Type      string
	Labels    []string
	Arguments map[string]*Expr
	Blocks    []*Block

	File     *File
	Location Location
	// Syntax is nil unless the block is written in the native syntax.
	Syntax *hclsyntax.Block
}

// jsonBlocks gives, for each kind of block, the blocks in it and their label counts.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "locals": 0, "terraform": 0,
		"moved": 0, "removed": 0,
	},
	"resource":  {"dynamic": 1, "lifecycle": 0, "provisioner": 1, "connection": 0},
	"data":      {"dynamic": 1, "lifecycle": 0},
	"removed":   {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"provider":  {"dynamic": 1},
	"dynamic":   {"content": 0},
	"content":   {"dynamic": 1},
	"terraform": {"required_providers": 0},
}

// top returns the file's own arguments and blocks.
func (f *File) top() *Block {
	block := &Block{File: f, Location: Location{File: f.Name, Line: 1}}
	block.fill(f.Body)
	return block
}

func (b *Block) fill(body hcl.Body) {
	b.Arguments = map[string]*Expr{}
	native, ok := body.(*hclsyntax.Body)
	if !ok {
		b.fillFromJSON(body)
		return
	}
	for name, attribute := range native.Attributes {
		b.Arguments[name] = &Expr{attribute.Expr, b.File}
	}
	for _, nested := range native.Blocks {
		b.add(nested.AsHCLBlock()).Syntax = nested
	}
}

func (b *Block) fillFromJSON(body hcl.Body) {
	var schema hcl.BodySchema
	for name, labels := range jsonBlocks[b.Type] {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: make([]string, labels)})
	}
	content, rest, _ := body.PartialContent(&schema)
	for _, nested := range content.Blocks {
		b.add(nested)
	}
	attributes, _ := rest.JustAttributes()
	for name, attribute := range attributes {
		b.Arguments[name] = &Expr{attribute.Expr, b.File}
	}
}

func (b *Block) add(source *hcl.Block) *Block {
	nested := &Block{Type: source.Type, Labels: source.Labels, File: b.File, Location: locationOf(source.DefRange)}
	nested.fill(source.Body)
	b.Blocks = append(b.Blocks, nested)
	return nested
}

// Name returns the type of the blocks that b stands for, also when it is dynamic.
func (b *Block) Name() string {
	if b.IsDynamic() {
		return b.Labels[0]
	}
	return b.Type
}

// IsDynamic reports whether b is a dynamic block.
func (b *Block) IsDynamic() bool { return b.Type == "dynamic" && len(b.Labels) == 1 }

// Nested returns the static and dynamic blocks of that name, in order.
func (b *Block) Nested(name string) (found []*Block) {
	for _, nested := range b.Blocks {
		if nested.Name() == name {
			found = append(found, nested)
		}
	}
	return found
}

// First returns the first nested block of that name, or an empty block.
func (b *Block) First(name string) *Block {
	if found := b.Nested(name); len(found) > 0 {
		return found[0]
	}
	return &Block{Type: name}
}

// names returns the names of the arguments and nested blocks, in order.
func (b *Block) names() []string {
	names := slices.Collect(maps.Keys(b.Arguments))
	for _, nested := range b.Blocks {
		names = append(names, nested.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// overridden returns b as an override file's block leaves it: arguments and
// whole kinds of nested block are replaced, and lifecycle is merged.
func (b *Block) overridden(override *Block) *Block {
	if b == nil {
		return override
	}
	merged := *b
	merged.Arguments = map[string]*Expr{}
	for name, expr := range b.Arguments {
		if override.Nested(name) == nil {
			merged.Arguments[name] = expr
		}
	}
	maps.Copy(merged.Arguments, override.Arguments)
	merged.Blocks = slices.DeleteFunc(slices.Clone(b.Blocks), func(nested *Block) bool {
		return override.Nested(nested.Name()) != nil || override.Arguments[nested.Name()] != nil
	})
	for _, nested := range override.Blocks {
		if original := b.Nested("lifecycle"); nested.Type == "lifecycle" && original != nil {
			nested = original[0].overriddenLifecycle(nested)
		}
		merged.Blocks = append(merged.Blocks, nested)
	}
	return &merged
}

// overriddenLifecycle keeps what the engines let no override take away.
func (b *Block) overriddenLifecycle(override *Block) *Block {
	merged := b.overridden(override)
	if delete(merged.Arguments, triggeredBy); b.Arguments[triggeredBy] != nil {
		merged.Arguments[triggeredBy] = b.Arguments[triggeredBy]
	}
	if was, now := b.Arguments["ignore_changes"], override.Arguments["ignore_changes"]; was != nil && now != nil {
		entries, notList := hcl.ExprList(now.Expression)
		emptied := len(entries) == 0 && !notList.HasErrors()
		if emptied || hcl.ExprAsKeyword(was.Expression) == "all" {
			merged.Arguments["ignore_changes"] = was
		}
	}
	return merged
}

const triggeredBy = "replace_triggered_by"
