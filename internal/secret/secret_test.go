package secret_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

func TestNames(t *testing.T) {
	for name, want := range map[string][2]bool{
		"db_password": {true, true}, "clientSecret": {true, true}, "API-KEY": {true, true}, "key": {true, false}, "value_wo": {true, false},
		"kms_key_id": {false, false}, "token_ttl": {false, false}, "keyboard": {false, false}, "": {false, false},
	} {
		if got := [2]bool{secret.Name(name), secret.SureName(name)}; got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}

func TestConcealFollowsASecretPastItsMarks(t *testing.T) {
	const hidden = "hunter2-\"winter\""
	fields := map[string]plan.Value{
		"input": plan.Sensitive(plan.String(hidden)), "output": plan.String(hidden), "inside": plan.String("pw is " + hidden),
		"encoded": plan.String(base64.StdEncoding.EncodeToString([]byte("x" + hidden))), "variable": plan.String("from-a-variable"),
		"url": plan.String("postgres://app:other-one@db/x"), "script": plan.String("export TOKEN=third-one\n"),
		"env":  plan.List(plan.Object(map[string]plan.Value{"name": plan.String("DB_PASSWORD"), "value": plan.String("fourth-one")})),
		"json": plan.String(`[{"value":"fifth-one","name":"DB_PASSWORD"}]`),
		"conn": plan.String("Server=x;Pwd=sixth-one;"), "DB_PASS": plan.String("seventh-one"), "payments": plan.String("sk_live_" + strings.Repeat("x", 20) + "-one"),
		"args":      plan.List(plan.String("--db-password"), plan.String("eighth-one"), plan.String("--no-token"), plan.String("--zone"), plan.String("north")),
		"user_data": plan.String(base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nDB_PASSWORD=ninth\n"))),
		"bypass":    plan.String("AzureServices"), "kind": plan.String("ghp_short"),
		"zone": plan.String("europe-west4"), "arn": plan.String("arn:aws:secretsmanager:eu:1:secret:app"),
	}
	p := &plan.Plan{
		Changes:   []*plan.Change{{After: plan.Object(fields)}},
		Variables: map[string]plan.Variable{"v": {Value: plan.String("from-a-variable"), Sensitive: true}},
	}
	var set secret.Set
	set.Conceal(p)
	shown := p.Changes[0].After.String()
	for _, leak := range []string{"hunter2", "-one", "from-a", fields["encoded"].Text(), fields["user_data"].Text()} {
		if strings.Contains(shown, leak) {
			t.Errorf("%q shows in %s", leak, shown)
		}
	}
	for _, harmless := range []string{"europe-west4", "secret:app", "AzureServices", "ghp_short", "--zone", "north"} {
		if !strings.Contains(shown, harmless) {
			t.Errorf("%q is hidden in %s", harmless, shown)
		}
	}
	if got := set.Redact("got " + hidden + " back"); got != "got (sensitive value) back" {
		t.Errorf("Redact gives %q", got)
	}
}

func TestRedactLine(t *testing.T) {
	for line, want := range map[string]string{
		`  password = "x" -> "y"`: `  password = (sensitive value)`, `  password = var.password`: `  password = var.password`, `  size = 3`: `  size = 3`,
		`a = each.key == "b"`: `a = each.key == "b"`, `item.key => item }`: `item.key => item }`, `token => "x"`: `token =(sensitive value)`,
	} {
		if got := new(secret.Set).RedactLine(line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAGapNeverSpellsASecret(t *testing.T) {
	var set secret.Set
	for _, text := range []string{"other", "value", "hunter22"} {
		set.Add(text)
	}
	key := plan.Path{plan.Attr("tags"), plan.Attr("other")}
	for _, c := range [][2]string{
		{set.RedactSentence("The other object has another value."), "The other object has another value."},
		{set.RedactSentence(`It keeps "other", not hunter22.`), `It keeps "(sensitive value)", not (sensitive value).`},
		{set.RedactSentence("tags.other has another value.", key), `tags["(sensitive value)"] has another value.`},
		{set.Redact("got another one"), "got (sensitive value) one"},
		{set.Redact("a = (sensitive value)"), "a = (sensitive value)"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAMessageKeepsOnlyALongerWord(t *testing.T) {
	var set secret.Set
	for _, text := range []string{"other", "Other", "dbother", "hunter22"} {
		set.Add(text)
	}
	for text, want := range map[string]string{
		"The pet has another prefix.": "The pet has another prefix.", "(Others differ)": "(Others differ)",
		"password other is weak": "password # is weak", "It is other.": "It is #.", "no database dbother here": "no database # here",
		`got "yet another one"`: `got "yet # one"`, "got 'another'": "got '#'", "pw=another": "pw=#", "in my-another": "in my-#",
		"got adminOther": "got #", "got xhunter22": "got #", "got averylongprefixother": "got #",
	} {
		if got := strings.ReplaceAll(set.RedactMessage(text), secret.Placeholder, "#"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRedactDropsTheDumpOfAnObject(t *testing.T) {
	for text, want := range map[string]string{
		"planned cty.ObjectVal(map[string]cty.Value{\"a\":\ncty.StringVal(\"live\")})\n\nReport it.": "planned (sensitive value)\n\nReport it.",
		`got tftypes.Object["a":tftypes.String]<"a":tftypes.String<"live">>`:                         "got (sensitive value)",
		"was cty.NumberIntVal(1), but now cty.NumberIntVal(2)":                                       "was cty.NumberIntVal(1), but now cty.NumberIntVal(2)",
	} {
		if got := new(secret.Set).Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func field(name string, value plan.Value) plan.Value {
	return plan.Object(map[string]plan.Value{name: value})
}

func TestWhatTakesASecretsPlaceIsOne(t *testing.T) {
	live := plan.String("set-by-hand")
	p := &plan.Plan{Changes: []*plan.Change{
		{Before: field("a", live), After: field("a", plan.Sensitive(plan.String("configured")))},
		{Before: field("copy", live), After: field("zone", plan.String("europe"))},
	}}
	var set secret.Set
	set.Conceal(p)
	if got := p.Changes[1].Before.String() + p.Changes[1].After.String(); strings.Contains(got, "by-hand") || !strings.Contains(got, "europe") {
		t.Errorf("got %s", got)
	}
}

func TestTheContentOfAManifestIsHiddenIfItMayBeASecrets(t *testing.T) {
	for _, c := range []struct {
		kind   plan.Value
		text   *plan.Text
		hidden bool
	}{{plan.String("Secret"), nil, true}, {plan.String("ConfigMap"), nil, false}, {plan.Value{}, &plan.Text{}, true}, {plan.Value{}, nil, false}} {
		manifest := plan.Object(map[string]plan.Value{"kind": c.kind, "data": field("upstream", plan.String("content"))})
		p := &plan.Plan{Text: c.text, Changes: []*plan.Change{{After: field("object", manifest)}}}
		new(secret.Set).Conceal(p)
		if got := p.Changes[0].After.String(); strings.Contains(got, "content") == c.hidden {
			t.Errorf("hidden should be %t: %s", c.hidden, got)
		}
	}
}
