package apilog

import (
	"os"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
)

// The log is that of one apply by aws 6.39.0 against moto, without its headers
// and without the calls that concern no argument here.
func TestLogOfAWS6(t *testing.T) {
	log, err := os.ReadFile("testdata/aws-6.39-moto.log")
	if err != nil {
		t.Fatal(err)
	}
	objects := map[plan.Address][]string{
		"aws_iam_role.app":         {"id", "app-runner", "name", "app-runner"},
		"aws_vpc.main":             {"id", "vpc-0aeedff2df153d991"},
		"aws_subnet.a":             {"id", "subnet-64d1f75e8c14732f2", "vpc_id", "vpc-0aeedff2df153d991"},
		"aws_security_group.web":   {"id", "sg-2fa569f7eeab948a0", "name", "web"},
		"aws_sqs_queue.jobs":       {"id", "http://127.0.0.1:15917/123456789012/jobs", "name", "jobs"},
		"aws_s3_bucket.assets":     {"id", "acme-assets", "arn", "arn:aws:s3:::acme-assets"},
		"aws_dynamodb_table.carts": {"id", "carts", "arn", "arn:aws:dynamodb:eu-west-1:123456789012:table/carts"},
		"aws_ssm_parameter.colour": {"id", "/shop/colour", "name", "/shop/colour"},
	}
	for _, c := range []struct {
		address        plan.Address
		path, returned string
	}{
		{"aws_iam_role.app", "description", "Runs the app"},
		{"aws_iam_role.app", "max_session_duration", "7200"},
		{"aws_iam_role.app", "assume_role_policy", `{"Statement":`},
		{"aws_iam_role.app", "tags.Team", "shop"},
		{"aws_vpc.main", "tags.Team", "shop"},
		{"aws_vpc.main", "tags_all.Name", "main"},
		{"aws_vpc.main", "enable_dns_hostnames", "true"},
		{"aws_subnet.a", "tags.Team", "net"},
		{"aws_subnet.a", "map_public_ip_on_launch", "true"},
		{"aws_security_group.web", "tags.Team", "web"},
		{"aws_security_group.web", "description", "Web servers"},
		{"aws_sqs_queue.jobs", "delay_seconds", "5"},
		{"aws_sqs_queue.jobs", "tags.Team", "shop"},
		{"aws_dynamodb_table.carts", "tags.Team", "shop"},
		{"aws_dynamodb_table.carts", "billing_mode", "PAY_PER_REQUEST"},
		{"aws_ssm_parameter.colour", "description", "The theme"},
	} {
		f := answer(t, ask(c.address, c.path, objects[c.address]...), strings.NewReader(string(log)))
		if f.Outcome != SentAndReturned || !strings.HasPrefix(f.Reads[len(f.Reads)-1].Value.Text(), c.returned) {
			t.Errorf("%s %s: got %s:\n%s", c.address, c.path, f.Outcome, f.Excerpt(plan.Value.String))
		}
	}

	// EC2 calls these rules ipPermissions.
	rules := ask("aws_security_group.web", "ingress", objects["aws_security_group.web"]...)
	rules.Before = plan.List(plan.Object(map[string]plan.Value{"from_port": plan.Number("443")}))
	if f := answer(t, rules, strings.NewReader(string(log))); f.Outcome != NothingSeen {
		t.Errorf("an argument under an unknown name gave %s", f.Outcome)
	}
	// This moto forgets the tags that a bucket is created with.
	if f := answer(t, ask("aws_s3_bucket.assets", "tags.Team", objects["aws_s3_bucket.assets"]...), strings.NewReader(string(log))); f.Outcome != SentNotReturned {
		t.Errorf("the bucket's tag gave %s", f.Outcome)
	}
	dropped := strings.ReplaceAll(string(log), "<item><key>Team</key><value>net</value></item>", "")
	if f := answer(t, ask("aws_subnet.a", "tags.Team", objects["aws_subnet.a"]...), strings.NewReader(dropped)); f.Outcome != SentNotReturned {
		t.Errorf("a tag that the answers lack gave %s", f.Outcome)
	}
}
