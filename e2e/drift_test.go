package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

const shopOnAWS = toolchain.AWSProvider + `
resource "aws_security_group" "db" {
  name = "db"
  ingress {
    from_port   = 5432
    to_port     = 5432
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_ssm_parameter" "colour" {
  name           = "/shop/colour"
  type           = "String"
  insecure_value = "blue"
}
`

// A trail stands before moto, which keeps no audit log. It notes each caller's
// user agent, and answers lookup-events with the events that a test gives it.
type trail struct {
	mu     sync.Mutex
	agents []string
	events []string
}

func (tr *trail) serve(t *testing.T) string {
	moto, err := url.Parse(toolchain.Moto(t))
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(moto)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		if tr.agents = append(tr.agents, r.UserAgent()); !strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".LookupEvents") {
			proxy.ServeHTTP(w, r)
			return
		}
		var wrapped []string
		for _, event := range tr.events {
			wrapped = append(wrapped, fmt.Sprintf(`{"CloudTrailEvent":%q}`, event))
		}
		_, _ = fmt.Fprintf(w, `{"Events":[%s]}`, strings.Join(wrapped, ","))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (tr *trail) lastAgent() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.agents[len(tr.agents)-1]
}

func (tr *trail) add(role, agent, call, request string, after time.Duration, edits ...string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	service, operation, _ := strings.Cut(call, ":")
	tr.events = append(tr.events, strings.NewReplacer(edits...).Replace(fmt.Sprintf(
		`{"eventTime":%q,"eventSource":"%s.amazonaws.com","eventName":%q,"awsRegion":%q,"recipientAccountId":%q,"userAgent":%q,"readOnly":false,`+
			`"userIdentity":{"arn":"arn:aws:sts::%[5]s:assumed-role/%[7]s/s"},"requestParameters":{%[8]s},"responseElements":{"sessionToken":"S3CR3T-canary"}}`,
		time.Now().Add(after).UTC().Format(time.RFC3339), service, operation, toolchain.AWSRegion, toolchain.AWSAccount, agent, role, request)))
}

func TestDriftOnAWSIsBlamedOnWhoMadeIt(t *testing.T) {
	t.Parallel()
	s, tr := newStack(t, tofu), &trail{}
	s.binaries["aws"] = toolchain.AWSCLI(t)
	toolchain.AddProviders(t, s.mirror, "aws=5.100.0")
	s.env = slices.Concat(toolchain.Env(t, s.mirror, s.binaries[tofu], s.binaries["aws"]), toolchain.AWSEnv(tr.serve(t)), []string{"TF_APPEND_USER_AGENT=acme/1"})
	s.write("main.tf", shopOnAWS)
	s.init()
	s.commit("Add the shop")
	s.must("planblame", "apply", "--auto-approve")
	if firstApply := tr.lastAgent(); !strings.Contains(firstApply, "acme/1 planblame/apply") {
		t.Errorf("the apply's calls lack the user's tag or planblame's: %s", firstApply)
	}

	group := strings.TrimSpace(s.must("aws", "ec2", "describe-security-groups", "--group-names", "db", "--query", "SecurityGroups[0].GroupId", "--output", "text"))
	s.must("aws", "ec2", "authorize-security-group-ingress", "--group-id", group, "--protocol", "tcp", "--port", "22", "--cidr", "0.0.0.0/0")
	s.must("aws", "ssm", "delete-parameter", "--name", "/shop/colour")
	cli := tr.lastAgent()
	const authorize = "ec2:AuthorizeSecurityGroupIngress"
	ssh := `"groupId":"` + group + `","ipPermissions":{"items":[{"ipProtocol":"tcp","fromPort":22,"toPort":22,"ipRanges":{"items":[{"cidrIp":"0.0.0.0/0"}]}}]}`
	tr.add("oncall", cli, authorize, ssh, 0)
	tr.add("janitor", cli, "ssm:DeleteParameter", `"name":"/shop/colour"`, 0)
	tr.add("earlier", cli, authorize, ssh, -time.Hour)
	tr.add("refused", cli, authorize, ssh, time.Minute, `"readOnly"`, `"errorCode":"Client.UnauthorizedOperation","readOnly"`)
	tr.add("reader", cli, "ec2:DescribeSecurityGroupRules", ssh, time.Minute, `"readOnly":false`, `"readOnly":true`)
	tr.add("neighbour", cli, authorize, ssh, time.Minute, group, "sg-0123456789abcdef0")
	tr.add("longer", cli, "ssm:DeleteParameter", `"name":"/shop/colour-old"`, time.Minute)
	tr.add("abroad", cli, "ssm:DeleteParameter", `"name":"/shop/colour"`, time.Minute, toolchain.AWSRegion, "us-east-1")
	tr.add("stranger", cli, "ssm:DeleteParameter", `"name":"/shop/colour"`, time.Minute, toolchain.AWSAccount, "999988887777")
	tr.add("namesake", cli, "secretsmanager:DeleteSecret", `"secretId":"/shop/colour"`, time.Minute)
	s.write("events/trail.json", `{"Records":[`+strings.Join(tr.events, ",")+`]}`)
	s.plan()

	checkActors := func(how string, p report.Plan) {
		t.Helper()
		var got []string
		for _, c := range p.Changes {
			for _, a := range c.Actors {
				got = append(got, fmt.Sprint(c.Address, " ", c.Cause, " ", a.Effect, " ", a.Who, " ", a.Client))
			}
		}
		want := []string{"aws_security_group.db drift set role/oncall cli", "aws_ssm_parameter.colour drift deleted role/janitor cli"}
		if !slices.Equal(got, want) || strings.Contains(fmt.Sprint(p), "S3CR3T") {
			t.Errorf("%s: got %q, want %q\n%+v", how, got, want, p)
		}
	}
	planned := []string{"plan.json", "--saved-plan", "tfplan"}
	p, _ := s.report("explain", append(planned, "--audit-log", "events")...)
	checkActors("from a file", p)
	p, _ = s.report("explain", append(planned, "--ask-cloud")...)
	checkActors("from the cloud", p)

	p, _ = s.report("explain", planned...)
	s.binaries["sh"] = "sh"
	s.must("sh", "-c", p.Changes[0].Query+" > pasted.json")
	p, _ = s.report("explain", append(planned, "--audit-log", "pasted.json")...)
	checkActors("from the printed query", p)

	p, _ = s.report("apply", "--auto-approve", "--audit-log", "events")
	checkActors("in an apply", p)
	if tagged := tr.lastAgent(); !strings.Contains(tagged, "planblame/apply-") {
		t.Errorf("the second apply's calls do not name its state: %s", tagged)
	}
}
