package apilog

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/plan"
)

const awsConfig = `
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "fake"
  secret_key                  = "fake"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  endpoints {
    sns  = %[1]q
    logs = %[1]q
  }
}

resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "On call & more"
}

resource "aws_sns_topic" "alerts_eu" {
  name         = "alerts-eu"
  display_name = "Europe"
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "/app"
  retention_in_days = 7
}

resource "aws_cloudwatch_log_group" "app_audit" {
  name              = "/app/audit"
  retention_in_days = 90
}
`

// awsStandIn forgets the display name of the topic alerts, and keeps logs for 30 days at least.
type awsStandIn struct {
	sync.Mutex
	displayNames map[string]string
	retention    map[string]int
}

func (a *awsStandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.Lock()
	defer a.Unlock()
	if _, operation, isJSON := strings.Cut(r.Header.Get("X-Amz-Target"), "."); isJSON {
		a.serveLogs(w, operation, r.Body)
		return
	}
	const topics = "arn:aws:sns:eu-west-1:123456789012:"
	action, arn, result := r.FormValue("Action"), r.FormValue("TopicArn"), ""
	switch action {
	case "CreateTopic":
		result = "<TopicArn>" + topics + r.FormValue("Name") + "</TopicArn>"
	case "SetTopicAttributes":
		if r.FormValue("AttributeName") == "DisplayName" && arn != topics+"alerts" {
			a.displayNames[arn] = r.FormValue("AttributeValue")
		}
	case "GetTopicAttributes":
		const entry = "\n<entry><key>%s</key><value>%s</value></entry>"
		result = fmt.Sprintf(entry+entry, "TopicArn", arn, "Policy", `{"Version":"2008-10-17","Statement":[]}`)
		if name, ok := a.displayNames[arn]; ok {
			result += fmt.Sprintf(entry, "DisplayName", name)
		}
		result = "<Attributes>" + result + "</Attributes>"
	}
	w.Header().Set("Content-Type", "text/xml")
	_, _ = fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%[2]s</%[1]sResult></%[1]sResponse>", action, result)
}

func (a *awsStandIn) serveLogs(w http.ResponseWriter, operation string, body io.Reader) {
	var in struct {
		Name   string `json:"logGroupName"`
		Prefix string `json:"logGroupNamePrefix"`
		Days   int    `json:"retentionInDays"`
	}
	if err := json.UnmarshalRead(body, &in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var groups []map[string]any
	switch operation {
	case "CreateLogGroup", "PutRetentionPolicy":
		a.retention[in.Name] = max(in.Days, 30)
	case "DescribeLogGroups":
		for name, days := range a.retention {
			if strings.HasPrefix(name, in.Prefix) {
				groups = append(groups, map[string]any{"logGroupName": name, "retentionInDays": days, "arn": "arn:aws:logs:eu-west-1:123456789012:log-group:" + name + ":*"})
			}
		}
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	_ = json.MarshalWrite(w, map[string]any{"logGroups": groups})
}

// awsLogs applies the configuration with the real provider and plans it again.
// The apply logs as text and the plan as JSON.
func awsLogs(t *testing.T) (applyLog, planLog string) {
	terraform := toolchain.Engine(t, "terraform", toolchain.DefaultVersion("terraform"))
	env := toolchain.Env(t, toolchain.Mirror(t, "aws=5.100.0"), terraform)
	api := httptest.NewServer(&awsStandIn{displayNames: map[string]string{}, retention: map[string]int{}})
	defer api.Close()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(nil, awsConfig, api.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(level string, args ...string) string {
		log := filepath.Join(dir, args[0]+".log")
		cmd := exec.CommandContext(t.Context(), terraform, args...)
		cmd.Dir, cmd.Env = dir, slices.Concat(env, []string{"TF_LOG=" + level, "TF_LOG_PATH=" + log})
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
		data, err := os.ReadFile(log)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	run("error", "init")
	return run("debug", "apply", "-auto-approve"), run("json", "plan")
}

func TestRealAWSProvider(t *testing.T) {
	applyLog, planLog := awsLogs(t)
	const topics = "arn:aws:sns:eu-west-1:123456789012:"
	for _, c := range []struct {
		question Question
		outcome  Outcome
		sent     string
	}{
		{ask("aws_sns_topic.alerts", "display_name", "id", topics+"alerts", "name", "alerts"), SentNotReturned, "On call & more"},
		{ask("aws_sns_topic.alerts_eu", "display_name", "id", topics+"alerts-eu", "name", "alerts-eu"), SentAndReturned, "Europe"},
		{ask("aws_cloudwatch_log_group.app", "retention_in_days", "id", "/app", "name", "/app"), SentAndAnsweredOtherwise, "7"},
		{ask("aws_cloudwatch_log_group.app_audit", "retention_in_days", "id", "/app/audit", "name", "/app/audit"), SentAndReturned, "90"},
	} {
		f := answer(t, c.question, strings.NewReader(applyLog))
		if f.Outcome != c.outcome || f.Sent.Value.Text() != c.sent {
			t.Errorf("%s: got %s:\n%s", f.Address, f.Outcome, f.Excerpt(plan.Value.String))
		}
		both := answer(t, c.question, strings.NewReader(applyLog), strings.NewReader(planLog))
		if both.Outcome != c.outcome || len(both.Reads) <= len(f.Reads) {
			t.Errorf("%s: the JSON log gave %s and %d reads after %d", f.Address, both.Outcome, len(both.Reads), len(f.Reads))
		}
	}
}
