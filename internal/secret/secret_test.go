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
		"zone": plan.String("europe-west4"), "arn": plan.String("arn:aws:secretsmanager:eu:1:secret:app"),
	}
	p := &plan.Plan{
		Changes:   []*plan.Change{{After: plan.Object(fields)}},
		Variables: map[string]plan.Variable{"v": {Value: plan.String("from-a-variable"), Sensitive: true}},
	}
	var set secret.Set
	set.Conceal(p)
	shown := p.Changes[0].After.String()
	for _, leak := range []string{"hunter2", "-one", "from-a", fields["encoded"].Text()} {
		if strings.Contains(shown, leak) {
			t.Errorf("%q shows in %s", leak, shown)
		}
	}
	if !strings.Contains(shown, "europe-west4") || !strings.Contains(shown, "secret:app") {
		t.Errorf("too much is hidden: %s", shown)
	}
	if got := set.Redact("got " + hidden + " back"); got != "got (sensitive value) back" {
		t.Errorf("Redact gives %q", got)
	}
}

func TestRedactLine(t *testing.T) {
	for line, want := range map[string]string{
		`  password = "x" -> "y"`: `  password = (sensitive value)`, `  password = var.password`: `  password = var.password`, `  size = 3`: `  size = 3`,
	} {
		if got := new(secret.Set).RedactLine(line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
