package generator

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A source is where an input's value is written.
type source string

const (
	literal        source = "a literal"
	local          source = "a local"
	varDefault     source = "a variable's default"
	tfvars         source = "terraform.tfvars"
	autoTfvars     source = "a tracked auto.tfvars"
	autoJSON       source = "a tracked auto.tfvars.json"
	varFile        source = "the tracked -var-file"
	ignoredVars    source = "an ignored variable file"
	varFlag        source = "-var"
	environment    source = "TF_VAR_"
	trackedFile    source = "a tracked file"
	template       source = "a tracked template"
	trackedFileset source = "a tracked fileset"
	ignoredFile    source = "an ignored file"
	ignoredFileset source = "an ignored fileset"
	fileLookup     source = "a local_file look-up"
	remoteState    source = "remote state"
)

var (
	// alwaysRead sources are tracked, and read whatever the command line says.
	alwaysRead       = []source{literal, local, varDefault, tfvars, autoTfvars, autoJSON, trackedFile, template}
	trackedSources   = append([]source{varFile, trackedFileset}, alwaysRead...)
	trackedVariables = []source{varDefault, tfvars, autoTfvars, autoJSON, varFile}
	outsideVariables = []source{ignoredVars, varFlag, environment}
	worldSources     = []source{ignoredFile, ignoredFileset, fileLookup, remoteState}
	filesets         = []source{trackedFileset, ignoredFileset}
)

func (s source) in(groups ...[]source) bool { return slices.Contains(slices.Concat(groups...), s) }

// An input is one value that a block reads: a string, an int, a []string or a
// map[string]string.
type input struct {
	name   string
	source source
	value  any

	guarded  bool // a default or a try() gives the fallback when the value is lost
	fallback any
	staging  any // what the other environment's -var-file says
	override any // a -var on top of the source

	lost      bool
	repointed bool // the look-up reads another file
}

// canBeLost tells whether the source can fail to give a value.
func (in *input) canBeLost() bool {
	return in.source.in(outsideVariables, []source{varFile, ignoredFile, fileLookup, remoteState})
}

// render writes the input's value and declarations, and returns the expression that reads it.
func (in *input) render(out *layout, file string) string {
	switch {
	case in.source == literal:
		return encode(in.value)
	case in.source == local:
		out.add(file, "locals {\n  %s = %s\n}\n\n", in.name, encode(in.value))
		return "local." + in.name
	case in.source.in(trackedVariables, outsideVariables):
		in.declare(out)
		in.assign(out)
		return "var." + in.name
	case in.source.in(filesets):
		return in.renderFileset(out)
	case in.source == template:
		out.add("templates/"+in.name+".tftpl", "${indent}%s\n", encode(in.value))
		return fmt.Sprintf(`jsondecode(templatefile("${path.module}/templates/%s.tftpl", { indent = " " }))`, in.name)
	case in.source == trackedFile:
		out.add("data/"+in.name+".yaml", "value: %s\n", encode(in.value))
		return fmt.Sprintf(`yamldecode(file("${path.module}/data/%s.yaml")).value`, in.name)
	}
	read := in.renderWorld(out, file)
	if in.guarded {
		return fmt.Sprintf("try(%s, %s)", read, encode(in.fallback))
	}
	return read
}

func (in *input) renderFileset(out *layout) string {
	folder := "data/" + in.name
	if in.source == ignoredFileset {
		folder = "dist/" + in.name
	}
	if !in.lost {
		for _, name := range in.value.([]string) {
			out.add(folder+"/"+name, "%s\n", name)
		}
	}
	return fmt.Sprintf(`sort(fileset("${path.module}/%s", "*"))`, folder)
}

func (in *input) renderWorld(out *layout, file string) string {
	found := map[string]any{}
	if !in.lost {
		found["value"] = in.value
	}
	switch in.source {
	case ignoredFile:
		if !in.lost {
			out.add("dist/"+in.name+".json", "%s\n", encode(found))
		}
		return fmt.Sprintf(`jsondecode(file("dist/%s.json")).value`, in.name)
	case fileLookup:
		name := in.name + ".json"
		if in.repointed {
			name = in.name + "-next.json"
		}
		out.outside[name] = encode(found)
		out.add(file, "data \"local_file\" %q {\n  filename = \"%s/%s\"\n}\n\n", in.name, out.outsideDir, name)
		return fmt.Sprintf("jsondecode(data.local_file.%s.content).value", in.name)
	default:
		if !in.lost {
			out.remoteOutputs[in.name] = map[string]any{"value": in.value, "type": in.stateType()}
		}
		return "data.terraform_remote_state.platform.outputs." + in.name
	}
}

func (in *input) declare(out *layout) {
	body := "  type = " + in.hclType() + "\n"
	switch {
	case in.source == varDefault:
		body += "  default = " + encode(in.value) + "\n"
	case in.guarded:
		body += "  default = " + encode(in.fallback) + "\n"
	}
	out.add("variables.tf", "variable %q {\n%s}\n\n", in.name, body)
}

func (in *input) assign(out *layout) {
	if in.override != nil {
		out.flags = append(out.flags, "-var", in.name+"="+argument(in.override))
	}
	if in.lost {
		return
	}
	const line = "%s = %s\n"
	switch in.source {
	case tfvars:
		out.add("terraform.tfvars", line, in.name, encode(in.value))
	case autoTfvars:
		out.add("common.auto.tfvars", line, in.name, encode(in.value))
	case autoJSON:
		out.add(in.name+".auto.tfvars.json", "{%q: %s}\n", in.name, encode(in.value))
	case varFile:
		out.add(production, line, in.name, encode(in.value))
		out.add(staging, line, in.name, encode(in.staging))
	case ignoredVars:
		out.add(in.name+".local.auto.tfvars", line, in.name, encode(in.value))
	case varFlag:
		out.flags = append(out.flags, "-var", in.name+"="+argument(in.value))
	case environment:
		out.env = append(out.env, "TF_VAR_"+in.name+"="+argument(in.value))
	}
}

func (in *input) hclType() string {
	switch in.value.(type) {
	case int:
		return "number"
	case []string:
		return "list(string)"
	case map[string]string:
		return "map(string)"
	}
	return "string"
}

// stateType is the type as a state file spells it.
func (in *input) stateType() any {
	switch in.value.(type) {
	case []string:
		return []string{"list", "string"}
	case map[string]string:
		return []string{"map", "string"}
	}
	return in.hclType()
}

// encode gives JSON, which HCL and YAML read too.
func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// argument spells a value for -var and TF_VAR_, which take strings bare.
func argument(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return encode(value)
}
