package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// No engine that the tests can install plans these, so the plans are written by hand.
func TestProtectCoversTheSuccessorOfAForgottenObject(t *testing.T) {
	inJSON := func(actions, after string) string {
		return `{"format_version": "1.2", "terraform_version": "1.16.0", "planned_values": {}, "resource_changes": [{"address": "a_b.c", "mode": "managed",
"type": "a_b", "name": "c", "change": {"actions": [` + actions + `], "before": {"size": 1}, "after": ` + after + `, "replace_paths": [["size"]]}}]}`
	}
	inText := func(marker string) string {
		return "  # a_b.c must be replaced\n" + marker + " resource \"a_b\" \"c\" {\n      ~ size = 1 -> 2 # forces replacement\n    }\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
	}
	policy := write(t, filepath.Join(t.TempDir(), "policy.hcl"), `protect = ["a_b.c"]`)
	for plan, symbol := range map[string]string{
		inJSON(`"forget", "create"`, `{"size": 2}`): "./+", inText("./+"): "./+",
		inJSON(`"create", "forget"`, `{"size": 2}`): "+/.", inText("+/."): "+/.",
	} {
		out := run(t, plan, "check", "--policy", policy)
		if out.exit != 2 || !strings.HasPrefix(out.stdout, symbol+" a_b.c") || !strings.Contains(out.stdout, "A new object is created") {
			t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
		}
		earlier := run(t, plan, "check", "--format", "json")
		if again := run(t, earlier.stdout, "check", "--policy", policy); earlier.exit != 0 || again.exit != 2 {
			t.Errorf("exit %d with no policy, and %d for that report with one\n%s", earlier.exit, again.exit, earlier.stdout)
		}
	}
	if out := run(t, inJSON(`"forget"`, "null"), "check", "--policy", policy); out.exit != 0 || strings.Contains(out.stdout, "A new object") {
		t.Errorf("only forgotten: exit %d\n%s", out.exit, out.stdout)
	}
}

func TestADestroyTimeActionMakesARoutineTypeHoldSomething(t *testing.T) {
	const plan = `{"format_version": "1.2", "terraform_version": "1.16.0", "planned_values": {}, "resource_changes": [{"address": "terraform_data.x",
"mode": "managed", "type": "terraform_data", "name": "x", "change": {"actions": ["delete", "create"], "before": {"triggers_replace": 1},
"after": {"triggers_replace": 2}, "replace_paths": [["triggers_replace"]]}}]}`
	for events, exit := range map[string]int{"after_create, before_update": 0, "after_create, before_destroy": 2, "after_destroy": 2} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "main.tf"), "resource \"terraform_data\" \"x\" {\n triggers_replace = 2\n lifecycle {\n action_trigger {\n events = ["+events+"]\n actions = [action.a_b.c]\n}\n}\n}\n")
		if out := run(t, plan, "check", "--dir", dir, "--base-dir", dir); out.exit != exit {
			t.Errorf("%s: exit %d\n%s%s", events, out.exit, out.stdout, out.stderr)
		}
	}
}
