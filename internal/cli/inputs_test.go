package cli_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCheckFailsClosed(t *testing.T) {
	whole, text := read(t, casePath("vpc-connector", "plan.json")), read(t, casePath("local-shard-list", "plan.txt"))
	for name, c := range map[string]struct{ input, says string }{
		"nothing piped": {"", "--run"},
		"empty":         {"\n", "empty"},
		"trimmed":       {strings.Replace(whole, `"resource_changes":`, `"dropped":`, 1), "no resource_changes"},
		"cut off":       {whole[:len(whole)/2], "cut off"},
		"raw state":     {read(t, casePath("vpc-connector", "terraform.tfstate")), "state file"},
		"shown state":   {`{"format_version":"1.0","terraform_version":"1.9.0","values":{}}`, "this is state"},
		"empty state":   {`{"format_version":"1.0"}`, "this is state"},
		"event stream":  {`{"@level":"info","type":"version"}` + "\n", "plan -json"},
		"encrypted":     {`{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}`, "encrypted"},
		"bookmark":      {`{"remote_plan_format":1,"run_id":"r"}`, "bookmark"},
		"other JSON":    {`{"name":"x"}`, "not a plan"},
		"newer format":  {`{"format_version":"2.0","planned_values":{}}`, "upgrade planblame"},
		"errored":       {strings.Replace(whole, `"errored":false`, `"errored":true`, 1), "planning failed"},
		"error between": {whole + "\nError: the other unit failed\n", "error message"},
		"damaged zip":   {"PK\x03\x04 and no more", "not a saved plan"},
		"prose":         {"It worked yesterday.\n", "no plan"},
		"fragment":      {strings.Split(text, "Plan:")[0], "not a whole plan"},
		"too deep":      {`{"format_version":"1.2","variables":` + strings.Repeat(`{"a":`, 20_000), "nested"},
	} {
		out := run(t, c.input, "check")
		if said := strings.Join(strings.Fields(out.stdout+out.stderr), " "); out.exit != 1 || !strings.Contains(said, c.says) {
			t.Errorf("%s: exit %d, want 1 with %q:\n%s", name, out.exit, c.says, said)
		}
	}
}

func TestAPlanOfOutputsAloneIsWhole(t *testing.T) {
	const input = `{"format_version":"1.2","planned_values":{"outputs":{"resources":{"value":[{"provider_name":"a"}]}},"root_module":{}}}`
	if out := run(t, input, "check"); out.exit != 0 {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}

func TestAPolicyThatIsNotReadIsNamed(t *testing.T) {
	dir := repository(t, "vpc-connector")
	write(t, filepath.Join(dir, "planblame.hcl"), `fail_on = "change"`)
	out := run(t, "", "check", casePath("vpc-connector", "plan.json"), "--dir", dir, "--policy", "")
	if !strings.Contains(out.stdout, "planblame.hcl is not read") || !strings.Contains(out.stderr, "--policy is empty") {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}

func TestAnUnknownActionIsBlocked(t *testing.T) {
	const input = `{"format_version":"1.9","planned_values":{},"novel":1,"resource_changes":[{"address":"a.b","mode":"managed","change":{"actions":["shred"]}}]}`
	if out := run(t, input, "check"); out.exit != 2 {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}

func utf16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestPlansAsTheyAreReallySaved(t *testing.T) {
	for _, file := range []string{"plan.json", "plan.txt"} {
		clean := read(t, casePath("vpc-connector", file))
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_, _ = zipper.Write([]byte(clean))
		_ = zipper.Close()
		args := append([]string{"check"}, withBase("vpc-connector")[3:]...)
		want := run(t, clean, args...)
		for name, variant := range map[string]string{
			"mark": "\xef\xbb\xbf" + clean, "utf-16": utf16(t, strings.ReplaceAll(clean, "\n", "\r\n")), "gzip": packed.String(),
			"wrapped": "[command]/bin/terraform show\n" + clean + "\n::debug::stdout: " + strings.ReplaceAll(clean, "\n", "%0A") + "\n::debug::exitcode: 0\n",
		} {
			if got := run(t, variant, args...); got != want || got.exit != 2 {
				t.Errorf("%s, %s: got %+v\nwant %+v", file, name, got, want)
			}
		}
	}
}

func TestConfigurationAsItIsReallySaved(t *testing.T) {
	const name = "local-smtp-credentials"
	dir := t.TempDir()
	for _, file := range []string{"main.tf", "versions.tf", "terraform.tfvars"} {
		write(t, filepath.Join(dir, file), utf16(t, strings.ReplaceAll(read(t, casePath(name, "now", file)), "\n", "\r\n")))
	}
	policy := write(t, filepath.Join(dir, "policy.hcl"), utf16(t, "fail_on = \"change\"\r\n"))
	if out := run(t, "", "check", casePath(name, "plan.json"), "--dir", dir, "--base-dir", casePath(name, "base"), "--policy", policy); out.exit != 0 {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}

func TestAFolderThatDoesNotMatchIsNotUsed(t *testing.T) {
	out := run(t, "", "check", casePath("vpc-connector-twin", "plan.json"), "--dir", casePath("notebooks", "now"), "--base-dir", casePath("vpc-connector-twin", "base"))
	if out.exit != 2 || !strings.Contains(out.stdout, "was not used") {
		t.Errorf("exit %d\n%s", out.exit, out.stdout)
	}
	if out := run(t, "", "check", casePath("vpc-connector", "plan.json"), "--saved-plan", casePath("notebooks", "tfplan")); out.exit != 1 {
		t.Errorf("another run's saved plan gave exit %d", out.exit)
	}
}

func TestManyStacks(t *testing.T) {
	plans, units, bases := t.TempDir(), t.TempDir(), t.TempDir()
	for _, name := range []string{"vpc-connector", "vpn-gateway-twin"} {
		write(t, filepath.Join(plans, name, "tfplan.json"), read(t, casePath(name, "plan.json")))
		for side, top := range map[string]string{"now": units, "base": bases} {
			if err := os.CopyFS(filepath.Join(top, name), os.DirFS(casePath(name, side))); err != nil {
				t.Fatal(err)
			}
		}
	}
	args := []string{"check", plans, "--dir", units, "--base-dir", bases, "--format", "json"}
	first := run(t, "", args...)
	var blocked []string
	for _, p := range first.report(t).Plans {
		for _, c := range p.Changes {
			if c.Blocked {
				blocked = append(blocked, c.Fingerprint)
			}
		}
	}
	if first.exit != 2 || len(blocked) != 1 {
		t.Fatalf("exit %d with %d blocked\n%s", first.exit, len(blocked), first.stdout)
	}
	if again, approved := run(t, first.stdout, "check"), run(t, first.stdout, "check", "--approve", blocked[0]); again.exit != 2 || approved.exit != 0 {
		t.Errorf("the earlier report gives exit %d, and %d when approved", again.exit, approved.exit)
	}
	write(t, filepath.Join(plans, "broken", "tfplan.json"), `{"format_version":`)
	if out := run(t, "", args...); out.exit != 1 || len(out.report(t).Plans) != 3 {
		t.Errorf("with an unreadable plan: exit %d\n%s", out.exit, out.stdout)
	}
	if both := run(t, read(t, casePath("alloydb", "plan.json"))+read(t, casePath("valkey", "plan.json")), "explain", "--format", "json"); len(both.report(t).Plans) != 2 {
		t.Errorf("two plans in one stream gave\n%s", both.stdout)
	}
}

func TestThePolicyIsFoundAndItsEditNoted(t *testing.T) {
	dir := repository(t, "vpc-connector")
	write(t, filepath.Join(dir, "..", ".planblame.hcl"), "allow {\n address = \"google_vpc_access_connector.*\"\n cause = \"default-changed\"\n reason = \"planned downtime\"\n}\n")
	out := run(t, "", "check", casePath("vpc-connector", "plan.json"), "--dir", dir)
	if out.exit != 0 || !strings.Contains(out.stdout, "planned downtime") || !strings.Contains(out.stdout, "differs from the base") {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}

func TestPlanTextBesideJSONMustBeItsOwn(t *testing.T) {
	const harmless = `{"format_version":"1.2","planned_values":{}}` + "\n"
	asJSON, text := read(t, casePath("vpc-connector", "plan.json"))+"\n", read(t, casePath("vpc-connector", "plan.txt"))
	for log, want := range map[string]int{harmless + text: 1, text + harmless: 1, text + asJSON: 2, asJSON + text + harmless: 2} {
		if out := run(t, log, "check"); out.exit != want {
			t.Errorf("exit %d, want %d\n%s%s", out.exit, want, out.stdout, out.stderr)
		}
	}
}
