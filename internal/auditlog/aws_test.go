package auditlog

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/internal/plan"
)

func rule(port int, cidr string) string {
	return fmt.Sprintf(`"groupId":%q,"ipPermissions":{"items":[{"ipProtocol":"tcp","fromPort":%d,"toPort":%[2]d,"groups":{},"ipRanges":{"items":[{"cidrIp":%q}]}}]}`, groupID, port, cidr)
}

func TestCloudTrailNamesTheObject(t *testing.T) {
	group := drifted("aws_security_group", groupIs, `"description":"a"`, `"description":"b"`)
	role := drifted("aws_iam_role", `"id":"app","name":"app","path":"/","arn":"arn:aws:iam::111122223333:role/app"`, `"description":"a"`, `"description":"b"`)
	inline := drifted("aws_iam_role_policy", `"id":"app:logs","name":"logs","role":"app"`, `"policy":"a"`, `"policy":"b"`)
	inline.Stack.ARNs = func() []string {
		return []string{"arn:aws:iam::111122223333:role/app", "arn:aws:iam::aws:policy/ReadOnlyAccess"}
	}
	database := drifted("aws_db_instance", `"id":"db-ABCDEFGH","identifier":"orders","arn":"arn:aws:rds:eu-west-1:111122223333:db:orders"`, `"port":1`, `"port":2`)
	service := drifted("aws_ecs_service", `"id":"arn:aws:ecs:eu-west-1:111122223333:service/prod/web","name":"web"`, `"desired_count":1`, `"desired_count":2`)
	bucket := drifted("aws_s3_bucket", `"id":"assets","bucket":"assets","arn":"arn:aws:s3:::assets"`, "", "")
	alarm := drifted("aws_cloudwatch_metric_alarm", `"id":"cpu","arn":"arn:aws:cloudwatch:eu-west-1:111122223333:alarm:cpu"`, "", "")
	parameter := drifted("aws_ssm_parameter", `"id":"/shop/colour","name":"/shop/colour","arn":"arn:aws:ssm:eu-west-1:111122223333:parameter/shop/colour"`, `"tier":"a"`, `"tier":"b"`)
	old := strings.NewReplacer(`"readOnly":false,`, "").Replace
	const sibling = "sg-0fffffffffffffff0"
	checkEffects(t, []effectCase{
		{"by name", table(), trail("dynamodb:UpdateTable", `"tableName":"carts"`), Touched},
		{"by ARN", table(), trail("dynamodb:TagResource", `"resourceArn":"arn:aws:dynamodb:eu-west-1:111122223333:table/carts"`), Touched},
		{"through the tagging service", table(), trail("tagging:TagResources", `"resourceARNList":["arn:aws:dynamodb:eu-west-1:111122223333:table\/carts"]`), Touched},
		{"in resources", table(), trail("dynamodb:UpdateTable", "", `"resources":[{"ARN":"arn:aws:dynamodb:eu-west-1:111122223333:table/carts"}]`), Touched},
		{"a longer name", table(), trail("dynamodb:UpdateTable", strings.Replace(raiseCarts, "carts", "carts-archive", 1)), ""},
		{"another service", table(), trail("glue:UpdateTable", raiseCarts), ""},
		{"another account", table(), trail("dynamodb:UpdateTable", raiseCarts, `"recipientAccountId":"999988887777"`), ""},
		{"another region", table(), trail("dynamodb:UpdateTable", raiseCarts, `"awsRegion":"us-east-1"`), ""},
		{"a read", table(), trail("dynamodb:DescribeTable", raiseCarts, `"readOnly":true`), ""},
		{"a read in an old record", table(), old(trail("dynamodb:DescribeTable", raiseCarts)), ""},
		{"a write in an old record", table(), old(trail("dynamodb:UpdateTable", raiseCarts)), Set},
		{"a failure", table(), trail("dynamodb:UpdateTable", raiseCarts, `"errorCode":"AccessDenied"`), ""},
		{"its data", table(), trail("dynamodb:PutItem", `"tableName":"carts"`, `"managementEvent":false`), ""},
		{"a tag's value", table(), trail("dynamodb:CreateTable", `"tableName":"other","tags":[{"key":"table","value":"carts"}]`), ""},

		{"a global service", role, trail("iam:UpdateRole", `"roleName":"app"`, `"awsRegion":"us-east-1"`), Touched},
		{"another kind", role, trail("iam:UpdateUser", `"userName":"app"`), ""},
		{"a reference from another service", role, trail("lambda:CreateFunction20150331", `"role":"arn:aws:iam::111122223333:role/app"`), ""},
		{"all parts of an id", inline, trail("iam:PutRolePolicy", `"roleName":"app","policyName":"logs"`, `"awsRegion":"us-east-1"`), Touched},
		{"one part of an id", inline, trail("iam:PutRolePolicy", `"roleName":"worker","policyName":"logs"`), ""},
		{"no ARN, and an account that the state lacks", inline, trail("iam:PutRolePolicy", `"roleName":"app","policyName":"logs"`, `"recipientAccountId":"999988887777"`), ""},
		{"the name that the ARN ends in", database, trail("rds:ModifyDBInstance", `"dBInstanceIdentifier":"orders"`), Touched},
		{"a cluster of that name", database, trail("rds:ModifyDBCluster", `"dBClusterIdentifier":"orders"`), ""},
		{"a bare name key", parameter, trail("ssm:PutParameter", `"name":"/shop/colour"`), Touched},
		{"a bare name key of another kind", parameter, trail("ssm:UpdateDocument", `"name":"/shop/colour"`), ""},
		{"a name in its parent", service, trail("ecs:UpdateService", `"cluster":"prod","service":"web"`), Touched},
		{"that name in another parent", service, trail("ecs:UpdateService", `"cluster":"test","service":"web"`,
			`"responseElements":{"service":{"serviceArn":"arn:aws:ecs:eu-west-1:111122223333:service/test/web"}}`), ""},
		{"a generated id", group, trail("ec2:CreateTags", `"resourcesSet":{"items":[{"resourceId":"`+groupID+`"}]}`), Touched},
		{"a namesake in another network", group, trail("ec2:CreateSecurityGroup", `"groupName":"db"`, `"responseElements":{"groupId":"`+sibling+`"}`), ""},
		{"the source of another's rule", group, trail("ec2:AuthorizeSecurityGroupIngress", `"groupId":"`+sibling+`","ipPermissions":{"items":[{"groups":{"items":[{"groupId":"`+groupID+`"}]}}]}`), ""},

		{"a deletion", bucket, trail("s3:DeleteBucket", `"bucketName":"assets"`), Deleted},
		{"a deletion of something in it", bucket, trail("s3:DeleteBucketPolicy", `"bucketName":"assets"`), Touched},
		{"a deletion of several", alarm, trail("monitoring:DeleteAlarms", `"alarmNames":["disk","cpu"]`), Deleted},
		{"a deletion of what is there again", table(), trail("dynamodb:DeleteTable", `"tableName":"carts"`), Touched},
	})
}

func TestCloudTrailSetsTheAttribute(t *testing.T) {
	opened := drifted("aws_security_group", groupIs, `"ingress":[`+web+`,`+ssh+`]`, `"ingress":[`+web+`]`)
	closed := drifted("aws_security_group", groupIs, `"ingress":[]`, `"ingress":[`+ssh+`]`)
	tagged := drifted("aws_dynamodb_table", tableIs, `"tags":{"Team":"web","Owner":"ops"}`, `"tags":{"Team":"web"}`)
	untagged := drifted("aws_dynamodb_table", tableIs, `"tags":{}`, `"tags":{"Team":"web"}`)
	const carts = `"resourceArn":"arn:aws:dynamodb:eu-west-1:111122223333:table/carts"`
	recovery := drifted("aws_dynamodb_table", tableIs, `"point_in_time_recovery":[{"enabled":false}]`, `"point_in_time_recovery":[{"enabled":true}]`)
	const url = "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs"
	const queueIs = `"id":"` + url + `","name":"jobs","arn":"arn:aws:sqs:eu-west-1:111122223333:jobs"`
	queue := drifted("aws_sqs_queue", queueIs, `"visibility_timeout_seconds":90`, `"visibility_timeout_seconds":30`)
	policy := drifted("aws_sqs_queue", queueIs, `"policy":"{\"Statement\":[{\"Action\":\"sqs:*\"}]}"`, `"policy":"{\"Statement\":[{\"Action\":\"sqs:SendMessage\"}]}"`)
	respelled := drifted("aws_dynamodb_table", tableIs, `"table_class":"STANDARD"`, `"table_class":"standard"`)
	hidden, unknown := table(), table()
	hidden.Differences[0].Found = plan.Sensitive(hidden.Differences[0].Found)
	unknown.Differences[0].Planned = plan.Unknown()
	checkEffects(t, []effectCase{
		{"name and value", table(), trail("dynamodb:UpdateTable", raiseCarts), Set},
		{"another value", table(), trail("dynamodb:UpdateTable", strings.Replace(raiseCarts, "50", "500", 1)), Touched},
		{"the value under another name", table(), trail("dynamodb:UpdateTable", `"tableName":"carts","writeCapacityUnits":50`), Touched},
		{"only in the response", table(), trail("dynamodb:UpdateTable", `"tableName":"carts"`, `"responseElements":{`+raiseCarts+`}`), Touched},
		{"a secret is never compared", hidden, trail("dynamodb:UpdateTable", raiseCarts), Touched},
		{"what only turns unknown", unknown, trail("dynamodb:UpdateTable", raiseCarts), Touched},
		{"a number as a string", queue, trail("sqs:SetQueueAttributes", `"queueUrl":"`+url+`","attributes":{"VisibilityTimeout":"90"}`), Set},
		{"the name as a value", queue, trail("sqs:SetQueueAttributes", `"queueUrl":"`+url+`","attributeName":"VisibilityTimeout","attributeValue":"90"`), Set},
		{"a document", policy, trail("sqs:SetQueueAttributes", `"queueUrl":"`+url+`","attributes":{"Policy":"{ \"Statement\": [{\"Action\": \"sqs:*\"}] }"}`), Set},
		{"a switch", recovery, trail("dynamodb:UpdateContinuousBackups", `"tableName":"carts","pointInTimeRecoverySpecification":{"pointInTimeRecoveryEnabled":false}`), Set},
		{"another switch", recovery, trail("dynamodb:UpdateTable", `"tableName":"carts","sSESpecification":{"enabled":false}`), Touched},
		{"the configured value, respelled", respelled, trail("dynamodb:UpdateTable", `"tableName":"carts","tableClass":"standard"`), Touched},

		{"a block", opened, trail("ec2:AuthorizeSecurityGroupIngress", rule(22, "0.0.0.0/0")), Set},
		{"the configured block", opened, trail("ec2:AuthorizeSecurityGroupIngress", rule(443, "0.0.0.0/0")), Touched},
		{"a block that differs in part", opened, trail("ec2:AuthorizeSecurityGroupIngress", rule(22, "10.0.0.0/8")), Touched},
		{"the removal of a block that is there", opened, trail("ec2:RevokeSecurityGroupIngress", rule(22, "0.0.0.0/0")), Touched},
		{"the removal of a block", closed, trail("ec2:RevokeSecurityGroupIngress", rule(22, "0.0.0.0/0")), Set},
		{"the adding of a block that is gone", closed, trail("ec2:AuthorizeSecurityGroupIngress", rule(22, "0.0.0.0/0")), Touched},

		{"a tag", tagged, trail("dynamodb:TagResource", carts+`,"tags":[{"key":"Owner","value":"ops"}]`), Set},
		{"another tag with its value", tagged, trail("dynamodb:TagResource", carts+`,"tags":[{"key":"Pager","value":"ops"}]`), Touched},
		{"the removal of a tag", untagged, trail("dynamodb:UntagResource", carts+`,"tagKeys":["Team"]`), Set},
		{"the removal of another tag", untagged, trail("dynamodb:UntagResource", carts+`,"tagKeys":["Owner"]`), Touched},
	})
}

const engineAgent = "APN/1.0 HashiCorp/1.0 Terraform/1.15.5 (+https://www.terraform.io) terraform-provider-aws/5.100.0"

func agent(text string) string { return fmt.Sprintf(`"userAgent":%q`, text) }

func TestCloudTrailTellsWhoAndWithWhat(t *testing.T) {
	const fromConsole = `"sessionCredentialFromConsole":"true"`
	for members, want := range map[string]string{
		agent("Mozilla/5.0 (X11; Linux x86_64)"):                                           "role/oncall pager console",
		agent("AWS Internal") + "," + fromConsole:                                          "role/oncall pager console",
		agent("aws-cli/2.36.47 exec-env/CloudShell") + "," + fromConsole:                   "role/oncall pager cli",
		agent("Boto3/1.40.0"):                                                              "role/oncall pager other",
		agent(engineAgent):                                                                 "role/oncall pager terraform",
		agent(engineAgent + " " + Tag("")):                                                 "role/oncall pager planblame",
		`"userIdentity":{"arn":"arn:aws:iam::111122223333:user/deploy"}`:                   "user/deploy  other",
		`"userIdentity":{"invokedBy":"application-autoscaling.amazonaws.com"}`:             "role/oncall pager service",
		`"userIdentity":{"type":"AWSService","arn":"","invokedBy":"backup.amazonaws.com"}`: "backup.amazonaws.com  service",
	} {
		a := actorsOf(t, table(), trail("dynamodb:UpdateTable", raiseCarts, members))[0]
		if got := fmt.Sprint(a.Who, " ", a.Session, " ", a.Client); got != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func at(minute int) string {
	return fmt.Sprintf(`"eventTime":%q`, stamp(time.Date(2031, 3, 2, 0, minute, 0, 0, time.UTC)))
}

func TestOnlyWritesSinceTheLastApplyCount(t *testing.T) {
	raise := func(members ...string) string { return trail("dynamodb:UpdateTable", raiseCarts, members...) }
	s := table()
	s.Stack.Lineage, s.Stack.Since = "ours", time.Date(2031, 3, 2, 0, 10, 0, 0, time.UTC)
	if got := actorsOf(t, s, raise(at(9)), raise(at(11)), raise(at(12)), raise(at(11))); len(got) != 2 || got[0].When.Minute() != 12 {
		t.Errorf("want the two later writes once, newest first: %+v", got)
	}
	ownApply := trail("dynamodb:UpdateTable", `"tableName":"carts"`, at(20), agent(engineAgent+" "+Tag("ours")))
	if got := actorsOf(t, s, raise(at(11)), raise(at(21)), ownApply); len(got) != 1 || got[0].When.Minute() != 21 {
		t.Errorf("want only the write after this stack's own: %+v", got)
	}
	for capacity, want := range map[string]int{"5": 1, "6": 3} {
		untagged := trail("dynamodb:UpdateTable", strings.Replace(raiseCarts, "50", capacity, 1), at(20), agent(engineAgent))
		if got := actorsOf(t, s, raise(at(11)), raise(at(21)), untagged); len(got) != want {
			t.Errorf("an engine wrote %s where 5 is configured: %+v", capacity, got)
		}
	}
}

func TestAnotherRunIsToldFromThisStacks(t *testing.T) {
	for _, c := range []struct {
		agent       string
		moved, want bool
	}{
		{engineAgent + " " + Tag("theirs"), false, true},
		{engineAgent + " " + Tag("ours"), true, false},
		{engineAgent, true, true},
		{engineAgent, false, false},
		{"aws-cli/2.36.47", true, false},
	} {
		s := table()
		s.Stack.Lineage, s.Differences[0].Moved = "ours", c.moved
		if got := actorsOf(t, s, trail("dynamodb:UpdateTable", raiseCarts, agent(c.agent))); got[0].OtherRun != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if got := actorsOf(t, table(), trail("dynamodb:CreateTable", raiseCarts, agent(engineAgent))); got[0].OtherRun || got[0].Outside {
		t.Errorf("the object's creation is taken for another run's: %+v", got)
	}
}

func TestAFloodOfTouchesKeepsTheWriteThatMatters(t *testing.T) {
	events := []string{trail("dynamodb:UpdateTable", raiseCarts, at(0))}
	for minute := range 100 {
		events = append(events, trail("dynamodb:CreateBackup", `"tableName":"carts"`, at(minute+1)))
	}
	if got := actorsOf(t, table(), events...); len(got) != MaxActors || got[MaxActors-1].Effect != Set {
		t.Errorf("got %+v", got)
	}
}
