package blame_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// story is a plan written by hand, with the configuration around it. The cases
// in testdata and e2e cover real plans; these cover each rule and its look-alike.
type story struct {
	name string
	// base and now are main.tf; now defaults to base. Files come after a line "-- name".
	base, now string
	// versions are the provider's at the base and now.
	versions [2]string
	// history holds older versions of main.tf, newest first, and makes the base a guess.
	history []string
	noBase  bool
	changes []change
	// state holds the objects that do not change, as JSON by address.
	state     map[string]string
	variables string
	// want is "verdict cause" for the last change. An unknown's cause is its first candidate.
	want string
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
		Parser: &config.Parser{}, AbsDir: "/ci/job",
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

func (s story) judge(t *testing.T) []*blame.Judgement {
	t.Helper()
	p := s.plan(t)
	worlds := config.WorldsOf(p)
	now, inputs := load(t, cmp.Or(s.now, s.base), s.versions[1], nil)
	inputs = now.Planned(inputs, p.Variables)
	evidence := blame.Evidence{Plan: p, Worlds: worlds, Now: config.NewEvaluator(now, inputs, worlds.At(config.Refreshed))}
	revision := func(text, version string) *blame.Revision {
		old, oldInputs := load(t, text, version, now.Files)
		return &blame.Revision{Label: "a commit", Config: config.NewEvaluator(old, oldInputs.Holding(inputs), worlds.BeforeMoves())}
	}
	if !s.noBase {
		evidence.Base = &blame.Base{Revisions: []*blame.Revision{revision(s.base, s.versions[0])}, Guessed: s.history != nil}
	}
	if s.history != nil {
		commits := slices.Concat([]string{cmp.Or(s.now, s.base), s.base}, s.history)
		evidence.Base.History = func(n int) *blame.Revision {
			if n >= len(commits) {
				return nil
			}
			return revision(commits[n], s.versions[1-min(n, 1)])
		}
	}
	return blame.Judge(evidence)
}

func tell(t *testing.T, stories ...story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			judgements := s.judge(t)
			last := judgements[len(judgements)-1]
			if got := fmt.Sprintf("%s %s", last.Verdict, last.Likeliest()); got != s.want {
				t.Errorf("got %s, want %s\ncandidates: %v\nevidence: %q", got, s.want, last.Candidates, last.Evidence)
			}
			if last.Verdict == blame.Unknown && last.NextStep == "" {
				t.Error("an unknown verdict names no step that would settle it")
			}
		})
	}
}

var upgraded = [2]string{"1.0.0", "2.0.0"}
