package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/textfile"
)

// KeptDir is the folder, in the configuration's, that keeps the overrides for
// downloaded modules.
const KeptDir = ".planblame/overrides"

const overrideSuffix = "_override.tf"

// OverrideFile names the file that holds the overrides for the downloaded module
// with that key. Terragrunt itself copies the one for a unit's source.
func OverrideFile(key string) string {
	if key == "" {
		return "planblame" + overrideSuffix
	}
	return KeptDir + "/" + key + overrideSuffix
}

// KeptKey returns the key of the module that a kept file is for.
func KeptKey(name string) (key string, ok bool) {
	name, kept := strings.CutPrefix(name, KeptDir+"/")
	key, ok = strings.CutSuffix(name, overrideSuffix)
	return key, kept && ok && key != ""
}

// InstalledName is the name of a kept file inside its module.
func InstalledName(key string) string { return "planblame_" + key + overrideSuffix }

// override appends a block with those members to the overrides of the instance's
// module. Later blocks for one resource compound with earlier ones.
func override(instance *config.Instance, members []string, why string) Edit {
	address := instance.Address
	text := fmt.Sprintf("resource %q %q {\n%s\n%s\n}\n", address.Type, address.Name, commentLine(why), strings.Join(members, "\n"))
	return Edit{File: OverrideFile(address.Module.Key()), Start: atEnd, End: atEnd, Text: formatted(text)}
}

// restated spells one argument of a block, or all its nested blocks of one name,
// as the edits would leave them. An override replaces them whole.
func restated(block *config.Block, name string, edits []Edit) (string, error) {
	if expr := block.Arguments[name]; expr != nil {
		text, err := editedText(expr.File, expr.Range(), edits)
		return name + " = " + text, err
	}
	var texts []string
	for _, nested := range block.Nested(name) {
		if nested.Syntax == nil {
			return "", errNoPlace
		}
		text, err := editedText(nested.File, nested.Syntax.Range(), edits)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	if at := slices.IndexFunc(edits, func(edit Edit) bool { return edit.sets == name }); texts == nil && at >= 0 && block.Syntax != nil {
		return withoutComments(edits[at].member), nil
	}
	if texts == nil {
		return "", errNoPlace
	}
	return strings.Join(texts, "\n"), nil
}

// editedText returns a range of a file with the edits inside it applied.
func editedText(file *config.File, r hcl.Range, edits []Edit) (string, error) {
	if file.IsJSON() {
		return "", errNoPlace
	}
	var inside []Edit
	for _, edit := range edits {
		if edit.File == file.Name && edit.Start >= r.Start.Byte && edit.End <= r.End.Byte && edit.sets != "#" {
			edit.Start, edit.End = edit.Start-r.Start.Byte, edit.End-r.Start.Byte
			inside = append(inside, edit)
		}
	}
	text, err := splice(r.SliceBytes(file.Source), inside)
	return textfile.Unix(text), err
}
