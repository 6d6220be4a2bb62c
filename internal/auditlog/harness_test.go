package auditlog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
)

func valueOf(tree any) plan.Value {
	switch tree := tree.(type) {
	case map[string]any:
		fields := map[string]plan.Value{}
		for key, field := range tree {
			fields[key] = valueOf(field)
		}
		return plan.Object(fields)
	case []any:
		var items []plan.Value
		for _, item := range tree {
			items = append(items, valueOf(item))
		}
		return plan.List(items...)
	case string:
		return plan.String(tree)
	case bool:
		return plan.Bool(tree)
	case float64:
		return plan.Number(fmt.Sprint(tree))
	}
	return plan.Value{}
}

// drifted returns an object with the JSON members of identity. found and planned
// hold those that differ; with neither, the object is gone.
func drifted(resourceType, identity, found, planned string) Subject {
	side := func(members string) plan.Value {
		return valueOf(decode([]byte("{" + strings.TrimSuffix(identity+","+members, ",") + "}")))
	}
	change := plan.Change{Action: plan.Update, Before: side(found), After: side(planned)}
	s := Subject{Type: resourceType, Values: change.Before, Gone: found+planned == "", Stack: &Stack{ARNs: func() []string { return nil }}}
	for _, d := range change.Differences() {
		s.Differences = append(s.Differences, Difference{Path: d.Path, Found: d.Before, Planned: d.After, Moved: true})
	}
	return s
}

func actorsOf(t *testing.T, s Subject, events ...string) []Actor {
	t.Helper()
	o := NewObject(s)
	if o == nil {
		t.Fatalf("%s has no identity: %s", s.Type, s.Values)
	}
	search := NewSearch([]*Object{o})
	search.read(t.Context(), "log", strings.NewReader(strings.Join(events, "\n")))
	if len(search.Problems) > 0 {
		t.Fatal(search.Problems)
	}
	return search.Actors(o)
}

// An effectCase gives a log of one call, and its effect, or "" if it must not match.
type effectCase struct {
	name    string
	subject Subject
	log     string
	want    Effect
}

func checkEffects(t *testing.T, cases []effectCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := ""
			for _, a := range actorsOf(t, c.subject, c.log) {
				got += string(a.Effect)
			}
			if got != string(c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// trail returns a CloudTrail record of "service:Operation". Later members replace earlier ones.
func trail(call, request string, members ...string) string {
	service, operation, _ := strings.Cut(call, ":")
	return fmt.Sprintf(`{"eventVersion":"1.09","eventTime":"2031-03-02T23:14:05Z","eventSource":"%s.amazonaws.com","eventName":%q,"awsRegion":"eu-west-1",`+
		`"userIdentity":{"type":"AssumedRole","arn":"arn:aws:sts::111122223333:assumed-role/oncall/pager","accountId":"111122223333"},`+
		`"recipientAccountId":"111122223333","readOnly":false,"requestParameters":{%s}%s}`, service, operation, request, more(members))
}

func more(members []string) string { return strings.Join(append([]string{""}, members...), ",") }

const (
	groupID = "sg-0a1b2c3d4e5f60718"
	web     = `{"from_port":443,"to_port":443,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"],"description":"","self":false}`
	ssh     = `{"from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"],"description":"","self":false}`
	groupIs = `"id":"` + groupID + `","name":"db","arn":"arn:aws:ec2:eu-west-1:111122223333:security-group/` + groupID + `"`
	tableIs = `"id":"carts","name":"carts","arn":"arn:aws:dynamodb:eu-west-1:111122223333:table/carts"`
)

func table() Subject {
	return drifted("aws_dynamodb_table", tableIs, `"read_capacity":50`, `"read_capacity":5`)
}

const raiseCarts = `"tableName":"carts","provisionedThroughput":{"readCapacityUnits":50,"writeCapacityUnits":5}`
