package fix_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

type files map[string]string

func (f files) overlay() *config.Overlay {
	o := &config.Overlay{Contents: map[string][]byte{}}
	for name, text := range f {
		o.Contents[name] = []byte(text)
	}
	return o
}

// load evaluates files. The module call "m" is downloaded to dl/ unless its source is local.
func load(t *testing.T, f files) *config.Evaluator {
	t.Helper()
	downloads := config.Downloads{Files: f.overlay(), Modules: map[string]config.Download{"m": {Key: "m", Dir: "dl"}}}
	c, err := config.Load(f.overlay(), config.Options{Parser: &config.Parser{}, AbsDir: "/stack", Downloads: downloads})
	if err != nil {
		t.Fatalf("%v\n%v", err, f)
	}
	inputs, err := c.Inputs(nil)
	if err != nil {
		t.Fatal(err)
	}
	return config.NewEvaluator(c, inputs, config.WorldsOf(&plan.Plan{}).At(config.Refreshed))
}

func instance(e *config.Evaluator, address plan.Address) *config.Instance {
	parsed, _ := address.Parse()
	return e.Instance(parsed)
}

// edited returns the files that edits change, and all the files after that.
func edited(t *testing.T, f files, edits []fix.Edit) (changed, all files) {
	t.Helper()
	contents, err := fix.Apply(f.overlay(), edits)
	if err != nil {
		t.Fatal(err)
	}
	changed, all = files{}, maps.Clone(f)
	for name, content := range contents {
		changed[name], all[name] = string(content), string(content)
	}
	return changed, all
}

func path(steps ...any) (p plan.Path) {
	for _, step := range steps {
		if index, ok := step.(int); ok {
			p = append(p, plan.Index(index))
		} else {
			p = append(p, plan.Attr(step.(string)))
		}
	}
	return p
}

func object(pairs ...string) plan.Value {
	fields := map[string]plan.Value{}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0]] = plan.String(pair[1])
	}
	return plan.Object(fields)
}

func TestPinChangesOnlyWhatItMust(t *testing.T) {
	const head = `resource "t" "r" {`
	v := plan.String("v")
	for _, c := range []struct {
		name     string
		from, to files
		path     plan.Path
		value    plan.Value
	}{
		{"new argument", files{"a.tf": head + "\n\tb   = 1 # mine\n}\n"}, files{"a.tf": head + "\n\tb   = 1 # mine\n\n\t# why\n\ta = \"v\"\n}\n"}, path("a"), v},
		{"one line", files{"a.tf": head + " b = 1 }"}, files{"a.tf": head + "\n  b = 1\n\n  # why\n  a = \"v\"\n}"}, path("a"), v},
		{"empty block", files{"a.tf": head + "}\n"}, files{"a.tf": head + "\n  # why\n  a = \"v\"\n}\n"}, path("a"), v},
		{"CRLF and a mark", files{"a.tf": "\ufeff" + head + "\r\n}\r\n"}, files{"a.tf": "\ufeff" + head + "\r\n  # why\r\n  a = \"v\"\r\n}\r\n"}, path("a"), v},
		{"text stays text", files{"a.tf": head + "\n  a = 1\n}\n"}, files{"a.tf": head + "\n  a = \"$${x}\\\"\\n%%{\" # why\n}\n"}, path("a"), plan.String("${x}\"\n%{")},
		{"nested block", files{"a.tf": head + "\n  n {\n    a = 1\n  }\n}\n"}, files{"a.tf": head + "\n  n {\n    a = \"v\" # why\n  }\n}\n"}, path("n", 0, "a"), v},
		{"missing block", files{"a.tf": head + "\n}\n"}, files{"a.tf": head + "\n  # why\n  n {\n    a = \"v\"\n  }\n}\n"}, path("n", 0, "a"), v},
		{"map key", files{"a.tf": head + "\n  m = { x = 1 }\n}\n"}, files{"a.tf": head + "\n  m = { \"a.b\" = \"v\", x = 1 } # why\n}\n"}, path("m", "a.b"), v},
		{"local", files{"a.tf": "locals {\n  l = { k = 1 }\n}\n" + head + " a = local.l.k }"}, files{"a.tf": "locals {\n  l = { k = \"v\" } # why\n}\n" + head + " a = local.l.k }"}, path("a"), v},
		{"variable file", files{"a.tf": "variable \"x\" {}\n" + head + " a = var.x }", "terraform.tfvars": "x = 1"}, files{"terraform.tfvars": "x = \"v\" # why"}, path("a"), v},
		{"JSON variable file", files{"a.tf": "variable \"x\" {}\n" + head + " a = var.x }", "terraform.tfvars.json": `{"x": 1}`}, files{"terraform.tfvars.json": `{"x": "${"}`}, path("a"), plan.String("${")},
		{"JSON", files{"a.tf.json": `{"resource": {"t": {"r": {}}}}`}, files{"a.tf.json": `{"resource": {"t": {"r": {"//": "why", "a": "$${"}}}}`}, path("a"), plan.String("${")},
		{"case", files{"a.tf": "locals { l = \"A\" }\n" + head + " a = \"${local.l}@x\" }"}, files{"a.tf": "locals { l = \"A\" }\n" + head + " a = lower(\"${local.l}@x\") } # why"}, path("a"), plan.String("a@x")},
		{"link", files{"a.tf": "locals { l = \"a\" }\n" + head + " a = \"p/${local.l}\" }"}, files{"a.tf": "locals { l = \"a\" }\n" + head + " a = \"h://p/${local.l}\" } # why"}, path("a"), plan.String("h://p/a")},
		{"heredoc", files{"a.tf": head + "\n  a = <<-E\n    x\n  E\n  b = 1\n}\n"}, files{"a.tf": head + "\n  # why\n  a = \"v\"\n  b = 1\n}\n"}, path("a"), v},
		{"heredoc stays one", files{"a.tf": head + "\n  a = <<-E\n    x\n  E\n}\n"}, files{"a.tf": head + "\n  # why\n  a = <<-E\n    $${y}\n      z\n  E\n}\n"}, path("a"), plan.String("${y}\n  z\n")},
		{"document", files{"a.tf": head + "\n  a = jsonencode({\n    s = [{ do = [\"x\"] }]\n  })\n}\n"}, files{"a.tf": head + "\n  # why\n  a = jsonencode({\n    v = 1\n    s = [{ do = \"x\" }] # why\n  })\n}\n"}, path("a"), plan.String(`{"s":[{"do":"x"}],"v":1}`)},
		{"order", files{"a.tf": "locals { l = \"w\" }\n" + head + " a = [local.l, \"v\"] }"}, files{"a.tf": "locals { l = \"w\" }\n" + head + " a = [\"v\", local.l] } # why"}, path("a"), plan.List(v, plan.String("w"))},
	} {
		t.Run(c.name, func(t *testing.T) {
			edits, err := fix.Pin(instance(load(t, c.from), "t.r"), c.path, c.value, "why")
			if err != nil {
				t.Fatal(err)
			}
			changed, all := edited(t, c.from, slices.Concat(edits, edits))
			if diff := cmp.Diff(c.to, changed); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if got := instance(load(t, all), "t.r").Argument(c.path).Value; !got.Equal(c.value) {
				t.Errorf("it evaluates to %s, want %s", got, c.value)
			}
		})
	}
}

func TestPinKeepsANumberANumber(t *testing.T) {
	for _, c := range [][3]string{{"2", "5", "5"}, {`"2"`, "5", `"5"`}, {"2", "05", `"05"`}} {
		from := files{"a.tf": `resource "t" "r" { a = ` + c[0] + " }"}
		edits, _ := fix.Pin(instance(load(t, from), "t.r"), path("a"), plan.String(c[1]), "why")
		if changed, _ := edited(t, from, edits); !strings.Contains(changed["a.tf"], "a = "+c[2]+" }") {
			t.Errorf("%q gives %s", c, changed["a.tf"])
		}
	}
}

func TestPinKeepsUTF16(t *testing.T) {
	wide := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	from := files{"a.tf": wide(`resource "t" "r" { a = 1 }`)}
	edits, _ := fix.Pin(instance(load(t, from), "t.r"), path("a"), plan.Number("2"), "why")
	if changed, _ := edited(t, from, edits); changed["a.tf"] != wide(`resource "t" "r" { a = 2 } # why`) {
		t.Errorf("got %q", changed["a.tf"])
	}
}

func TestPinRefuses(t *testing.T) {
	r := instance(load(t, files{"a.tf": `resource "t" "r" { a = t.other.id }`}), "t.r")
	for name, c := range map[string]struct {
		argument string
		value    plan.Value
	}{
		"a secret":         {"b", plan.List(plan.Sensitive(plan.String("hunter2")))},
		"an empty value":   {"b", plan.String("")},
		"a computed value": {"a", plan.String("v")},
	} {
		if edits, err := fix.Pin(r, path(c.argument), c.value, "why"); err == nil {
			t.Errorf("%s is pinned: %+v", name, edits)
		}
	}
}

func TestApplyRefusesTwoValuesForOnePlace(t *testing.T) {
	from := files{"a.tf": "resource \"t\" \"r\" {\n}\n"}
	r := instance(load(t, from), "t.r")
	one, _ := fix.Pin(r, path("a"), plan.Number("1"), "why")
	two, _ := fix.Pin(r, path("a"), plan.Number("2"), "why")
	if _, err := fix.Apply(from.overlay(), slices.Concat(one, two)); !errors.Is(err, fix.ErrConflict) {
		t.Errorf("got %v, want a conflict", err)
	}
}

// difference is one unrequested update.
type difference struct {
	address       plan.Address
	path          plan.Path
	before, after plan.Value
}

// at returns an object that has value at p.
func at(p plan.Path, value plan.Value) plan.Value {
	for _, step := range slices.Backward(p) {
		if step.IsIndex {
			value = plan.List(value)
		} else {
			value = plan.Object(map[string]plan.Value{step.Name: value})
		}
	}
	return value
}

// situationOf has differences of one cause, with base as last applied.
func situationOf(t *testing.T, base, now files, why *cause.Cause, action plan.Action, differences ...difference) *fix.Situation {
	t.Helper()
	p := &plan.Plan{}
	scene := facts.NewScene(facts.Evidence{Plan: p, Worlds: config.WorldsOf(p), Now: load(t, now), Base: &facts.Base{Revisions: []*facts.Revision{{Config: load(t, base)}}}})
	s := &fix.Situation{Scene: scene, IsSecret: func(string) bool { return false }}
	s.Arrivals = map[string]facts.Arrival{}
	for name, input := range s.Now.Inputs {
		route := receipt.Route{Way: receipt.ByDefault}
		if !input.IsDefault {
			route = receipt.Route{Way: receipt.ByTrackedFile, File: input.Expr.Location().File}
		}
		s.Arrivals[name] = facts.Arrival{Route: route}
	}
	s.SpareVarFiles = func() []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool { return !config.NeedsNaming(name) })
	}
	finding := blame.Finding{Ruling: verdict.Ruling{Verdict: verdict.Unrequested}, Cause: why}
	for _, d := range differences {
		change := &plan.Change{Address: d.address, Provider: "example.com/hashicorp/t", Action: action, Before: at(d.path, d.before), After: at(d.path, d.after)}
		attribute := blame.Attribute{Difference: plan.Difference{Path: d.path, Before: d.before, After: d.after}, Finding: finding, Decides: true}
		p.Changes, s.Judgements = append(p.Changes, change), append(s.Judgements, &blame.Judgement{Change: change, Finding: finding, Attributes: []blame.Attribute{attribute}})
	}
	return s
}

// candidatesIn requires that all the changes are one problem.
func candidatesIn(t *testing.T, s *fix.Situation) []*fix.Candidate {
	t.Helper()
	var targets []fix.Target
	for _, j := range s.Judgements {
		target, _ := fix.TargetOf(j)
		targets = append(targets, target)
	}
	problems := s.Problems(targets)
	if len(problems) != 1 {
		t.Fatalf("%d problems, want one", len(problems))
	}
	return problems[0].Candidates
}

// propose returns the candidates for differences of one block, beside instances that do not change.
func propose(t *testing.T, f files, why *cause.Cause, unchanged []plan.Address, differences ...difference) []*fix.Candidate {
	t.Helper()
	s := situationOf(t, f, f, why, plan.Replace, differences...)
	s.Plan.Unchanged = unchanged
	return candidatesIn(t, s)
}

func TestPinsLeaveOtherInstancesAlone(t *testing.T) {
	const block = "resource \"t\" \"r\" {\n  %s\n}\n"
	with := func(text string) string { return strings.Replace(block, "%s", text, 1) }
	twice := "module \"x\" { source = \"./mod\" }\nmodule \"y\" { source = \"./mod\" }\n"
	for name, c := range map[string]struct {
		from          files
		pinned, other plan.Address
		was           plan.Value
	}{
		"for_each, unset":   {files{"a.tf": with(`for_each = toset(["x", "y"])`)}, `t.r["x"]`, `t.r["y"]`, plan.Value{}},
		"count, set":        {files{"a.tf": with("count = 2\n  a = \"w\"")}, `t.r[1]`, `t.r[0]`, plan.String("w")},
		"for_each, entries": {files{"a.tf": with("for_each = { x = \"u\", y = \"w\" }\n  a = each.value")}, `t.r["x"]`, `t.r["y"]`, plan.String("w")},
		"called twice":      {files{"a.tf": twice, "mod/a.tf": with(`a = "w"`)}, "module.x.t.r", "module.y.t.r", plan.String("w")},
		"an unpassed input": {files{"a.tf": twice, "mod/a.tf": "variable \"i\" { default = \"w\" }\n" + with("a = var.i")}, "module.x.t.r", "module.y.t.r", plan.String("w")},
	} {
		t.Run(name, func(t *testing.T) {
			first := propose(t, c.from, cause.FilledOnRead, []plan.Address{c.other}, difference{c.pinned, path("a"), plan.String("v"), c.was})[0]
			_, all := edited(t, c.from, first.Edits)
			e := load(t, all)
			if pinned, other := instance(e, c.pinned).Argument(path("a")).Value, instance(e, c.other).Argument(path("a")).Value; pinned.Text() != "v" || !other.Equal(c.was) {
				t.Errorf("got %s and %s, want \"v\" and %s (%s)\n%v", pinned, other, c.was, first.Impossible, all)
			}
		})
	}
}

func TestPinFindsTheBlockOfASet(t *testing.T) {
	from := files{"a.tf": "resource \"t\" \"r\" {\n  n { who = \"Zed\" }\n  n { who = \"amy\" }\n}\n"}
	first := propose(t, from, cause.Normalized, nil, difference{
		"t.r", path("n"), plan.List(object("who", "amy"), object("who", "zed")), plan.List(object("who", "Zed"), object("who", "amy")),
	})[0]
	if first.Summary != `set n[0].who = "zed"` || first.Edits == nil {
		t.Errorf("got %+v", first)
	}
}

func TestANewArgumentIsNeverPinnedEmpty(t *testing.T) {
	var got []string
	for _, c := range propose(t, files{"a.tf": `resource "t" "r" {}`}, cause.DefaultAdded, nil, difference{"t.r", path("a"), plan.String(""), plan.String("new")}) {
		got = append(got, c.Summary)
	}
	if want := []string{`set a = "new"`, "ignore_changes = [a]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIgnoreChangesIsMerged(t *testing.T) {
	for name, from := range map[string]files{
		"one line":      {"a.tf": "resource \"t\" \"r\" {\n  lifecycle { ignore_changes = [old] }\n}"},
		"several lines": {"a.tf": "resource \"t\" \"r\" {\n  lifecycle {\n    ignore_changes = [\n      old # mine\n    ]\n  }\n}"},
		"JSON":          {"a.tf.json": `{"resource": {"t": {"r": {"lifecycle": {"ignore_changes": ["old"]}}}}}`},
		"an override":   {"a.tf": `resource "t" "r" {}`, "override.tf": "resource \"t\" \"r\" {\n  lifecycle { ignore_changes = [old] }\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			first := propose(t, from, cause.DroppedOnRead, nil, difference{"t.r", path("m", "a.b"), plan.Value{}, plan.String("v")})[0]
			_, all := edited(t, from, first.Edits)
			if r := instance(load(t, all), "t.r"); !r.Ignores(path("old")) || !r.Ignores(path("m", "a.b")) || r.Ignores(path("m", "c")) {
				t.Errorf("got %v", all)
			}
		})
	}
}

func TestAnOverrideRestatesWhatItReplaces(t *testing.T) {
	from := files{
		"a.tf":    `module "m" { source = "git::https://example.com/m" }`,
		"dl/a.tf": "resource \"t\" \"r\" {\n  n {\n    keep = path.module\n  }\n  lifecycle { ignore_changes = [old] }\n}\n",
	}
	candidates := propose(t, from, cause.FilledOnRead, nil, difference{"module.m.t.r", path("n", 0, "a"), plan.String("v"), plan.Value{}})
	for i, texts := range [][]string{{"keep = path.module", `a = "v"`}, {"ignore_changes = [old, n[0].a]"}} {
		changed, _ := edited(t, from, candidates[i].Edits)
		for _, text := range texts {
			if len(changed) != 1 || !strings.Contains(changed[fix.OverrideFile("m")], text) {
				t.Errorf("candidate %d lacks %q in the override alone: %v", i, text, changed)
			}
		}
	}
}

func TestGoingBackAdmitsTheOldVersion(t *testing.T) {
	from := files{
		"a.tf":                "terraform {\n  required_providers {\n    t = { version = \"~> 2.0\" }\n  }\n}\nresource \"t\" \"r\" {}\n",
		".terraform.lock.hcl": "provider \"example.com/hashicorp/t\" {\n  version = \"2.0.0\"\n}\n",
	}
	base := files{"a.tf": from["a.tf"], ".terraform.lock.hcl": strings.Replace(from[".terraform.lock.hcl"], "2.0.0", "1.0.0", 1)}
	candidates := candidatesIn(t, situationOf(t, base, from, cause.ProviderUnknowns, plan.Update, difference{"t.r", path("a"), plan.String("v"), plan.Unknown()}))
	_, all := edited(t, from, candidates[0].Edits)
	if load(t, all).Config.Providers["example.com/hashicorp/t"] != "1.0.0" || !strings.Contains(all["a.tf"], `version = "1.0.0"`) {
		t.Errorf("got %v", all)
	}
}

func TestAVeilHidesWhatASensitiveArgumentIsMadeOf(t *testing.T) {
	const source = `locals { salt = "pepper" }
resource "t" "admin" {
  login  = "root:half-of-it@${t.other.host}"
  digest = sha1("${local.salt}!")
  user   = "admin"
  zone   = "west"
  script = <<-E
    key
  E
}
`
	const want = `locals { salt = (sensitive value) }
resource "t" "admin" {
  login  = (sensitive value)
  digest = sha1((sensitive value))
  user   = (sensitive value)
  zone   = "west"
  script = <<-E
...
  E
}
`
	after := plan.Object(map[string]plan.Value{"login": plan.Withheld(), "digest": plan.Withheld(), "user": plan.Withheld(), "zone": plan.String("west")})
	p := &plan.Plan{Changes: []*plan.Change{{Address: "t.admin", After: after}}}
	if diff := cmp.Diff(want, fix.NewVeil(p, load(t, files{"a.tf": source}), &secret.Set{}).Over(source)); diff != "" {
		t.Error(diff)
	}
}

func TestAFormattedFileStaysFormatted(t *testing.T) {
	for source, want := range map[string]string{"count = 1\nami   = 2\n": "for_each = 1\nami      = 2\n", "count = 1\nami = 2\n": "for_each = 1\nami = 2\n"} {
		if got, _ := edited(t, files{"main.tf": source}, []fix.Edit{{File: "main.tf", End: len("count"), Text: "for_each"}}); got["main.tf"] != want {
			t.Errorf("got %q, want %q", got["main.tf"], want)
		}
	}
}
