package fix_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func block(body string) string { return "resource \"t\" \"r\" {\n" + body + "\n}\n" }

func parsed(text string) plan.Value {
	value, _ := planjson.ParseValue([]byte(text))
	return value
}

// offers lists the candidates that can be tried, and marks those that are a choice.
func offers(candidates []*fix.Candidate) (summaries []string) {
	for _, c := range candidates {
		switch {
		case c.Impossible != "":
		case c.Choice != "":
			summaries = append(summaries, c.Summary+"?")
		default:
			summaries = append(summaries, c.Summary)
		}
	}
	return summaries
}

func TestWhatIsOffered(t *testing.T) {
	const document = "data \"t_document\" \"d\" { action = \"read\" }\n"
	policy := block("a = data.t_document.d.json")
	none, v := plan.Value{}, plan.String("v")
	for name, c := range map[string]struct {
		base, now     string
		why           *cause.Cause
		path          plan.Path
		before, after plan.Value
		want          []string
	}{
		"a plain value is ignored":          {"", block(`a = "v"`), cause.DroppedOnRead, path("a"), none, v, []string{"ignore_changes = [a]"}},
		"an edited one is not":              {block(`a = "u"`), block(`a = "v"`), cause.DroppedOnRead, path("a"), none, v, nil},
		"nor an edited document":            {strings.Replace(document, "read", "list", 1) + policy, document + policy, cause.InputChanged, path("a"), v, plan.Unknown(), nil},
		"a neighbour's edit is none":        {block("a = \"v\"\nb = 1"), block("a = \"v\"\nb = 2"), cause.DroppedOnRead, path("a"), none, v, []string{"ignore_changes = [a]"}},
		"a document is a choice":            {"", block(`a = "{}"`), cause.DroppedOnRead, path("a"), none, plan.String("{}"), []string{"ignore_changes = [a]?"}},
		"a secret is a choice":              {"", block(`a = "v"`), cause.DroppedOnRead, path("a"), none, plan.Sensitive(v), []string{"ignore_changes = [a]?"}},
		"a list's rest is a choice":         {"", block(`a = ["v", "w"]`), cause.DroppedOnRead, path("a"), parsed(`["v"]`), parsed(`["v","w"]`), []string{"ignore_changes = [a]?"}},
		"one of several blocks":             {"", block("n { k = \"x\" }\nn {\nk = \"y\"\na = \"v\"\n}"), cause.DroppedOnRead, path("n"), parsed(`[{"k":"x"},{"k":"y","a":""}]`), parsed(`[{"k":"x"},{"k":"y","a":"v"}]`), []string{"ignore_changes = [n[1].a]", "ignore_changes = [n]?"}},
		"a controller's time":               {"", block(""), cause.FilledOnRead, path("m", "at"), plan.String("2026-01-02T03:04:05Z"), none, []string{`ignore_changes = [m["at"]]`, "ignore_changes = [m]?"}},
		"a time in a document":              {"", block(""), cause.FilledOnRead, path("a"), plan.String(`{"at":"2026-01-02T03:04:05Z"}`), none, []string{"ignore_changes = [a]"}},
		"a controller's status":             {"", block(""), cause.FilledOnRead, path("m", "x/status"), plan.String(`{"ok":1}`), none, []string{`ignore_changes = [m["x/status"]]`, "ignore_changes = [m]?"}},
		"named entries are a choice":        {"", block(""), cause.DroppedOnRead, path("env"), parsed(`[{"name":"A","value":"1"}]`), none, []string{"ignore_changes = [env]?"}},
		"a block that somebody added":       {"", block("n { k = 1 }"), cause.Drift, path("n"), parsed(`[{"k":2},{"k":1}]`), parsed(`[{"k":1}]`), []string{"set n to what the object has?", "ignore_changes = [n]?"}},
		"one that took another's place":     {"", block("n { k = 1 }"), cause.Drift, path("n"), parsed(`[{"k":2},{"k":3}]`), parsed(`[{"k":1}]`), []string{"ignore_changes = [n]?"}},
		"a list that is not read back":      {"", block(`a = ["v"]`), cause.DroppedOnRead, path("a"), none, parsed(`["v"]`), []string{"ignore_changes = [a]?"}},
		"a controller's hash":               {"", block(""), cause.FilledOnRead, path("a"), plan.String(strings.Repeat("ab", 32)), none, []string{"ignore_changes = [a]"}},
		"a clock alone":                     {"", "locals { l = timestamp() }\n" + block(`a = local.l`), cause.UnstableExpression, path("a"), v, plan.Unknown(), []string{"ignore_changes = [a]"}},
		"a clock with a release":            {"", "locals { l = 1 }\n" + block(`a = "${local.l}-${timestamp()}"`), cause.UnstableExpression, path("a"), v, plan.Unknown(), []string{"ignore_changes = [a]?"}},
		"a Unix time":                       {"", block(""), cause.FilledOnRead, path("a"), plan.String("1798287409"), none, []string{"ignore_changes = [a]"}},
		"a size that looks like one":        {"", block(""), cause.FilledOnRead, path("a"), plan.Number("1610612736"), none, []string{"set a = 1610612736", "ignore_changes = [a]"}},
		"a pinned time that moved":          {"", block(`m = { at = "2026-01-01 10:00" }`), cause.Drift, path("m", "at"), plan.String("2026-01-02 11:00"), plan.String("2026-01-01 10:00"), []string{`ignore_changes = [m["at"]]?`, "ignore_changes = [m]?"}},
		"a value with no cause":             {"", block(`a = "v"`), cause.Unknown, path("a"), plan.String("u"), v, []string{`set a = "u"?`, "ignore_changes = [a]?"}},
		"what an apply would end":           {"", block(`a = "v"`), cause.ModuleChanged, path("a"), none, v, []string{"ignore_changes = [a]?"}},
		"the same, left unset":              {"", block(""), cause.ModuleChanged, path("a"), none, v, []string{"ignore_changes = [a]"}},
		"a value that another owner undoes": {"", block(`a = ["v"]`), cause.TwoOwners, path("a"), parsed(`["w"]`), parsed(`["v"]`), []string{"ignore_changes = [a]?"}},
		"what only the other owner sets":    {"", block(""), cause.TwoOwners, path("a"), parsed(`["w"]`), none, []string{"ignore_changes = [a]"}},
		"what is likely an edit":            {"", block(`a = "v"`), cause.ConfigEdit, path("a"), none, v, nil},
		"a time that somebody wrote":        {"", block(`a = "2026-01-02"`), cause.Normalized, path("a"), plan.String("2026-01-02T00:00:00Z"), plan.String("2026-01-02"), []string{`set a = "2026-01-02T00:00:00Z"`, "ignore_changes = [a]"}},
		"an import's own value":             {"#", block(""), cause.ImportGap, path("a"), plan.String("made by hand"), none, []string{`set a = "made by hand"`, "ignore_changes = [a]"}},
		"what an import cannot read":        {"#", block("a = 2"), cause.ImportGap, path("a"), plan.Number("0"), plan.Number("2"), []string{"ignore_changes = [a]"}},
	} {
		if c.base == "" {
			c.base = c.now
		}
		s := situationOf(t, files{"a.tf": c.base}, files{"a.tf": c.now}, c.why, plan.Replace, difference{"t.r", c.path, c.before, c.after})
		if got := offers(candidatesIn(t, s)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnUnstableValueIsIgnoredUnaskedOnlyIfNobodyEditsIt(t *testing.T) {
	const locals = "locals {\n  now = timestamp()\n  tag = \"v1-${timestamp()}\"\n}\n"
	for expr, want := range map[string]bool{
		`uuid()`: true, `"${timestamp()}"`: true, `md5(local.now)`: true, `formatdate("YYYY", local.now)`: true, `abspath(path.cwd)`: true,
		`"v1-${formatdate("YYYY", timestamp())}"`: false, `templatefile("t.tpl", { now = timestamp() })`: false, `md5(local.tag)`: false,
		`timeadd(local.now, "24h")`: false, `bcrypt("word")`: false, `"${path.cwd}/app.zip"`: false,
	} {
		f := files{"a.tf": locals + block("a = "+expr), "t.tpl": "IMAGE=v1 ${now}"}
		if got := writesUnasked(propose(t, f, cause.UnstableExpression, nil, difference{"t.r", path("a"), plan.String("v"), plan.Unknown()})); got != want {
			t.Errorf("%s: got %t", expr, got)
		}
	}
	for text, want := range map[string]bool{"${uuid()}": true, "v1-${uuid()}": false} {
		f := files{"a.tf.json": `{"resource": {"t": {"r": {"a": "` + text + `"}}}}`}
		if got := writesUnasked(propose(t, f, cause.UnstableExpression, nil, difference{"t.r", path("a"), plan.String("v"), plan.Unknown()})); got != want {
			t.Errorf("%s in JSON: got %t", text, got)
		}
	}
}

func TestAMapOfNullsStaysNullUntilItGetsAValue(t *testing.T) {
	for _, expr := range []string{"{ k = var.x }", "local.m"} {
		f := files{"a.tf": "variable \"x\" { default = null }\nlocals { m = { k = var.x } }\n" + block("m = "+expr)}
		candidates := propose(t, f, cause.Normalized, nil, difference{"t.r", path("m"), plan.Value{}, parsed(`{"k": null}`)})
		if got, want := offers(candidates), []string{"leave m null while it holds only null", "ignore_changes = [m]?"}; !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q", expr, got, want)
		}
		_, all := edited(t, f, candidates[0].Edits)
		unset := instance(load(t, all), "t.r").Argument(path("m")).Value
		all["terraform.tfvars"] = `x = "v"`
		if set := instance(load(t, all), "t.r").Argument(path("m", "k")).Value; !unset.IsNull() || set.Text() != "v" {
			t.Errorf("got %s, then %s, from\n%s", unset, set, all["a.tf"])
		}
	}
}

func TestAnImportWithNoAPIKeepsWhatItRecovered(t *testing.T) {
	for body, c := range map[string]struct {
		before, after plan.Value
		want          string
	}{
		"a = 100":   {plan.Number("50"), plan.Number("100"), "set a = 50"},
		"a = false": {plan.Bool(true), plan.Bool(false), "ignore_changes = [a]"},
	} {
		s := situationOf(t, files{"a.tf": "#"}, files{"a.tf": block(body)}, cause.ImportGap, plan.Replace, difference{"t.r", path("a"), c.before, c.after})
		s.Plan.Changes[0].Provider = "example.com/hashicorp/random"
		if got := offers(candidatesIn(t, s))[0]; got != c.want {
			t.Errorf("%s: got %q, want %q", body, got, c.want)
		}
	}
}

func TestAWholeBlockIsNotIgnoredForOneField(t *testing.T) {
	f := files{"a.tf": block("spec {\nreplicas = 2\na = \"v\"\n}")}
	s := situationOf(t, f, f, cause.DroppedOnRead, plan.Replace, difference{"t.r", path("spec", 0, "a"), plan.Value{}, plan.String("v")})
	s.Plan.Changes[0].Before = parsed(`{"spec": [{"replicas": 2}]}`)
	if got, want := offers(candidatesIn(t, s)), []string{"ignore_changes = [spec[0].a]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHarmlessUpdateIsAppliedOnce(t *testing.T) {
	f := files{"a.tf": block("")}
	for name, c := range map[string]struct {
		why           *cause.Cause
		action        plan.Action
		before, after plan.Value
		cameBack      bool
		want          bool
	}{
		"from empty to null":  {cause.FilledOnRead, plan.Update, plan.List(), plan.Value{}, false, true},
		"a new default":       {cause.DefaultAdded, plan.Update, plan.Value{}, plan.Bool(true), false, true},
		"one that came back":  {cause.DefaultAdded, plan.Update, plan.Value{}, plan.Bool(true), true, false},
		"one that replaces":   {cause.DefaultAdded, plan.Replace, plan.Value{}, plan.Bool(true), false, false},
		"one that takes away": {cause.FilledOnRead, plan.Update, plan.String("v"), plan.Value{}, false, false},
	} {
		s := situationOf(t, f, f, c.why, c.action, difference{"t.r", path("a"), c.before, c.after})
		s.Judgements[0].Recurring = c.cameBack
		if advice := s.Advise(s.Judgements[0]); strings.HasPrefix(advice.Summary, "Apply it once") != c.want {
			t.Errorf("%s: %+v", name, advice)
		}
	}
}

func TestAnUpgradeThatRestatesAnObjectIsAppliedOnce(t *testing.T) {
	f := files{"a.tf": block("")}
	restated := plan.Difference{Path: path("set"), Before: plan.List()}
	for name, c := range map[string]struct {
		after  plan.Value
		others []plan.Difference
		want   bool
	}{
		"a value is cleared":       {plan.Value{}, []plan.Difference{restated}, true},
		"and nothing else differs": {plan.Value{}, nil, false},
		"a default has moved":      {plan.Number("3"), []plan.Difference{restated}, false},
	} {
		s := situationOf(t, f, f, cause.DefaultChanged, plan.Update, difference{"t.r", path("a"), plan.Number("1"), c.after})
		s.Judgements[0].Differences = c.others
		if advice := s.Advise(s.Judgements[0]); strings.Contains(advice.Summary, "That clears a,") != c.want {
			t.Errorf("%s: %+v", name, advice)
		}
	}
}

func TestAnUpdateThatChangesNoValueIsAppliedOnce(t *testing.T) {
	for after, want := range map[string]bool{`{"m": {"k": null}}`: true, `{"m": {"k": "v"}}`: false} {
		j := &blame.Judgement{Change: &plan.Change{Action: plan.Update, Before: parsed(`{"m": null}`), After: parsed(after)}}
		j.Differences = j.Change.Differences()
		if got := (fix.Target{Judgement: j}).EndsWithApply(); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
}

func TestOnlyAStampGetsALikelyFixForDrift(t *testing.T) {
	f := files{"a.tf": block("")}
	for value, wantFix := range map[string]bool{"2026-01-02T03:04:05Z": true, "payments": false} {
		s := situationOf(t, f, f, cause.Drift, plan.Update, difference{"t.r", path("m", "k"), plan.String(value), plan.Value{}})
		if advice := s.Advise(s.Judgements[0]); advice.ByHand == wantFix {
			t.Errorf("%s: %+v", value, advice)
		}
	}
}

func TestCheckShowsWhatFixWouldWriteForTwoOwners(t *testing.T) {
	for body, wantFix := range map[string]bool{"": true, `a = ["w"]`: false} {
		f := files{"a.tf": block(body)}
		s := situationOf(t, f, f, cause.TwoOwners, plan.Update, difference{"t.r", path("a"), parsed(`["v","w"]`), parsed(`["w"]`)})
		if advice := s.Advise(s.Judgements[0]); slices.Contains(advice.Lines, "  ignore_changes = [a]") != wantFix {
			t.Errorf("%q: %+v", body, advice)
		}
	}
}

func TestTheSecondOwnerIsToldWhatToDecide(t *testing.T) {
	f := files{"a.tf": block("")}
	s := situationOf(t, f, f, nil, "")
	moveOf(s, plan.Create, "t.r", "t.rival")
	s.Judgements[0].Cause = cause.TwoOwners
	if advice := s.Advise(s.Judgements[0]); !strings.Contains(advice.Summary, "this resource or t.rival") || strings.Contains(advice.Summary, "fix") {
		t.Errorf("got %+v", advice)
	}
}

func TestAStandInIsNoImportID(t *testing.T) {
	f := files{"a.tf": `resource "t_v2" "r" {}`}
	for id, want := range map[string]bool{"none": false, "-": false, "nonesuch": true} {
		s := situationOf(t, f, f, nil, "")
		moveOf(s, plan.Delete, "t.r", "t_v2.r")
		moveOf(s, plan.Create, "t_v2.r", "t.r")
		s.Plan.Changes[0].Before = object("id", id)
		if got := candidatesIn(t, s)[1]; (got.Edits != nil) != want {
			t.Errorf("%s: got %+v", id, got)
		}
	}
}

func TestASingleOwnerKeepsTheReferences(t *testing.T) {
	const head = "locals {\n  w = \"w\"\n  v = \"v\"\n}\n"
	for grant, want := range map[string]string{"role = local.v": "[local.w, local.v]", `role = t.r.name == "" ? "v" : "v"`: `[local.w, "v"]`} {
		f := files{"a.tf": head + block("a = [local.w]") + "resource \"t\" \"grant\" {\n" + grant + "\n}\n"}
		s := situationOf(t, f, f, cause.TwoOwners, plan.Update, difference{"t.r", path("a"), parsed(`["v","w"]`), parsed(`["w"]`)})
		s.Judgements[0].Attributes[0].Other = "t.grant"
		if changed, _ := edited(t, f, candidatesIn(t, s)[0].Edits); !strings.Contains(changed["a.tf"], "a = "+want) {
			t.Errorf("want %s in\n%s", want, changed["a.tf"])
		}
	}
}

func TestASingleOwnerOfBlocksKeepsTheReferences(t *testing.T) {
	f := files{"a.tf": "locals { v = \"v\" }\n" + block(`n { k = "w" }`) + `resource "t" "grant" { role = local.v }`}
	s := situationOf(t, f, f, cause.TwoOwners, plan.Update, difference{"t.r", path("n"), parsed(`[{"k":"v"},{"k":"w"}]`), parsed(`[{"k":"w"}]`)})
	s.Judgements[0].Attributes[0].Other = "t.grant"
	if changed, _ := edited(t, f, candidatesIn(t, s)[0].Edits); !strings.Contains(changed["a.tf"], "k = local.v") {
		t.Errorf("the reference is lost:\n%s", changed["a.tf"])
	}
}

func TestASingleOwnerOfADocumentSaysWhatGoes(t *testing.T) {
	f := files{"a.tf": block(`a = "w"`) + `resource "t" "grant" { a = "v" }`}
	s := situationOf(t, f, f, cause.TwoOwners, plan.Update, difference{"t.r", path("a"), plan.String("v"), plan.String("w")})
	s.Judgements[0].Attributes[0].Other = "t.grant"
	if c := candidatesIn(t, s)[0]; !strings.Contains(c.Summary, "in place of this one") || !strings.Contains(c.Caveat, "is dropped") {
		t.Errorf("got %q with %q", c.Summary, c.Caveat)
	}
}

func TestWhatTheProviderCopiesIsNotPinned(t *testing.T) {
	f := files{"a.tf": block("")}
	for copied, want := range map[string]string{"tags_all": `set tags.k = "v"?`, "labels": `set tags.k = "v", labels.k = "v"?`} {
		s := situationOf(t, f, f, cause.Drift, plan.Update, difference{"t.r", path("tags", "k"), plan.String("v"), plan.Value{}})
		j := s.Judgements[0]
		beside := j.Attributes[0]
		beside.Path = path(copied, "k")
		j.Attributes = append(j.Attributes, beside)
		if got := offers(candidatesIn(t, s))[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAValueGoesToTheArgumentThatHasIt(t *testing.T) {
	f := files{"a.tf": block(`groups = ["g"]`)}
	for holder, want := range map[string]string{`"vpc_group_ids":["g"]`: `vpc_group_ids = ["g"]`, `"vpc_group_ids":["h"]`: "ignore_changes", `"zones":["g"]`: "ignore_changes"} {
		s := situationOf(t, f, f, cause.DroppedOnRead, plan.Replace, difference{"t.r", path("groups"), parsed(`[]`), parsed(`["g"]`)})
		s.Judgements[0].Change.Before = parsed(`{"groups":[],` + holder + `}`)
		if changed, _ := edited(t, f, candidatesIn(t, s)[0].Edits); !strings.Contains(changed["a.tf"], want) {
			t.Errorf("with %s, want %s in\n%s", holder, want, changed["a.tf"])
		}
	}
}

func TestASpellingThatMayBeDriftIsAChoice(t *testing.T) {
	f := files{"a.tf": block(`a = "V"`)}
	s := situationOf(t, f, f, cause.Normalized, plan.Update, difference{"t.r", path("a"), plan.String("v"), plan.String("V")})
	s.Judgements[0].Attributes[0].MayBeDrift = true
	if got, want := offers(candidatesIn(t, s)), []string{`set a = "v"?`, "ignore_changes = [a]?"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAdviceNamesALongShotFirst(t *testing.T) {
	f := files{"a.tf": block("")}
	s := situationOf(t, f, f, cause.DefaultAdded, plan.Replace, difference{"t.r", path("a"), plan.String(""), plan.String("new")})
	if advice := s.Advise(s.Judgements[0]); !strings.Contains(advice.Summary, candidatesIn(t, s)[0].Summary) || !slices.Contains(advice.Lines, "  ignore_changes = [a]") {
		t.Errorf("got %+v", advice)
	}
}

func TestAdviceIsTheFirstCandidateThatCanBeTried(t *testing.T) {
	for body, want := range map[string]string{`a = "u"`: `a = "v"`, `a = t.other.id`: "lifecycle {   ignore_changes = [a] }"} {
		f := files{"a.tf": block(body)}
		s := situationOf(t, f, f, cause.Normalized, plan.Replace, difference{"t.r", path("a"), plan.String("v"), plan.String("u")})
		if got := strings.Join(s.Advise(s.Judgements[0]).Lines, " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestAdviceSaysWhereEachValueGoes(t *testing.T) {
	f := files{"a.tf": block("a = \"u\"\nn { b = \"u\" }")}
	u, v := plan.String("u"), plan.String("v")
	s := situationOf(t, f, f, cause.Normalized, plan.Replace, difference{"t.r", path("n", 0, "b"), v, u})
	j := s.Judgements[0]
	if advice := s.Advise(j); !strings.HasSuffix(advice.Summary, "in n[0].") || !slices.Equal(advice.Lines, []string{`b = "v"`}) {
		t.Errorf("one block: got %+v", advice)
	}
	s = situationOf(t, f, f, cause.Normalized, plan.Replace, difference{"t.r", path("n", 0, "b"), v, u})
	j = s.Judgements[0]
	beside := j.Attributes[0]
	beside.Path = path("a")
	j.Attributes = append(j.Attributes, beside)
	if advice := s.Advise(j); strings.Contains(advice.Summary, "n[0]") || !slices.Equal(advice.Lines, []string{`b = "v"  # in n[0]`, `a = "v"`}) {
		t.Errorf("two blocks: got %+v", advice)
	}
}

func TestAListFromPlanTextIsNeverPinned(t *testing.T) {
	f := files{"a.tf": block(`a = ["x", "b", "a"]`)}
	s := situationOf(t, f, f, cause.Reordered, plan.Replace, difference{"t.r", path("a"), parsed(`["...","a","b"]`), parsed(`["...","b","a"]`)})
	s.Shows.Unchanged = false
	if first, advice := candidatesIn(t, s)[0], s.Advise(s.Judgements[0]); first.Edits != nil || advice.Lines != nil {
		t.Errorf("got %+v and %+v", first, advice)
	}
}

func TestASharedModuleGetsAnInputAndKeepsItsValue(t *testing.T) {
	f := files{"a.tf": `module "s" { source = "../shared" }`, "../shared/a.tf": block(`a = "u"`)}
	candidates := propose(t, f, cause.Normalized, nil, difference{"module.s.t.r", path("a"), plan.String("v"), plan.String("u")})
	_, all := edited(t, f, candidates[0].Edits)
	ours := instance(load(t, all), "module.s.t.r").Argument(path("a")).Value
	all["a.tf"] = f["a.tf"]
	if theirs := instance(load(t, all), "module.s.t.r").Argument(path("a")).Value; ours.Text() != "v" || theirs.Text() != "u" {
		t.Errorf("this stack gets %s, and another %s", ours, theirs)
	}
	if got := offers(candidates)[1:]; slices.ContainsFunc(got, func(offer string) bool { return !strings.HasSuffix(offer, "?") }) {
		t.Errorf("an edit that reaches other stacks is no choice: %q", got)
	}
}

func TestAFileThatIsLinkedFromOutsideIsAChoice(t *testing.T) {
	f := files{"a.tf": "variable \"x\" {}\n" + block("a = var.x"), "terraform.tfvars": `x = "V"`}
	for target, want := range map[string]bool{"../shared/common.tfvars": true, "values/common.tfvars": false} {
		s := situationOf(t, f, f, cause.Normalized, plan.Replace, difference{"t.r", path("a"), plan.String("v"), plan.String("V")})
		s.RealName = strings.NewReplacer("terraform.tfvars", target).Replace
		for _, c := range candidatesIn(t, s) {
			if c.Edits != nil && c.Edits[0].File == "terraform.tfvars" && strings.Contains(c.Choice, target) != want {
				t.Errorf("a link to %s: %+v", target, c)
			}
		}
	}
}

func TestAModuleWithAnAbsolutePathGetsNoOverride(t *testing.T) {
	f := files{"a.tf": `module "m" { source = "/srv/modules/m" }`, "dl/a.tf": block("")}
	if got := offers(propose(t, f, cause.FilledOnRead, nil, difference{"module.m.t.r", path("a"), plan.String("v"), plan.Value{}})); got != nil {
		t.Errorf("got %q", got)
	}
}

func moveOf(s *fix.Situation, action plan.Action, address, other plan.Address) {
	change := &plan.Change{Address: address, Action: action}
	if action != plan.Create {
		change.Before = object("id", "i")
	}
	if action != plan.Delete {
		change.After = object()
	}
	finding := blame.Finding{Ruling: verdict.Ruling{Verdict: verdict.Unrequested}, Cause: cause.AddressChanged, Other: other}
	s.Plan.Changes, s.Judgements = append(s.Plan.Changes, change), append(s.Judgements, &blame.Judgement{Change: change, Finding: finding})
}

func TestWhereMovedBlocksGo(t *testing.T) {
	const two = "resource \"t\" \"r\" {}\nresource \"t\" \"q\" {}\n"
	call := func(source string) string { return `module "s" { source = "` + source + `" }` + "\n" }
	for name, c := range map[string]struct {
		now       files
		renames   [][2]plan.Address
		unchanged []plan.Address
		// want holds each file's from and to lines.
		want string
	}{
		"a renamed module":      {files{"a.tf": call("./s"), "s/a.tf": two}, [][2]plan.Address{{"module.old.t.r", "module.s.t.r"}, {"module.old.t.q", "module.s.t.q"}}, nil, "a.tf module.old module.s"},
		"into a module in use":  {files{"a.tf": call("./s"), "s/a.tf": two}, [][2]plan.Address{{"module.old.t.r", "module.s.t.r"}}, []plan.Address{"module.s.t.q"}, "a.tf module.old.t.r module.s.t.r"},
		"a renamed resource":    {files{"a.tf": block("count = 2")}, [][2]plan.Address{{"t.old[0]", "t.r[0]"}, {"t.old[1]", "t.r[1]"}}, nil, "a.tf t.old t.r"},
		"a module's own rename": {files{"a.tf": call("./s"), "s/a.tf": two}, [][2]plan.Address{{"module.s.t.old", "module.s.t.r"}}, nil, "s/a.tf t.old t.r"},
		"a caller's key":        {files{"a.tf": call("./s"), "s/a.tf": two}, [][2]plan.Address{{`module.s.t.r["a"]`, `module.s.t.r["b"]`}}, nil, `a.tf module.s.t.r["a"] module.s.t.r["b"]`},
		"a caller's switch":     {files{"a.tf": call("./s"), "s/a.tf": two}, [][2]plan.Address{{"module.s.t.q[0]", "module.s.t.r[0]"}}, nil, "a.tf module.s.t.q[0] module.s.t.r[0]"},
		"a shared module":       {files{"a.tf": call("../s"), "../s/a.tf": two}, [][2]plan.Address{{"module.s.t.old", "module.s.t.r"}}, nil, "a.tf module.s.t.old module.s.t.r"},
	} {
		s := situationOf(t, c.now, c.now, nil, "")
		s.Plan.Unchanged = c.unchanged
		for _, r := range c.renames {
			moveOf(s, plan.Delete, r[0], r[1])
			moveOf(s, plan.Create, r[1], r[0])
		}
		var got []string
		for _, edit := range candidatesIn(t, s)[0].Edits {
			words := strings.Fields(edit.Text)
			got = append(got, edit.File, words[slices.Index(words, "from")+2], words[slices.Index(words, "to")+2])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASlipIsCorrectedAndHistoryIsKept(t *testing.T) {
	moved := func(from, to string) string { return "moved {\n  from = " + from + "\n  to   = " + to + "\n}\n" }
	named := func(name string) string { return `resource "t" "` + name + `" {}` + "\n" }
	for name, c := range map[string]struct {
		base, block string
		// The object goes from stored, over planned, to t.r.
		stored, planned plan.Address
		want            string
	}{
		"in from":                {named("old"), moved("t.odl", "t.r"), "", "t.old", "correct the moved block at a.tf:2"},
		"in to":                  {named("old"), moved("t.old", "t.elsewhere"), "t.old", "t.elsewhere", "correct the moved block at a.tf:2"},
		"an earlier name":        {named("r2") + moved("t.old", "t.r2"), moved("t.old", "t.r2"), "t.old", "t.r2", "add moved blocks"},
		"another object's block": {named("old"), moved("t.odl", "t.q"), "", "t.old", "add moved blocks"},
	} {
		s := situationOf(t, files{"a.tf": c.base}, files{"a.tf": named("r") + c.block}, nil, "")
		if c.stored != "" {
			s.Plan.MovedFrom = map[plan.Address]plan.Address{c.planned: c.stored}
		}
		moveOf(s, plan.Delete, c.planned, "t.r")
		moveOf(s, plan.Create, "t.r", c.planned)
		if got := candidatesIn(t, s)[0].Summary; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStateMovesNeverOverwrite(t *testing.T) {
	f := files{"a.tf": `module "m" { source = "git::https://example.com/m" }`, "dl/a.tf": block("count = 3")}
	type change struct {
		action       plan.Action
		index, takes string
	}
	for name, c := range map[string]struct {
		changes []change
		want    []string
	}{
		"the first item goes": {[]change{{plan.Replace, "0", "1"}, {plan.Replace, "1", "2"}, {plan.Delete, "2", ""}}, []string{"0>3", "1>0", "2>1", "3>2"}},
		"one comes first":     {[]change{{plan.Replace, "0", ""}, {plan.Replace, "1", "0"}, {plan.Create, "2", "1"}}, []string{"1>2", "0>1"}},
		"two swap":            {[]change{{plan.Replace, "0", "1"}, {plan.Replace, "1", "0"}}, []string{"1>2", "0>1", "2>0"}},
	} {
		s := situationOf(t, f, f, nil, "")
		for _, one := range c.changes {
			var other plan.Address
			if one.takes != "" {
				other = plan.Address("module.m.t.r[" + one.takes + "]")
			}
			moveOf(s, one.action, plan.Address("module.m.t.r["+one.index+"]"), other)
		}
		var got []string
		for _, m := range candidatesIn(t, s)[0].Shift.Moves {
			got = append(got, strings.NewReplacer("module.m.t.r[", "", "]", "").Replace(m.From+">"+m.To))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
