package generator

import (
	"fmt"
	"slices"
	"strings"
)

// A shape is how a block gets its instances.
type shape string

const (
	single     shape = "one instance"
	toggled    shape = "a conditional count"
	counted    shape = "count"
	listed     shape = "count over a list"
	forEachSet shape = "for_each over a set"
	forEachMap shape = "for_each over a map"
)

// A placement is where a block's resource is written.
type placement string

const (
	inRoot         placement = "the root"
	inModule       placement = "a module"
	inNestedModule placement = "a nested module"
	inEachModule   placement = "a repeated module"
)

// A link is how a block's keepers depend on an earlier block.
type link string

const (
	readsID       link = "reads the id of"
	readsPrefix   link = "reads the prefix of"
	throughLookup link = "reads, through a look-up, the id of"
	waitsFor      link = "reads a look-up that depends_on"
)

// A formula is an expression with a %s for each input.
type formula struct {
	format string
	inputs []*input
}

func (f formula) render(out *layout, file string) string {
	var reads []any
	for _, in := range f.inputs {
		reads = append(reads, in.render(out, file))
	}
	return fmt.Sprintf(f.format, reads...)
}

// A block is one resource block, with the modules around it. Each of its three
// arguments forces replacement. Prefix and keepers both hold the block's name and
// the instance's key, so two objects share a value only when they are one object.
type block struct {
	name      string
	kind      string // random_id or random_pet
	file      string
	shape     shape
	placement placement

	instances, prefix, keepers formula
	length                     int

	upstream   *block
	link       link
	referenced bool

	ignoresKeepers      bool
	createBeforeDestroy bool

	absent   bool
	renamed  bool
	rekeyed  bool   // the for_each keys are spelled another way
	shelved  bool   // the block is in a folder that the engine does not read
	handover string // a moved, removed or import block
	verbatim string // stands in for the generated resource
}

// renameSuffix is added to a renamed block's label.
const renameSuffix = "_main"

func (b *block) inputs() []*input {
	return slices.Concat(b.instances.inputs, b.prefix.inputs, b.keepers.inputs)
}

func (b *block) label() string {
	if b.renamed {
		return b.name + renameSuffix
	}
	return b.name
}

// address is that of the resource or, if there is one, of the outermost module call.
func (b *block) address() string { return b.addressOf(b.label()) }

func (b *block) addressOf(label string) string {
	if b.placement == inRoot {
		return b.kind + "." + label
	}
	return "module." + label
}

// blockName finds the block that an instance's address belongs to.
func blockName(address string) string {
	label, _, _ := strings.Cut(strings.Split(address, ".")[1], "[")
	return strings.TrimSuffix(label, renameSuffix)
}

func (b *block) String() string {
	text := fmt.Sprintf("%s in %s", b.shape, b.placement)
	if b.ignoresKeepers {
		text += ", ignores keepers"
	}
	if b.upstream != nil {
		text += fmt.Sprintf(", %s %s", b.link, b.upstream.name)
	}
	return text
}

func (b *block) render(out *layout) {
	out.add(b.file, "%s", b.handover)
	if b.absent {
		return
	}
	if b.verbatim != "" {
		out.add(b.file, "%s", b.verbatim)
		return
	}
	instances := b.instances.render(out, b.file)
	prefix := b.prefix.render(out, b.file)
	keepers := b.keepers.render(out, b.file)
	if b.upstream != nil {
		keepers = fmt.Sprintf(`"${%s}-${%s}"`, keepers, b.renderLink(out))
	}
	repeat, key := b.repetition(instances)
	file, folder := b.file, "modules/"+b.name
	if b.shelved {
		file = "attic/" + b.name + ".tf"
	}
	switch b.placement {
	case inRoot:
		out.add(file, "%s", b.resource(b.label(), repeat, key, prefix, keepers))
	case inEachModule:
		out.add(file, "%s", call(b.label(), folder, repeat, key, prefix, keepers))
		out.add(folder+"/main.tf", "%s", moduleVariables+b.resource("this", "", "var.instances", "var.prefix", "var.keepers"))
		out.add(folder+"/outputs.tf", "%s", outputs(func(name string) string { return b.kind + ".this." + name }))
	default:
		out.add(file, "%s", call(b.label(), folder, "", instances, prefix, keepers))
		if b.placement == inNestedModule {
			out.add(folder+"/main.tf", "%s", moduleVariables+call("inner", "inner", "", "var.instances", "var.prefix", "var.keepers"))
			out.add(folder+"/outputs.tf", "%s", outputs(func(name string) string { return "module.inner." + name }))
			folder += "/inner"
		}
		repeat, key = b.repetition("var.instances")
		out.add(folder+"/main.tf", "%s", moduleVariables+b.resource("this", repeat, key, "var.prefix", "var.keepers"))
		out.add(folder+"/outputs.tf", "%s", outputs(func(name string) string { return b.gather(b.kind+".this", name) }))
	}
}

// repetition returns the count or for_each line, and the expression that tells instances apart.
func (b *block) repetition(instances string) (line, key string) {
	switch b.shape {
	case single:
		return "", `"only"`
	case toggled, counted:
		return "  count = " + instances + "\n", "count.index"
	case listed:
		return "  count = length(" + instances + ")\n", "element(" + instances + ", count.index)"
	case forEachMap:
		return "  for_each = " + instances + "\n", `"${each.key}-${each.value}"`
	}
	if b.rekeyed {
		return "  for_each = { for key in " + instances + " : upper(key) => key }\n", "each.value"
	}
	return "  for_each = toset(" + instances + ")\n", "each.value"
}

func (b *block) resource(label, repeat, key, prefix, keepers string) string {
	length := "length"
	if b.kind == "random_id" {
		length = "byte_length"
	}
	var lifecycle string
	if b.ignoresKeepers {
		lifecycle += "    ignore_changes = [keepers]\n"
	}
	if b.createBeforeDestroy {
		lifecycle += "    create_before_destroy = true\n"
	}
	if lifecycle != "" {
		lifecycle = "  lifecycle {\n" + lifecycle + "  }\n"
	}
	return fmt.Sprintf(`resource %q %q {
%s  %s = %d
  prefix = "%s-${%s}-${%s}"
  keepers = {
    revision = join("/", [%[6]q, %[7]s, %[9]s])
  }
%s}

`, b.kind, label, repeat, length, b.length, b.name, key, prefix, keepers, lifecycle)
}

const moduleVariables = "variable \"instances\" {}\nvariable \"prefix\" {}\nvariable \"keepers\" {}\n\n"

func call(label, folder, repeat, instances, prefix, keepers string) string {
	return fmt.Sprintf("module %q {\n  source = \"./%s\"\n%s  instances = %s\n  prefix = %s\n  keepers = %s\n}\n\n",
		label, folder, repeat, instances, prefix, keepers)
}

func outputs(read func(attribute string) string) string {
	return fmt.Sprintf("output \"id\" {\n  value = %s\n}\n\noutput \"prefix\" {\n  value = %s\n}\n", read("id"), read("prefix"))
}

// gather joins an attribute of all the instances at an address.
func (b *block) gather(address, attribute string) string {
	if b.shape == single {
		return address + "." + attribute
	}
	return fmt.Sprintf(`join(",", [for one in %s : one.%s])`, address, attribute)
}

// read is how the root module reads an attribute of the block.
func (b *block) read(attribute string) string {
	switch b.placement {
	case inRoot, inEachModule:
		return b.gather(b.address(), attribute)
	}
	return b.address() + "." + attribute
}

func (b *block) renderLink(out *layout) string {
	const lookup = "data \"terraform_remote_state\" %q {\n  backend = \"local\"\n  config = { path = \"%s/%s\" }\n  defaults = { echo = %s }\n%s}\n\n"
	switch b.link {
	case readsID:
		return b.upstream.read("id")
	case readsPrefix:
		return b.upstream.read("prefix")
	case throughLookup:
		out.add(b.file, lookup, b.name, out.outsideDir, emptyState, b.upstream.read("id"), "")
	case waitsFor:
		out.add(b.file, lookup, b.name, out.outsideDir, emptyState, `"constant"`, "  depends_on = ["+b.upstream.address()+"]\n")
	}
	return "data.terraform_remote_state." + b.name + ".outputs.echo"
}
