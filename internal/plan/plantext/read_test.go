package plantext

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
)

// sketch spells the changes of all plans; ! marks a difference that forces replacement.
func sketch(plans []*plan.Plan) string {
	var parts []string
	for _, p := range plans {
		for _, c := range p.Changes {
			part := strings.TrimSpace(fmt.Sprint(c.Action, " ", c.Address))
			for _, d := range c.Differences() {
				part += fmt.Sprintf("; %s %s > %s", d.Path, d.Before, d.After)
				if d.Forces {
					part += "!"
				}
			}
			parts = append(parts, part)
		}
	}
	return strings.NewReplacer("(known after apply)", "?", "(sensitive value)", "*", `"`, "'").Replace(strings.Join(parts, " | "))
}

func TestFragments(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"joined lines": {
			"`# a_b.c must be replaced -/+ resource \"a_b\" \"c\" { id = \"1\" ~ l = [ # forces replacement - \"x\", + \"y\", ] # (2 unchanged attributes hidden) } # a_b.d will be updated in-place ~ resource \"a_b\" \"d\" { ~ n = 1 -> 2 }`",
			"replace a_b.c; l ['x'] > ['y']! | update a_b.d; n 1 > 2",
		},
		"escaped line breaks": {
			`msg="\n  # a_b.c will be updated in-place\n  ~ resource \"a_b\" \"c\" {\n      ~ n = \"x\" -> \"y\"\n    }\n"`,
			"update a_b.c; n 'x' > 'y'",
		},
		"in a sentence":    {"The plan shows `~ tier = \"a\" -> \"b\"` each time.", "update; tier 'a' > 'b'"},
		"lost markers":     {"resource \"a_b\" \"c\" {\nid = \"1\"\nx = 1 -> null\ny = \"n\" # forces replacement\n}", "replace a_b.c; x 1 > null; y null > 'n'!"},
		"bullets":          {"* x = 1 -> null\n• y = 2", "update; x 1 > null; y null > 2"},
		"diff fence":       {"```diff\n-      ~ x = 1 -> 2\n- y = \"a\"\n+ y = \"b\"\n```", "update; x 1 > 2; y 'a' > 'b'"},
		"remark":           {`~ x = "a" -> "b" # forces replacement  <---- why?`, "replace; x 'a' > 'b'!"},
		"remark before":    {`~ x = "a" -> "b" **# forces replacement**`, "replace; x 'a' > 'b'!"},
		"lost backslashes": {`~ p = "{"a": "b"}" -> "{"a": "c"}"`, `update; p '{\'a\': \'b\'}' > '{\'a\': \'c\'}'`},
		"wrapped string":   {"~ x = \"abc\ndef\" -> (known after\napply) # forces\nreplacement", "replace; x 'abcdef' > ?!"},
		"redacted":         {"~ x = <redacted> -> [REDACTED]\n~ y = \"***\" -> \"***\"\n~ z = *** -> 3", "update; x '<redacted>' > '[REDACTED]'; y * > *; z '***' > 3"},
		"elided block":     {"~ b { # forces replacement\n  ...\n}", "replace; b [*] > [*]!"},
		"missing closer": {
			"  ~ resource \"a_b\" \"c\" {\n      ~ tags = {\n          + a = 1\n  [...]\n      ~ size = 1 -> 2\n    }",
			"update a_b.c; size 1 > 2; tags.a null > 1",
		},
		"missing opener": {
			"  ~ resource \"a_b\" \"c\" {\n      ~ outer {\n  ...\n            }\n          ~ size = 1 -> 2\n        }\n    }",
			"update a_b.c; outer[0].size 1 > 2",
		},
		"starts inside":     {"          - a = 1 -> null\n        } # forces replacement\n    }", "replace; a 1 > null!"},
		"repeated":          {"~ x = 1 -> 2\n~ x = 3 -> 4", "update; x 1 > 2 | update; x 3 > 4"},
		"beside its config": {"resource \"a_b\" \"c\" {\n  x = 2\n  p = <<EOF\n~ no = 1 -> 2\nEOF\n}\n\n~ x = 1 -> 2", "update; x 1 > 2"},
		"nested attributes": {"~ r = [\n    ~ {\n        ~ id = \"1\" -> (known after apply)\n          n = 1\n      },\n  ]\n~ o = {\n    + a = 1\n  } -> (known after apply)", "update; o {} > ?; r[0].id '1' > ?"},
		"set of objects":    {"~ r = [\n  - { # forces replacement\n    - n = 1 -> null\n  },\n  + { # forces replacement\n    + n = 2\n  },\n]", "replace; r[0].n 1 > 2!"},
		"unknown blocks":    {"~ b (known after apply)\n- b {\n  - n = 1 -> null\n}", "update; b [{ n = 1 }] > ?"},
		"labelled blocks":   {"~ b \"k\" {\n  ~ n = 1 -> 2\n}", "update; b.k.n 1 > 2"},
		"0.12 siblings":     {"  env {\n    n = 0\n  }\n~ env {\n  ~ n = 1 -> 2\n  }", "update; env[0].n 1 > 2"},
		"type changes":      {"~ p = jsonencode(\n ~ {\n  ~ A = \"x\" -> [\n   + \"x\",\n  ]\n }\n)", `update; p '{\'A\':\'x\'}' > '{\'A\':[\'x\']}'`},
		"white space":       {"~ p = jsonencode( # whitespace changes force replacement\n {\n  a = 1\n }\n)", `replace; p ' {\'a\':1}' > '{\'a\':1}'!`},
		"sensitive block":   {"~ set {\n  # At least one attribute in this block is (or was) sensitive,\n  # so its contents will not be displayed.\n}\n  same = (sensitive value)", "update; set [*] > [*]"},
		"heredoc":           {"~ v = <<-EOT # forces replacement\n            - item\n          - a: 1\n          + a: 2\n        EOT", `replace; v '- item\na: 1\n' > '- item\na: 2\n'!`},
		"heredoc in a list": {"~ v = [\n    - <<-EOT\n          a\n      EOT,\n  ] -> (known after apply)", `update; v ['a\n'] > ?`},
		"heredoc cut off":   {"~ v = <<~EOT\n    - a\n    + b\n...", `update; v 'a\n' > 'b\n'`},
		"line endings":      {"~ v = <<-EOT\n    - a\n    + a\n  EOT", `update; v 'a\r\n' > 'a\n'`},
		"0.11 wrapped":      {"~ a_b.c\n  n.0.net:\n\"x\" =>\n\"y\"", "update a_b.c; n[0].net 'x' > 'y'"},
		"hidden elements":   {"~ z = [\n  - \"c\",\n    # (2 unchanged elements hidden)\n]", "update; z ['c', '...'] > ['...']"},
		"masked value":      {"~ resource \"a_b\" \"c\" ***\n    + n = ***\n    ~ m = ***\n        + k = 1\n      ***\n  ***", "update a_b.c; m.k null > 1; n null > '***'"},
		"header alone":      {"### a_b.c must be replaced", "replace a_b.c"},
		"0.11 replacement": {
			"-/+ a_b.c.0 (new resource required)\n  id: \"1\" => <computed> (forces new resource)\n  n: \"a\" => \"a\"\n  v: \"x\" => \"${a_b.d.id}\" (forces new resource)\n  k: <sensitive> => <sensitive> (attribute changed)",
			"replace a_b.c.0; id '1' > ?; k * > *; v 'x' > ?!",
		},
		"0.11 set": {
			"~ a_b.c\n  r.#: \"1\" => \"1\"\n  r.1234567.port: \"80\" => \"0\"\n  r.1234567.ips.#: \"1\" => \"0\"\n  r.1234567.ips.0: \"x\" => \"\"\n  r.~7654321.port: \"\" => \"80\"\n  r.~7654321.ips.#: \"0\" => \"1\"\n  r.~7654321.ips.0: \"\" => \"y\"",
			"update a_b.c; r[0].ips ['x'] > ['y']",
		},
		"0.11 map":          {"tags.%: \"1\" => \"2\"\ntags.k8s.io/a b: \"\" => \"x\"\nm.0.labels.a: \"1\" => \"\"", "update; m[0].labels.a '1' > ''; tags['k8s.io/a b'] '' > 'x'"},
		"0.11 list grows":   {"sg.#: \"0\" => \"1\" (forces new resource)\nsg.1234567: \"\" => \"x\" (forces new resource)", "replace; sg [] > ['x']!"},
		"0.11 in a browser": {"-/+ a_b.c\nv: \"x\" => (forces new resource)", "replace a_b.c; v 'x' > ?!"},
		"0.11 block goes":   {"~ a_b.c\n  b.#: \"1\" => \"0\"", "update a_b.c; b * > *"},
		"0.11 apply":        {"a_b.c: Refreshing state... (ID: 1)\na_b.c: Modifying... (ID: 1)\n  n: \"1\" => \"2\"\na_b.c: Modifications complete after 1s", "update a_b.c; n '1' > '2'"},
		"saved plan":        {"a_b.c: Destroying... [id=1]\na_b.c: Destruction complete after 0s\na_b.c: Creating...", "replace a_b.c"},
	} {
		t.Run(name, func(t *testing.T) {
			plans := mustRead(t, c.text)
			if got := sketch(plans); got != c.want || plans[0].Text.Whole {
				t.Errorf("whole: %v\n got %s\nwant %s", plans[0].Text.Whole, got, c.want)
			}
		})
	}
}

const (
	announcement = "Terraform will perform the following actions:\n\n"
	deletion     = "  # a_b.c will be destroyed\n  - resource \"a_b\" \"c\" {\n      - id = \"1\" -> null\n    }\n\n"
	summary      = "Plan: 0 to add, 0 to change, 1 to destroy.\n"
	wholePlan    = announcement + deletion + summary
	noChanges    = "No changes. Your infrastructure matches the configuration.\n"
)

func states(plans []*plan.Plan) string {
	var parts []string
	for _, p := range plans {
		part := fmt.Sprint(p.Text.Unit, " ", len(p.Changes))
		for i, set := range []bool{p.Text.Whole, p.Errored, p.Partial, p.Destroy, len(p.Text.Unread) > 0} {
			if set {
				part += []string{" whole", " errored", " partial", " destroy", " unread"}[i]
			}
		}
		parts = append(parts, strings.TrimSpace(part))
	}
	return strings.Join(parts, ", ")
}

// interleave mixes the lines of wholePlan, as unit a, with those of unit b.
func interleave(b string) (text string) {
	first, second := strings.Split(wholePlan, "\n"), strings.Split(b, "\n")
	for i := range first {
		text += "10:00:00.000 STDOUT [a] terraform: " + first[i] + "\n"
		if i < len(second) {
			text += "10:00:00.000 STDERR [b] terraform: " + second[i] + "\n"
		}
	}
	return text
}

func TestLogs(t *testing.T) {
	forged := "  # a_b.f will be created\n  + resource \"a_b\" \"f\" {\n      + v = <<-EOT\n            EOT\n            }\n            # a_b.g will be created\n            Plan: 1 to add, 0 to change, 0 to destroy.\n        EOT\n    }\n"
	for name, c := range map[string]struct{ text, want string }{
		"no changes":         {"a_b.c: Refreshing state... [id=1]\n\n" + noChanges, "0 whole"},
		"outputs only":       {"Changes to Outputs:\n  ~ a = 1 -> 2\n\nYou can apply this plan to save these new output values to the Terraform\nstate", "0 whole"},
		"init and shell":     {"+ TF_VAR_x=1\n+ terraform init\n- Finding x versions matching \"~> 3.0\"...\n- net in ./net\n" + wholePlan, "1 whole"},
		"fmt -diff":          {"-  a = 1\n+  a   = 1\n+  b = 2\n" + wholePlan, "1 whole unread"},
		"two runs":           {wholePlan + "a_b.c: Destroying... [id=1]\nApply complete!\n" + "a_b.d: Refreshing state...\n" + noChanges, "1 whole, 0 whole"},
		"second run cut":     {noChanges + "a_b.c: Refreshing state... [id=1]\n", "0 whole, 0"},
		"first run cut":      {announcement + deletion + wholePlan, "1, 1 whole"},
		"no summary":         {announcement + deletion, "1"},
		"counts differ":      {announcement + deletion + "Plan: 0 to add, 0 to change, 2 to destroy.", "1"},
		"repeated object":    {announcement + deletion + deletion + "Plan: 0 to add, 0 to change, 2 to destroy.", "2"},
		"no header":          {announcement + strings.TrimPrefix(deletion, "  # a_b.c will be destroyed") + summary, "1"},
		"unread object":      {announcement + deletion + "-/+ something new\n" + summary, "1 unread"},
		"forged in heredoc":  {announcement + forged + deletion + "Plan: 1 to add, 0 to change, 1 to destroy.", "2 whole"},
		"forged, unindented": {eachLine(strings.TrimSpace)(announcement + forged), "2"},
		"forged in output":   {wholePlan + "Outputs:\n\nv = <<EOT\n" + noChanges + deletion + "EOT\n", "1 whole"},
		"prevent_destroy":    {wholePlan + "╷\n│ Error: Instance cannot be destroyed\n╵", "1 errored"},
		"failed":             {"a_b.c: Refreshing state...\nError: no\n" + noChanges, "0 errored"},
		"failed apply":       {wholePlan + "a_b.c: Destroying... [id=1]\nError: no", "1 whole"},
		"detailed exit code": {wholePlan + "Error: Process completed with exit code 2.", "1 whole"},
		"target":             {wholePlan + "│ Warning: Resource targeting is in effect", "1 whole partial"},
		"destroy":            {wholePlan + "Do you really want to destroy all resources?", "1 whole destroy"},
		"list in a warning":  {wholePlan + "Warning: Some objects will no longer be managed\n - a_b.z\n", "1 whole"},
		"summary above":      {"<summary>" + summary + wholePlan, "1 whole"},
		"other summary":      {"Plan: 0 to add, 0 to change, 2 to destroy.\n" + wholePlan, "0, 1 whole"},
		"quoted sentence":    {"Expected: " + noChanges + wholePlan, "1 whole"},
		"forged prefix":      {announcement + strings.Replace(forged, "            }\n", "            x: "+noChanges+"            x: \n", 1) + "Plan: 1 to add, 0 to change, 0 to destroy.", "1 whole"},
		"unknown units":      {strings.NewReplacer("10:00:00.000 STDOUT [a]", "web:plan", "10:00:00.000 STDERR [b]", "db:plan").Replace(interleave(wholePlan)), "1 whole, 1 whole"},
		"unknown unit fails": {"db:plan: Error: no\n" + prefixed("web:plan: ")(noChanges), "0 errored, 0 whole"},
		"prefixed error":     {prefixed("job 7 :: ")(noChanges + "│ Error: no"), "0 errored"},
		"error in prose":     {prefixed("job 7 :: ")("retrying after Error: busy\n" + noChanges), "0 whole"},
		"units":              {interleave(wholePlan), "a 1 whole, b 1 whole"},
		"failed unit":        {interleave("Error: no"), "a 1 whole, b 0 errored"},
		"Atlantis": {
			"Ran Plan for 2 projects:\n\n1. dir: `a` workspace: `default`\n1. project: `b` dir: `x` workspace: `default`\n\n### 1. dir: `a` workspace: `default`\n```diff\n" +
				wholePlan + "```\n* :arrow_forward: To **apply** this plan, comment:\n" + summary + "\n---\n### 2. project: `b` dir: `x` workspace: `default`\n**Plan Error**\n",
			"a 1 whole, b 0 errored",
		},
		"0.11": {announcement + "  + a_b.c\n      id: <computed>\n\n  - module.m.a_b.d\n\n <= data.a_b.e\n      id: <computed>\n\nPlan: 1 to add, 0 to change, 1 to destroy.", "2 whole"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := states(mustRead(t, c.text)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if skimmed, _ := read(strings.NewReader(c.text), 0); states(skimmed) != c.want {
				t.Errorf("skimming gave %q, want %q", states(skimmed), c.want)
			}
		})
	}
}

func TestDriftIsNoChange(t *testing.T) {
	p := mustRead(t, "Note: Objects have changed outside of OpenTofu\n\n"+strings.Replace(deletion, "will be destroyed", "has been deleted", 1)+noChanges)[0]
	if drift := p.Drift["a_b.c"]; drift == nil || drift.Action != plan.Delete || len(p.Changes) > 0 || !p.Text.Whole {
		t.Errorf("got %+v", p)
	}
}

func TestAWriteOnlyAttributeDiffersOnlyIfItForces(t *testing.T) {
	for remark, want := range map[string]int{"": 1, "# forces replacement": 2} {
		text := "  # a.b will be updated in-place\n  ~ resource \"a\" \"b\" {\n      ~ n = 5 -> 6\n      ~ password_wo = (write-only attribute) " + remark + "\n    }\n"
		plans, err := Read(strings.NewReader(text))
		if err != nil || len(plans[0].Changes[0].Differences()) != want {
			t.Errorf("want %d differences in\n%s\ngot %v, %v", want, text, plans[0].Changes[0].Differences(), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	const secret = "S3CR3T-canary"
	for _, text := range []string{"", "Error: no such file", "resource \"a_b\" \"c\" {\n  x = 1\n}", "# Notes\n- one\n- main.tf\n", `{"a": "b"}`} {
		if _, err := Read(strings.NewReader(text)); !errors.Is(err, ErrNotPlan) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	for _, text := range []string{
		secret + strings.Repeat("x", MaxLineBytes),
		strings.Repeat("~ "+secret+" {\n", MaxDepth+1),
		secret + strings.Repeat(".0", MaxDepth+1) + `: "a" => "b"`,
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "limit") || strings.Contains(err.Error(), secret) {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range glob(f, "testdata/pastes/*/plan.txt") {
		f.Add(readFile(f, path))
	}
	f.Add(interleave("~ v = <<-EOT\n    - a\n  EOT -> [\n]"))
	f.Add("~ resource \"a_b\" \"c\" {\n} } -> <<-EOT\nEOT")
	f.Fuzz(checkAnyText)
}

func checkAnyText(t *testing.T, text string) {
	plans, err := Read(strings.NewReader(text))
	if (err == nil) == (len(plans) == 0) {
		t.Errorf("got %d plans and the error %v from %q", len(plans), err, text)
	}
	lines := strings.Count(text, "\n") + 1
	for _, p := range plans {
		if p.Text.Whole && p.Errored {
			t.Errorf("a failed plan is whole in %q", text)
		}
		for _, l := range p.Text.Unread {
			if l.Number < 1 || l.Number > lines {
				t.Errorf("the unread line %d is not in %q", l.Number, text)
			}
		}
		for _, c := range p.Changes {
			c.Differences() // must not panic
			lacksAddress := p.Text.Whole && c.Address == ""
			if lacksAddress || c.Action == "" {
				t.Errorf("got %+v from %q", c, text)
			}
		}
	}
}

func TestPiecesInAnyOrder(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n", "\n    ", " ", "~ ", "+ ", "- ", "* ", "-/+ ", "a = ", "b ", `b "k" `, "{", "}", "[", "]", ")", "jsonencode(", ",", `"`, `"x"`, `""`, "1", "null",
		" -> ", " => ", "<<-EOT", "\nEOT", "...", " # forces replacement", " (forces new resource)", "(known after apply)", "(sensitive value)", "<computed>",
		"\nk: ", "\nk.#: ", "\nk.0: ", "\nk.12345.j: ", "a_b.c", "\n# a_b.c must be replaced\n", "\n# a_b.c has moved to ", `resource "a_b" "c" {`, "```", summary, announcement,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := ""
		for range random.IntN(25) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkAnyText(t, text)
	}
}
