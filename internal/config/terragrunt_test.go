package config_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func TestInputsAgreeWithTerragrunt(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/terragrunt.txtar")
	enginetest.Check(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	env := toolchain.Env(t, toolchain.Mirror(t), toolchain.Engine(t, "terragrunt", toolchain.Terragrunt), toolchain.Engine(t, "tofu", toolchain.OpenTofu))
	p := enginetest.New(t, append(env, "SET=yes"), "live", files)
	p.Run("git", "init", "..")
	p.Run("terragrunt", "stack", "generate")
	p.Dir = filepath.Join(p.Dir, ".terragrunt-stack/prod/data/db")
	p.Run("terragrunt", "plan", "-out=saved")
	terragrunt, _ := p.Env.LookPath("terragrunt")
	show := exec.Command(terragrunt, "show", "-json", "saved")
	show.Dir, show.Env = p.Dir, p.Env
	shown, err := show.Output()
	enginetest.Check(t, err)
	plans, err := planjson.Read(strings.NewReader(string(shown)))
	enginetest.Check(t, err)

	// Nothing may come from what was generated.
	enginetest.Check(t, os.RemoveAll(filepath.Join(p.Root, "live/.terragrunt-stack")))
	getenv := func(name string) string { return p.Env.Get(name) }
	loaded, err := config.Load(config.Dir(p.Dir), config.Options{Parser: &config.Parser{}, AbsDir: p.Dir, Getenv: getenv})
	enginetest.Check(t, err)
	inputs, err := loaded.Inputs(nil)
	enginetest.Check(t, err)
	for name, input := range loaded.Planned(inputs, plans[0].Variables) {
		if _, listed := plans[0].Variables[name]; input.Outside || !listed {
			t.Errorf("%s\n got %s\nwant %s", name, inputs[name].Value(), input.Value())
		}
	}
	if mismatch := loaded.Disagreement(plans[0].Outline); mismatch != "" {
		t.Error(mismatch)
	}

	read := config.NewEvaluator(loaded, inputs, nil).FilesRead()
	for _, file := range loaded.OwnFiles() {
		read = append(read, file.Name)
	}
	delete(files, "mod/backend.tf")
	files["live/extra.hcl"], files["catalog/unit/missing.tfvars"] = "", ""
	for name := range files {
		if !slices.ContainsFunc(read, func(have string) bool { return filepath.Join(p.Dir, have) == filepath.Join(p.Root, name) }) {
			t.Errorf("%s is not among the files read: %v", name, read)
		}
	}
	if !loaded.Unit.NamesVarFile("../../../../required.tfvars") || loaded.Unit.NamesVarFile("../../../../data.yaml") {
		t.Error("NamesVarFile does not follow extra_arguments")
	}
}

// repository is Files by their names from its top, as seen from dir.
type repository struct {
	dir   string
	files map[string]string
}

func (r repository) ReadFile(name string) ([]byte, error) {
	if content, ok := r.files[path.Join(r.dir, name)]; ok {
		return []byte(content), nil
	}
	return nil, os.ErrNotExist
}

func (r repository) ReadDir(name string) (names []string, _ error) {
	for file := range r.files {
		if rest, ok := strings.CutPrefix(file, path.Join(r.dir, name)+"/"); ok {
			names = append(names, strings.SplitAfter(rest, "/")[0])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// unitInputs loads the unit in dir, whose module has the variable v of any type.
func unitInputs(t *testing.T, dir string, files map[string]string, edits ...string) (*config.Config, config.Inputs) {
	t.Helper()
	edited := map[string]string{"mod/m.tf": "variable \"v\" {\n type = any\n default = \"default\"\n}"}
	for name, content := range files {
		if path.Base(name) == "terragrunt.hcl" {
			content += "\nterraform { source = \"/repo//mod\" }"
		}
		edited[name] = strings.NewReplacer(edits...).Replace(content)
	}
	getenv := func(name string) string { return map[string]string{"SET": "yes"}[name] }
	loaded, err := config.Load(repository{dir, edited}, config.Options{Parser: &config.Parser{}, AbsDir: "/repo/" + dir, Getenv: getenv})
	enginetest.Check(t, err)
	inputs, err := loaded.Inputs(nil)
	enginetest.Check(t, err)
	return loaded, inputs
}

func planned(value plan.Value) map[string]plan.Variable {
	return map[string]plan.Variable{"v": {Value: value}}
}

func TestInputsSayWhereTheyComeFrom(t *testing.T) {
	unit, opaque := config.Read{Kind: config.ReadsUnit, Name: "net"}, config.Read{Kind: config.ReadsOpaque}
	set, unset := config.Read{Kind: config.ReadsEnvironment, Name: "SET"}, config.Read{Kind: config.ReadsEnvironment, Name: "UNSET"}
	fallback, data := config.Read{Kind: config.ReadsFallback, Name: "UNSET"}, config.Read{Kind: config.ReadsFile, Name: "data.yaml"}
	missing := config.Read{Kind: config.ReadsMissing, Name: "none"}
	for inputs, want := range map[string]config.Reads{
		`{ v = "a", w = dependency.net.outputs.id, x = run_cmd("a"), y = file("none") }`: nil,

		`{ v = dependency.net.outputs.id }`:                        {unit},
		`{ v = try(dependency.net.outputs.id, "") }`:               {unit},
		`{ v = { a = 1 }[dependency["net"].outputs.id] }`:          {unit},
		`merge(dependency.net.outputs, { w = 1 })`:                 {unit},
		`merge(dependency.net.outputs, { v = 1 })`:                 nil,
		`{ v = [dependency.net.outputs.id, local.set.none] }`:      {set, unit, opaque},
		`{ v = get_env("SET", get_env("UNSET", "a")) }`:            {set},
		`{ v = get_env("UNSET") }`:                                 {unset},
		`{ v = upper(get_env("UNSET", "a")) }`:                     {fallback},
		`{ v = include.root.locals.fallback }`:                     {fallback},
		`{ v = read_terragrunt_config("../root.hcl").inputs.set }`: {set},
		`{ v = run_cmd("echo", get_env("UNSET")) }`:                {unset, opaque},
		`{ v = get_aws_account_id() }`:                             {opaque},
		`{ v = yamldecode(sops_decrypt_file("data.yaml")).a }`:     {opaque},
		`{ v = yamldecode(file("data.yaml")).a }`:                  {data},
		`{ v = try(yamldecode(file("data.yaml")).none, 1) }`:       {data, missing},
	} {
		loaded, got := unitInputs(t, "db", map[string]string{
			"root.hcl":     "locals { fallback = get_env(\"UNSET\", \"a\") }\ninputs = { set = get_env(\"SET\") }",
			"db/data.yaml": "a: 1",
			"db/terragrunt.hcl": "include \"root\" { path = \"../root.hcl\" }\nlocals { set = get_env(\"SET\") }\n" +
				"dependency \"net\" { mock_outputs = { id = \"mock\" } }\ninputs = " + inputs,
		})
		if reads := loaded.Planned(got, planned(plan.String("other")))["v"].Reads(); !slices.Equal(reads, want) {
			t.Errorf("%s reads %v, want %v", inputs, reads, want)
		}
	}
}

// An earlier version differs from today's by its edits, and by nothing else.
func TestHoldingShowsOnlyEdits(t *testing.T) {
	text := plan.String
	sized := plan.Object(map[string]plan.Value{"size": plan.Number("5"), "vpc": text("moved")})
	for _, c := range []struct {
		was, now string
		planned  plan.Value
		want     string
		outside  bool
	}{
		{`{ v = { size = 4, vpc = OUT.id } }`, `{ v = { size = 5, vpc = OUT.id } }`, sized, `{ size = 4, vpc = "moved" }`, false},
		{`{ v = { vpc = run_cmd("a") } }`, `{ v = merge({ size = 5 }, { vpc = run_cmd("a") }) }`, sized, `{ vpc = "moved" }`, false},
		{`{ v = { size = 4, vpc = OUT.id } }`, `{ v = { size = 6, vpc = OUT.id } }`, sized, sized.String(), true},
		{`{ v = ["a", OUT.id] }`, `{ v = [OUT.id] }`, plan.List(text("moved")), `["a", "moved"]`, false},
		{`{ v = "a-${OUT.id}-a" }`, `{ v = "b-${OUT.id}-b" }`, text("b-moved-b"), `"a-moved-a"`, false},
		{`{ v = OUT.id }`, `{ v = "${OUT.id}-b" }`, text("moved-b"), `"moved"`, false},
		{`{ v = ["${OUT.id}/${OUT.name}-a"] }`, `{ v = ["${OUT.id}/${OUT.name}-b"] }`, plan.List(text("x/y-b")), `["x/y-a"]`, false},
		{`{ v = "${OUT.id}-a" }`, `{ v = "${OUT.id}-b" }`, text("overridden"), `"overridden"`, true},
		{`{ v = "${OUT.name}-a" }`, `{ v = "${OUT.id}-b" }`, text("moved-b"), `"moved-b"`, false},
		{`{ v = upper("${OUT.id}-a") }`, `{ v = upper("${OUT.id}-b") }`, text("MOVED-B"), `"MOVED-B"`, true},
		{`{ v = "a" }`, `{ v = OUT.id }`, text("moved"), `"moved"`, true},
		{`merge(OUT, { v = "a" })`, `merge(OUT, { v = "b" })`, text("b"), `"a"`, false},
		{`merge({ v = "a" }, OUT)`, `merge({ v = "b" }, OUT)`, text("b"), `"a"`, false},
		{`OUT`, `{ v = "b" }`, text("b"), `(known after apply)`, false},
	} {
		files := func(inputs string) map[string]string {
			return map[string]string{"db/terragrunt.hcl": "inputs = " + strings.ReplaceAll(inputs, "OUT", "dependency.net.outputs")}
		}
		loaded, unedited := unitInputs(t, "db", files(c.now))
		_, was := unitInputs(t, "db", files(c.was))
		now := loaded.Planned(unedited, planned(c.planned))
		if v := now["v"]; !v.Value().Equal(c.planned) || v.Outside != c.outside || (v.Expr == nil) != c.outside {
			t.Errorf("%s: today's is %s, and outside is %t", c.now, v.Value(), v.Outside)
		}
		if got := was.Holding(now)["v"].Value().String(); got != c.want {
			t.Errorf("%s, then %s: got %s, want %s", c.was, c.now, got, c.want)
		}
		if got := unedited.Holding(now)["v"]; !got.Value().Equal(c.planned) || !slices.Equal(got.Reads(), now["v"].Reads()) {
			t.Errorf("%s differs from itself: %s reads %v", c.now, got.Value(), got.Reads())
		}
	}
}

// In each layout EDIT is 4 and then 5. What was generated is at 0, and counts only with a remote template.
func TestAnEditIsTracedToItsLine(t *testing.T) {
	stack := func(kind, source, more string) string {
		return kind + " \"a\" {\n source = \"" + source + "\"\n path = \"db\"\n " + more + "\n}"
	}
	const generated, passes = "live/.terragrunt-stack/db", "inputs = { v = values.size }"
	for name, c := range map[string]struct {
		dir, want string
		files     map[string]string
	}{
		"values": {generated, "live/terragrunt.stack.hcl:4", map[string]string{
			"live/terragrunt.stack.hcl": stack("unit", "../unit", "values = { size = EDIT }"), "unit/terragrunt.hcl": passes,
			generated + "/terragrunt.hcl": "inputs = { v = 0 }", generated + "/terragrunt.values.hcl": "size = 0",
		}},
		"template": {generated, "live/units/db/terragrunt.hcl:1", map[string]string{
			"live/terragrunt.stack.hcl": stack("unit", "units/db", ""), "live/units/db/terragrunt.hcl": "inputs = { v = EDIT }",
			generated + "/terragrunt.hcl": "inputs = { v = 0 }",
		}},
		"remote template": {generated, "live/terragrunt.stack.hcl:4", map[string]string{
			"live/terragrunt.stack.hcl": stack("unit", "git::https://example.com/a//b", "values = { size = EDIT }"), generated + "/terragrunt.hcl": passes,
		}},
		"nested": {generated + "/.terragrunt-stack/db", "live/env.hcl:1", map[string]string{
			"live/env.hcl":               "locals { size = EDIT }",
			"live/terragrunt.stack.hcl":  "locals { env = read_terragrunt_config(\"env.hcl\") }\n" + stack("stack", "../stack", "values = { n = local.env.locals.size }"),
			"stack/terragrunt.stack.hcl": stack("unit", "/repo/unit", "values = { size = values.n }"), "unit/terragrunt.hcl": passes,
		}},
		"beside the stack": {"live/db", "live/terragrunt.stack.hcl:5", map[string]string{
			"live/terragrunt.stack.hcl": stack("unit", "../unit", "no_dot_terragrunt_stack = true\nvalues = { size = EDIT }"),
			"unit/terragrunt.hcl":       passes, "live/db/terragrunt.hcl": "inputs = { v = 0 }",
		}},
		"not of the stack": {"live/db", "live/db/terragrunt.hcl:1", map[string]string{
			"live/terragrunt.stack.hcl": stack("unit", "../unit", "values = { size = 0 }"),
			"unit/terragrunt.hcl":       passes, "live/db/terragrunt.hcl": "inputs = { v = EDIT }",
		}},
		"feature": {"db", "root.hcl:1", map[string]string{
			"root.hcl": `feature "size" { default = EDIT }`, "db/terragrunt.hcl": "include { path = \"../root.hcl\" }\ninputs = { v = feature.size.value }",
		}},
	} {
		for _, size := range []string{"4", "5"} {
			loaded, inputs := unitInputs(t, c.dir, c.files, "EDIT", size)
			if v := inputs["v"]; v.Value().Text() != size || path.Join(c.dir, v.Expr.Location().String()) != c.want {
				t.Errorf("%s: got %s at %s, want %s at %s", name, v.Value(), v.Expr.Location(), size, c.want)
			}
			listed := slices.ContainsFunc(loaded.Unit.Files, func(file *config.File) bool { return path.Base(file.Name) == "terragrunt.stack.hcl" })
			if want := name != "not of the stack" && name != "feature"; listed != want {
				t.Errorf("%s: the stack file is listed: %t", name, listed)
			}
		}
	}
}

func FuzzTerragrunt(f *testing.F) {
	f.Add("locals { a = read_terragrunt_config(\".\") }\ninputs = merge(local.a.inputs, { v = [\"${dependency.a.b}-a\", values.a] })")
	f.Add("include { path = \"terragrunt.hcl\" }\nfeature \"a\" { default = feature.a.value }\ninputs = { v = feature.a.value, (null) = 1 }")
	f.Add("generate = { a = { path = \"a.auto.tfvars\", contents = null } }\nremote_state = 1\nterraform {\n extra_arguments {\n commands = [\"plan\"]\n arguments = [null, \"-var\"]\n}\n}")
	f.Fuzz(func(t *testing.T, source string) {
		files := repository{"db", map[string]string{"db/terragrunt.hcl": source, "db/m.tf": `variable "v" { type = any }`}}
		loaded, err := config.Load(files, config.Options{Parser: &config.Parser{}, AbsDir: "/repo/db"})
		if err != nil {
			return
		}
		inputs, _ := loaded.Inputs(nil)
		now := loaded.Planned(inputs, planned(plan.List(plan.String("x-a"), plan.Number("1"))))
		if was := inputs.Holding(now); len(now) > 0 && !was["v"].Value().Equal(now["v"].Value()) {
			t.Errorf("%s differs from %s with no edit", was["v"].Value(), now["v"].Value())
		}
	})
}
