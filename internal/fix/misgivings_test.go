package fix_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
)

func writesUnasked(candidates []*fix.Candidate) bool {
	return slices.ContainsFunc(offers(candidates), func(offer string) bool { return !strings.HasSuffix(offer, "?") })
}

func TestADoubtedVariableIsPassedAndNotEdited(t *testing.T) {
	const variables = "variable \"env\" { default = \"dev\" }\nvariable \"zone\" { default = null }\n"
	prod, dev := plan.String("app-prod"), plan.String("app-dev")
	for name, c := range map[string]struct {
		body          string
		others        files
		why           *cause.Cause
		before, after plan.Value
		// want is part of the advice, or empty where an edit is right.
		want string
	}{
		"the file that gives the value": {`a = "app-${var.env}"`, files{"ci.tfvars": `env = "ci"`, "prod.tfvars": `env = "prod"`}, cause.Unknown, prod, dev, "file prod.tfvars, which sets var.env"},
		"no file":                       {`a = "app-${var.env}"`, nil, cause.APIOverrode, prod, dev, "value of var.env"},
		"a default of null":             {`a = var.zone`, files{"prod.tfvars": `zone = "b"`}, cause.FilledOnRead, plan.String("a"), plan.Value{}, "file prod.tfvars, which sets var.zone"},
		"a file for other variables":    {`a = var.zone`, files{"prod.tfvars": `env = "prod"`}, cause.FilledOnRead, plan.String("a"), plan.Value{}, ""},
		"another stack's file":          {`a = var.zone`, files{"../other/prod.tfvars": `zone = "b"`}, cause.FilledOnRead, plan.String("a"), plan.Value{}, ""},
		"a file that agrees":            {`a = var.env`, files{"dev.tfvars": `env = "dev"`}, cause.DroppedOnRead, plan.Value{}, plan.String("dev"), ""},
		"a literal":                     {`a = "dev"`, files{"prod.tfvars": `env = "prod"`}, cause.DroppedOnRead, plan.Value{}, plan.String("dev"), ""},
	} {
		f := files{"a.tf": variables + block(c.body)}
		for name, text := range c.others {
			f[name] = text
		}
		s := situationOf(t, f, f, c.why, plan.Replace, difference{"t.r", path("a"), c.before, c.after})
		advice, doubted := s.Advise(s.Judgements[0]), c.want != ""
		if advice.ByHand != doubted || !strings.Contains(advice.Summary, c.want) || writesUnasked(candidatesIn(t, s)) == doubted {
			t.Errorf("%s: %+v, with %q", name, advice, offers(candidatesIn(t, s)))
		}
	}
}

func TestAKeyFromADoubtedVariableIsNotMoved(t *testing.T) {
	for file, want := range map[string]bool{`env = "prod"`: false, `env = "dev"`: true} {
		f := files{"a.tf": "variable \"env\" { default = \"dev\" }\n" + block("for_each = toset([var.env])"), "x.tfvars": file}
		s := situationOf(t, f, f, nil, "")
		moveOf(s, plan.Delete, `t.r["prod"]`, `t.r["dev"]`)
		moveOf(s, plan.Create, `t.r["dev"]`, `t.r["prod"]`)
		if got := writesUnasked(candidatesIn(t, s)); got != want {
			t.Errorf("with %s: got %t", file, got)
		}
	}
}

func TestAReadIsNotBlamedWhereThereIsNoAPI(t *testing.T) {
	const lock = "provider \"example.com/hashicorp/random\" {\n  version = \"2.0.0\"\n}\n"
	now := files{"a.tf": block(`a = "v"`), ".terraform.lock.hcl": lock}
	for version, want := range map[string]bool{"2.0.0": false, "1.0.0": true} {
		base := files{"a.tf": now["a.tf"], ".terraform.lock.hcl": strings.Replace(lock, "2.0.0", version, 1)}
		s := situationOf(t, base, now, cause.DroppedOnRead, plan.Replace, difference{"t.r", path("a"), plan.Value{}, plan.String("v")})
		s.Plan.Changes[0].Provider = "example.com/hashicorp/random"
		if got := writesUnasked(candidatesIn(t, s)); got != want || s.Advise(s.Judgements[0]).ByHand == want {
			t.Errorf("from %s: got %t", version, got)
		}
	}
}

func TestAnotherEnvironmentsFileIsNotAdvised(t *testing.T) {
	const source = "variable \"env\" {}\nvariable \"ha\" {}\n"
	now := files{"a.tf": source + block("name = var.env\na = var.ha"), "terraform.tfvars": "env = \"prod\"\nha = true"}
	for name, c := range map[string]struct {
		base, spare string
		want        bool
	}{
		"it fits all of the object": {now["terraform.tfvars"], "env = \"prod\"\nha = false", true},
		"it has another name":       {now["terraform.tfvars"], "env = \"dev\"\nha = false", false},
		"it only lacks an edit":     {"env = \"prod\"\nha = false", "ha = false", false},
	} {
		now["x.tfvars"] = c.spare
		base := files{"a.tf": now["a.tf"], "terraform.tfvars": c.base}
		s := situationOf(t, base, now, cause.DroppedOnRead, plan.Replace, difference{"t.r", path("a"), plan.Bool(false), plan.Bool(true)})
		s.Plan.Changes[0].Before = parsed(`{"name": "prod", "a": false}`)
		target, _ := fix.TargetOf(s.Judgements[0])
		if step := s.VariableStep(target); (step != "") != c.want {
			t.Errorf("%s: got %q", name, step)
		}
	}
}
