package blame_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

// story is a plan written by hand, with the evidence around it. The cases
// in testdata and e2e cover real plans; these cover each rule and its look-alike.
type story struct {
	name string
	// base and now are main.tf; now defaults to base. Files come after a line "-- name".
	base, now string
	// versions are the provider's at the base and now.
	versions [2]string
	// history holds older versions of main.tf, newest first, and makes the base a guess.
	history []string
	// fork is where the checkout left the base, which has then moved on.
	fork    string
	noBase  bool
	changes []change
	// text is the plan as an engine prints it, in place of changes.
	text string
	// state holds the objects that do not change, as JSON by address. stored holds
	// the look-ups' earlier results, which only a saved plan has.
	state, stored map[string]string
	// variables is the plan's, as the members of a JSON object. What no file gives came by -var.
	variables string
	// unheld names the files that git does not hold.
	unheld  []string
	receipt *applied
	// trials are the plans of the base configuration and of the base's providers.
	// nil is none, and an empty one changes nothing.
	trials [2][]change
	logs   map[string]facts.LogEvidence
	probes cause.Probes
	// also changes the evidence in any other way.
	also func(*facts.Evidence)
	// want is "verdict cause" for the last change. An unknown's cause is its first candidate.
	want string
	// says, if given, is part of its evidence or next step.
	says string
}

func (s story) is(name, want string) story {
	s.name, s.want = name, want
	return s
}

// applied is what a receipt says. Its objects are those that the plan starts from.
type applied struct {
	// files defaults to the story's base, and variables to the story's.
	files, variables string
	// route replaces the inferred route of every variable that no file gives.
	route receipt.Way
	// dirty means that files were not committed.
	dirty bool
	also  func(*receipt.Receipt)
}

// change spells objects in JSON, where "?" is unknown. stored is the object before the refresh.
type change struct {
	address, action, reason string
	stored, before, after   string
	forcing                 string
	importing               bool
	movedFrom               string
}

func update(before, after string) change {
	return change{address: "x_thing.a", action: "update", before: before, after: after}
}

func replace(forcing, before, after string) change {
	return change{address: "x_thing.a", action: "replace", forcing: forcing, before: before, after: after}
}

func create(address, after string) change {
	return change{address: address, action: "create", after: after}
}

func destroy(address, before string) change {
	return change{address: address, action: "delete", reason: "delete_because_no_resource_config", before: before}
}

func (c change) at(address string) change {
	c.address = address
	return c
}

func (c change) storedAs(object string) change {
	c.stored = object
	return c
}

func (c change) from(address string) change {
	c.movedFrom = address
	return c
}

func (c change) because(reason string) change {
	c.reason = reason
	return c
}

func thing(body string) string { return "resource \"x_thing\" \"a\" {\n" + body + "\n}\n" }

func (c change) json(actions, before, after string) string {
	mask, _ := planjson.ParseValue([]byte(cmp.Or(after, "null")))
	forcing := "[]"
	if c.forcing != "" {
		forcing = `[["` + strings.ReplaceAll(c.forcing, ",", `"],["`) + `"]]`
	}
	instance, _ := plan.Address(c.address).Parse()
	mode := map[bool]string{true: "data", false: "managed"}[instance.Data]
	importing := map[bool]string{true: `{"id":"1"}`, false: "null"}[c.importing]
	return fmt.Sprintf(`{"address":%q,"previous_address":%q,"mode":%q,"type":%q,"provider_name":"registry.terraform.io/acme/x","action_reason":%q,
		"change":{"actions":%s,"before":%s,"after":%s,"after_unknown":%s,"replace_paths":%s,"importing":%s}}`,
		c.address, c.movedFrom, mode, instance.Type, c.reason, actions, cmp.Or(before, "null"), cmp.Or(after, "null"), unknowns(mask), forcing, importing)
}

func unknowns(value plan.Value) string {
	var parts []string
	for i, item := range value.Items() {
		if parts = append(parts, unknowns(item)); value.Kind() == plan.KindObject {
			parts[i] = fmt.Sprintf("%q:%s", value.Keys()[i], parts[i])
		}
	}
	switch value.Kind() {
	case plan.KindObject:
		return "{" + strings.Join(parts, ",") + "}"
	case plan.KindList:
		return "[" + strings.Join(parts, ",") + "]"
	default:
		return fmt.Sprint(value.Text() == "?")
	}
}

func (s story) plan(t *testing.T) *plan.Plan {
	t.Helper()
	if s.text != "" {
		return readText(t, s.text)
	}
	var changes, drift, state []string
	object := func(address, values string) {
		instance, _ := plan.Address(address).Parse()
		mode := map[bool]string{true: "data", false: "managed"}[instance.Data]
		state = append(state, fmt.Sprintf(`{"address":%q,"mode":%q,"type":%q,"values":%s}`, address, mode, instance.Type, values))
	}
	for address, values := range s.state {
		object(address, values)
		changes = append(changes, change{address: address}.json(`["no-op"]`, values, values))
	}
	for _, c := range s.changes {
		changes = append(changes, c.json(strings.Replace(`["`+c.action+`"]`, "replace", `delete","create`, 1), c.before, c.after))
		if c.before != "" {
			object(c.address, c.before)
		}
		if c.stored != "" {
			drift = append(drift, c.json(map[bool]string{true: `["delete"]`, false: `["update"]`}[c.before == ""], c.stored, c.before))
		}
	}
	plans, err := planjson.Read(strings.NewReader(fmt.Sprintf(
		`{"format_version":"1.2","terraform_version":"1.9.0","variables":{%s},"planned_values":{},"resource_drift":[%s],"resource_changes":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}}}`,
		s.variables, strings.Join(drift, ","), strings.Join(changes, ","), strings.Join(state, ","))))
	if err != nil {
		t.Fatal(err)
	}
	return plans[0]
}

func load(t *testing.T, text, version string, downloads config.Files) (*config.Config, config.Inputs) {
	t.Helper()
	files := &config.Overlay{Contents: map[string][]byte{
		".terraform.lock.hcl": fmt.Appendf(nil, "provider \"registry.terraform.io/acme/x\" {\n version = %q\n}\n", cmp.Or(version, "1.0.0")),
	}}
	for part := range strings.SplitSeq("main.tf\n"+text, "\n-- ") {
		name, content, _ := strings.Cut(part, "\n")
		files.Contents[name] = []byte(content + "\n")
	}
	if version == "unlocked" {
		delete(files.Contents, ".terraform.lock.hcl")
	}
	if downloads == nil {
		downloads = files
	}
	loaded, err := config.Load(files, config.Options{
		Parser: &config.Parser{}, AbsDir: "/ci/job", Workspace: "default",
		Downloads: config.Downloads{Files: downloads, Modules: map[string]config.Download{"m": {Dir: "downloaded"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := loaded.Inputs(slices.DeleteFunc(slices.Collect(maps.Keys(files.Contents)), func(name string) bool { return !config.NeedsNaming(name) }))
	if err != nil {
		t.Fatal(err)
	}
	return loaded, inputs
}

func arrivalsOf(inputs config.Inputs, outside receipt.Way) map[string]facts.Arrival {
	arrivals := map[string]facts.Arrival{}
	for name, in := range inputs {
		route := receipt.Route{Way: outside}
		if in.IsDefault {
			route.Way = receipt.ByDefault
		} else if !in.Outside {
			route = receipt.Route{Way: receipt.ByTrackedFile, File: in.Expr.Location().File}
		}
		arrivals[name] = facts.Arrival{Route: route, Given: in.Value()}
	}
	return arrivals
}

func (s story) evidence(t *testing.T) facts.Evidence {
	t.Helper()
	p := s.plan(t)
	if s.stored != nil {
		p.Stored = story{state: s.stored}.plan(t).State
	}
	worlds := config.WorldsOf(p)
	now, inputs := load(t, cmp.Or(s.now, s.base), s.versions[1], nil)
	inputs = now.Planned(inputs, p.Variables)
	e := facts.Evidence{
		Plan: p, Worlds: worlds, Now: config.NewEvaluator(now, inputs, worlds.At(config.Refreshed)),
		Arrivals: arrivalsOf(inputs, receipt.ByFlag), Logs: map[facts.AttributeKey]facts.LogEvidence{},
	}
	for path, logged := range s.logs {
		e.Logs[facts.AttributeKey{Address: "x_thing.a", Path: path}] = logged
	}
	if !s.noBase {
		e.Base = s.baseOf(t, e)
	}
	if s.also != nil {
		s.also(&e)
	}
	return e
}

func (s story) baseOf(t *testing.T, e facts.Evidence) *facts.Base {
	revision := func(text, version string) *facts.Revision {
		// As in git, what is not held is as it is today.
		for _, name := range s.unheld {
			content, _ := e.Now.Config.Files.ReadFile(name)
			text += "\n-- " + name + "\n" + strings.TrimSuffix(string(content), "\n")
		}
		old, inputs := load(t, text, version, e.Now.Config.Files)
		return &facts.Revision{Commit: "0123456789", Config: config.NewEvaluator(old, inputs.Holding(e.Now.Inputs), e.Worlds.BeforeMoves())}
	}
	applied := revision(s.base, s.versions[0])
	base := &facts.Base{
		Revisions: []*facts.Revision{applied}, Guessed: s.history != nil, Forked: true, Own: slices.Values([]*facts.Revision{applied}),
		Head: func() *facts.Revision { return applied }, Unheld: func(name string) bool { return slices.Contains(s.unheld, name) },
	}
	if s.history != nil {
		commits := []*facts.Revision{revision(cmp.Or(s.now, s.base), s.versions[1]), applied}
		for _, text := range s.history {
			commits = append(commits, revision(text, s.versions[0]))
		}
		base.History = slices.Values(commits)
	}
	if s.fork != "" {
		base.Diverged, base.Own = true, slices.Values([]*facts.Revision{revision(s.fork, s.versions[0])})
	}
	if s.receipt != nil {
		base.Receipt, base.OfApply = s.record(t, e), func(*receipt.Receipt) *facts.Base { return nil }
	}
	for i, trial := range []**plan.Plan{&base.Trials.BaseConfig, &base.Trials.BaseProviders} {
		if s.trials[i] != nil {
			*trial, base.Trials.Tried, base.Trials.Of = story{changes: s.trials[i]}.plan(t), true, applied
			(*trial).Unchanged = slices.Collect(maps.Keys(e.Plan.State.Objects))
		}
	}
	return base
}

func (s story) record(t *testing.T, e facts.Evidence) *receipt.Receipt {
	loaded, inputs := load(t, cmp.Or(s.receipt.files, s.base), s.versions[0], nil)
	inputs = loaded.Planned(inputs, story{variables: cmp.Or(s.receipt.variables, s.variables)}.plan(t).Variables)
	evaluator := config.NewEvaluator(loaded, inputs, e.Worlds.At(config.Stored))
	e.Plan.State.Lineage = "one"
	r := receipt.New(e.Plan.State, "")
	r.Commit, r.Dirty, r.Providers = "0123456789", s.receipt.dirty, loaded.Providers
	for _, source := range loaded.Sources() {
		r.Modules[source.Key] = receipt.Module{Source: source.Address, Constraint: source.Constraint}
	}
	for address, object := range e.Plan.State.Objects {
		parsed, _ := address.Parse()
		if arguments := evaluator.Instance(parsed).Arguments().Value; object.Data {
			r.AddLookup(address, e.Plan.StoredValues(address), arguments)
		} else {
			r.AddObject(address, e.Plan.StoredValues(address), arguments)
		}
	}
	for name, arrival := range arrivalsOf(inputs, cmp.Or(s.receipt.route, receipt.ByFlag)) {
		r.AddVariable(name, arrival.Given, arrival.Given, arrival.Route)
	}
	for _, name := range append(evaluator.FilesRead(), "main.tf") {
		r.AddFile(loaded.Files, name, receipt.File{Unheld: slices.Contains(s.unheld, name)}, false)
	}
	if s.receipt.also != nil {
		s.receipt.also(r)
	}
	if mismatch := r.Match(e.Plan, ""); mismatch != "" {
		t.Fatal(mismatch)
	}
	return r
}

// judged returns the judgement of the last change.
func (s story) judged(t *testing.T) *blame.Judgement {
	t.Helper()
	judgements := blame.Judge(facts.NewScene(s.evidence(t)), s.probes)
	last := judgements[len(judgements)-1]
	if last.Verdict == verdict.Unknown && last.Step == 0 {
		t.Error("an unknown verdict names no step that would settle it")
	}
	if last.Verdict.Requested() != (last.Request != nil) {
		t.Errorf("a change that is %s has the request %v", last.Verdict, last.Request)
	}
	return last
}

func tell(t *testing.T, stories ...story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			last := s.judged(t)
			said := strings.Join(last.Evidence, " ") + " " + last.Step.String()
			if got := fmt.Sprintf("%s %s", last.Verdict, last.Likeliest()); got != s.want || !strings.Contains(said, s.says) {
				t.Errorf("got %s, want %s that says %q\ncandidates: %v\nevidence: %s", got, s.want, s.says, last.Candidates, said)
			}
		})
	}
}

var upgraded = [2]string{"1.0.0", "2.0.0"}
