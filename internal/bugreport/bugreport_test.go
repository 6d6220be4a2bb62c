package bugreport_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/bugreport"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/input"
)

// reports returns the report on each change of a plan.
func reports(t *testing.T, file string, options gather.Options) (all []string) {
	t.Helper()
	inputs, err := input.Read(input.Source{Name: file, Path: file}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	session := &gather.Session{Options: options}
	defer session.Close()
	c, err := diagnose.Plan(t.Context(), session, inputs[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, j := range c.Judgements {
		all = append(all, bugreport.Markdown(c, j, "test"))
	}
	return all
}

var (
	private  = regexp.MustCompile(`(?i)acme|S3CR3T|not-a-real-key|424242424242|198\.51\.100|globex|hunter2`)
	hclBlock = regexp.MustCompile("(?s)```hcl\n(.*?)\n```")
)

func checkReport(t *testing.T, report string, wanted ...string) {
	t.Helper()
	if leak := private.FindString(report); leak != "" {
		t.Errorf("the report shows %q:\n%s", leak, report)
	}
	if _, diagnostics := hclsyntax.ParseConfig([]byte(hclBlock.FindStringSubmatch(report)[1]), "main.tf", hcl.InitialPos); diagnostics.HasErrors() {
		t.Errorf("%v:\n%s", diagnostics, report)
	}
	for _, want := range wanted {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestEveryStoredPlanGivesCleanReports(t *testing.T) {
	cases, _ := filepath.Glob("../../testdata/cases/*/plan.json")
	texts, _ := filepath.Glob("../../testdata/cases/*/plan.txt")
	pastes, _ := filepath.Glob("../plan/plantext/testdata/pastes/*/plan.txt")
	if len(cases) == 0 || len(pastes) == 0 {
		t.Fatal("the stored plans are missing")
	}
	for _, file := range append(append(texts, pastes...), cases...) {
		all := reports(t, file, gather.Options{})
		if now := filepath.Join(file, "../now"); !strings.Contains(file, "pastes") {
			all = append(all, reports(t, file, gather.Options{Dir: now, BaseDir: filepath.Join(file, "../base")})...)
		}
		for _, report := range all {
			checkReport(t, report)
		}
	}
}

func TestTheTrackerFollowsTheCause(t *testing.T) {
	for name, want := range map[string]string{
		"alloydb":           "belongs:** the provider's tracker, that of `hashicorp/terraform-provider-google`",
		"alloydb-twin":      "nobody's bug",
		"local-worker-list": "own team",
	} {
		dir := filepath.Join("../../testdata/cases", name)
		checkReport(t, reports(t, dir+"/plan.json", gather.Options{Dir: dir + "/now", BaseDir: dir + "/base"})[0], want)
	}
	checkReport(t, reports(t, "../../testdata/cases/alloydb/plan.json", gather.Options{})[0], "Not settled yet")
}

const privateModule = `module "globex" {
  source   = "git::https://ci:hunter2@git.globex.com/acme/queues.git?ref=VERSION"
  for_each = { Globex = 1 }
}
`

const moduleSource = `resource "aws_sqs_queue" "acme" {
  name          = "Globex-orders"
  delay_seconds = DELAY
  api_token     = "hunter2"
  secrets       = { db = "h-u-n-t-e-r" }
  tags          = { "globex.com/owner" = "jo@globex.com", note = "$${x}\n` + "```" + `" }
  dynamic "rule" {
    for_each = ["198.51.100.0/24"]
    content {
      cidr = rule.value
      pin  = 731
    }
  }
}
`

const modulePlan = `{"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {}, "resource_changes": [{
  "address": "module.globex[\"Globex\"].aws_sqs_queue.acme", "mode": "managed", "type": "aws_sqs_queue", "name": "acme",
  "provider_name": "tf.globex.com/acme/aws", "change": {"actions": ["update"],
    "before": {"name": "Globex-orders", "delay_seconds": 5, "rule": [{"cidr": "198.51.100.0/24", "pin": 731}]},
    "after": {"name": "Globex-orders", "delay_seconds": 9, "rule": [{"cidr": "198.51.100.0/24", "pin": 731}]},
    "before_sensitive": {"rule": [{"pin": true}]}, "after_sensitive": {"rule": [{"pin": true}]}}}]}`

func TestAPrivateModulesUpgrade(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"plan.json": modulePlan}
	for dir, fill := range map[string]*strings.Replacer{
		"base": strings.NewReplacer("VERSION", "v1.4.0", "DELAY", "5"),
		"now":  strings.NewReplacer("VERSION", "v2.0.0", "DELAY", "9"),
	} {
		files[dir+"/main.tf"] = fill.Replace(privateModule)
		files[dir+"/.terraform/modules/globex/main.tf"] = fill.Replace(moduleSource)
		files[dir+"/.terraform/modules/modules.json"] = fill.Replace(`{"Modules": [{"Key": "", "Dir": "."}, {"Key": "globex", "Dir": ".terraform/modules/globex",
			"Source": "git::https://ci:hunter2@git.globex.com/acme/queues.git?ref=VERSION"}]}`)
	}
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	report := reports(t, "plan.json", gather.Options{Dir: "now", BaseDir: "base"})[0]
	checkReport(t, report, "belongs:** the module's tracker", "| `v2.0.0` | `v1.4.0` |", "delay_seconds = 5 -> 9", "rule {", "pin  = var.pin_", "= var.secrets_", "= var.api_token_")
	if strings.Contains(report, "731") {
		t.Errorf("the report shows a marked number:\n%s", report)
	}
}

func TestARemovedObjectsBlockComesFromTheBase(t *testing.T) {
	const dir = "../../testdata/cases/local-tenant-keys"
	for _, report := range reports(t, dir+"/plan.json", gather.Options{Dir: dir + "/now", BaseDir: dir + "/base"}) {
		if checkReport(t, report, "byte_length"); strings.Contains(report, "b64_std") {
			t.Errorf("the block sets a computed attribute:\n%s", report)
		}
	}
}
