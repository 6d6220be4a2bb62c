package fix

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// commentLine makes a comment that nothing in why can break out of.
func commentLine(why string) string {
	why = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, why)
	return "# " + strings.ReplaceAll(why, "*/", "* /")
}

func lineStart(source []byte, at int) int { return bytes.LastIndexByte(source[:at], '\n') + 1 }

// lineEnd returns where the line's ending starts.
func lineEnd(source []byte, at int) int {
	if end := bytes.IndexAny(source[at:], "\r\n"); end >= 0 {
		return at + end
	}
	return len(source)
}

// indentAt returns the indentation of the line that holds at.
func indentAt(source []byte, at int) string {
	line := source[lineStart(source, at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func startsLine(source []byte, at int) bool {
	return lineStart(source, at)+len(indentAt(source, at)) == at
}

// indented puts indent before each line of text, and ends the last.
func indented(text, indent string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			b.WriteString(indent + line)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func formatted(text string) string { return string(hclwrite.Format([]byte(text))) }

func insert(file *config.File, at int, text string) Edit {
	return Edit{File: file.Name, Start: at, End: at, Text: text}
}

func replace(file *config.File, r hcl.Range, text string) Edit {
	return Edit{File: file.Name, Start: r.Start.Byte, End: r.End.Byte, Text: text}
}

// rewrite puts text in an expression's place, with a comment that says why.
func rewrite(expr config.Expr, text, why string) []Edit {
	return append(explain(expr.File, expr.Range(), why), replace(expr.File, expr.Range(), text))
}

// explain comments on the line where r starts: at its end if that is free, since
// a line of its own would upset the alignment that `fmt` keeps.
func explain(file *config.File, r hcl.Range, why string) []Edit {
	if file.IsJSON() {
		return nil
	}
	source, end := file.Source, lineEnd(file.Source, r.Start.Byte)
	edit := insert(file, end, " "+commentLine(why))
	if r.End.Byte > end || strings.Trim(string(source[r.End.Byte:end]), " \t,)]}") != "" {
		edit = insert(file, lineStart(source, r.Start.Byte), indentAt(source, r.Start.Byte)+commentLine(why)+"\n")
		edit.order = 1
	}
	edit.sets = "#"
	return []Edit{edit}
}

// addMember puts an argument or a block, with its comment, at the end of a block.
func addMember(block *config.Block, name, text, why string) []Edit {
	file, syntax := block.File, block.Syntax
	source, open, closing := file.Source, syntax.OpenBraceRange.End.Byte, syntax.CloseBraceRange.Start.Byte
	outer := indentAt(source, syntax.TypeRange.Start.Byte)
	inner, filled := innerIndent(source, syntax, outer)
	member := commentLine(why) + "\n" + formatted(text)
	added := insert(file, lineStart(source, closing), indented(member, inner))
	added.sets, added.member = name, member
	if startsLine(source, closing) {
		if filled && separator(source[:added.Start]) != "" {
			added.Text = "\n" + added.Text
		}
		return []Edit{added}
	}
	// A block on one line holds one argument at most, so it has to be opened up.
	content := source[open:closing]
	end := open + len(bytes.TrimRight(content, " \t"))
	added.Start, added.End, added.Text = end, end, "\n"+strings.TrimSuffix(added.Text, "\n")
	edits := []Edit{{File: file.Name, Start: end, End: closing, Text: "\n" + outer, order: 2}}
	if filled {
		added.Text = "\n" + added.Text
		edits = append(edits, Edit{File: file.Name, Start: open, End: closing - len(bytes.TrimLeft(content, " \t")), Text: "\n" + inner})
	}
	return append(edits, added)
}

// innerIndent returns the indentation of a block's members, and whether it has any.
func innerIndent(source []byte, block *hclsyntax.Block, outer string) (indent string, filled bool) {
	first := len(source)
	for _, attribute := range block.Body.Attributes {
		first = min(first, attribute.SrcRange.Start.Byte)
	}
	for _, nested := range block.Body.Blocks {
		first = min(first, nested.TypeRange.Start.Byte)
	}
	if filled = first < len(source); filled && startsLine(source, first) {
		return indentAt(source, first), true
	}
	return outer + "  ", filled
}

// addItem puts one more item at the start of a list or object in brackets. There
// it needs no comma after the item before it, nor a place among trailing comments.
func addItem(collection config.Expr, empty bool, name, text string) Edit {
	source, r := collection.File.Source, collection.Range()
	at, indent := r.Start.Byte+1, indentAt(source, r.Start.Byte)+"  "
	isObject, isJSON := source[r.Start.Byte] == '{', collection.File.IsJSON()
	comma := ","
	closesOnThisLine := lineEnd(source, at) >= r.End.Byte
	if takesNoTrailingComma := isJSON || closesOnThisLine; empty && takesNoTrailingComma {
		comma = ""
	}
	edit := insert(collection.File, at, text+comma)
	switch ownLine := len(bytes.TrimSpace(source[at:lineEnd(source, at)])) == 0; {
	case ownLine && isObject && !isJSON:
		edit.Text = "\n" + indent + text
	case ownLine:
		edit.Text = "\n" + indent + text + comma
	case source[at] == ' ':
		edit.Text = " " + edit.Text
	case !empty:
		edit.Text += " "
	}
	edit.sets, edit.member = name, text
	return edit
}

// memberText spells an argument, or nested blocks without what stands for absent.
func memberText(name string, value plan.Value) string {
	if !value.IsBlocks() {
		return name + " = " + value.String()
	}
	var blocks []string
	for _, item := range value.Items() {
		lines := []string{name + " {"}
		for key, field := range item.Fields() {
			if !field.IsZero() {
				lines = append(lines, memberText(key, field))
			}
		}
		blocks = append(blocks, strings.Join(append(lines, "}"), "\n"))
	}
	return strings.Join(blocks, "\n")
}

// wrapped puts value at path inside new lists and objects.
func wrapped(path plan.Path, value plan.Value) (plan.Value, bool) {
	if len(path) == 0 {
		return value, true
	}
	inner, ok := wrapped(path[1:], value)
	if path[0].IsIndex {
		return plan.List(inner), ok && path[0].Index == 0
	}
	return plan.Object(map[string]plan.Value{path[0].Name: inner}), ok
}

// isLiteral reports whether replacing an expression loses no reference and no call.
func isLiteral(expr hcl.Expression) bool {
	_, diagnostics := expr.Value(&hcl.EvalContext{})
	return !diagnostics.HasErrors()
}
