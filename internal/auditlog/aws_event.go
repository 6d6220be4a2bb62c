package auditlog

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// trailRecord is a CloudTrail record, or the wrapper that lookup-events puts around one.
type trailRecord struct {
	EventTime    string         `json:"eventTime"`
	EventSource  loose          `json:"eventSource"`
	EventName    loose          `json:"eventName"`
	Region       string         `json:"awsRegion"`
	Account      string         `json:"recipientAccountId"`
	Agent        string         `json:"userAgent"`
	ErrorCode    loose          `json:"errorCode"`
	ErrorMessage loose          `json:"errorMessage"`
	ReadOnly     loose          `json:"readOnly"`
	Management   loose          `json:"managementEvent"`
	Kind         loose          `json:"eventCategory"`
	FromConsole  loose          `json:"sessionCredentialFromConsole"`
	User         trailUser      `json:"userIdentity"`
	Request      jsontext.Value `json:"requestParameters"`
	Response     jsontext.Value `json:"responseElements"`
	Resources    jsontext.Value `json:"resources"`
	Details      jsontext.Value `json:"serviceEventDetails"`

	CloudTrailEvent jsontext.Value `json:"CloudTrailEvent"`
	LookedUp        jsontext.Value `json:"Resources"`
}

type trailUser struct {
	Type      string `json:"type"`
	ARN       string `json:"arn"`
	Account   string `json:"accountId"`
	UserName  string `json:"userName"`
	InvokedBy string `json:"invokedBy"`
}

func (r *trailRecord) lookedUp() *event {
	e := eventOf(r.CloudTrailEvent)
	if e != nil {
		e.rest = append(e.rest, &body{raw: r.LookedUp})
	}
	return e
}

func (r *trailRecord) event() *event {
	e := &event{cloud: AWS, when: timeOf(r.EventTime), operation: string(r.EventName), outcome: succeeded}
	e.writes = r.ReadOnly == "false"
	if r.ReadOnly == "" {
		e.writes = !startsWithAny(e.action(), readVerbs)
	}
	if !e.writes {
		return e
	}
	if r.ErrorCode != "" || r.ErrorMessage != "" {
		e.outcome = failed
	}
	e.service, _, _ = strings.Cut(string(r.EventSource), ".")
	e.account, e.region = cmp.Or(r.Account, r.User.Account), r.Region
	e.onData = r.Management == "false" || r.Kind == "Data"
	e.who, e.session = r.User.name()
	e.agent, e.client = r.Agent, r.client()
	e.request, e.rest = body{raw: r.Request}, []*body{{raw: r.Response}, {raw: r.Resources}, {raw: r.Details}}
	return e
}

func (u trailUser) name() (who, session string) {
	resource := parseARN(u.ARN).resource
	if assumed, ok := strings.CutPrefix(resource, "assumed-role/"); ok {
		role, session, _ := strings.Cut(assumed, "/")
		return "role/" + role, session
	}
	return cmp.Or(resource, u.UserName, u.InvokedBy, u.Account, u.Type), ""
}

func (r *trailRecord) client() Client {
	// The console's own calls are invoked by "AWS Internal", and CloudShell has its credentials.
	switch client := clientOf(r.Agent); {
	case client.IsEngine():
		return client
	case r.User.Type == "AWSService", strings.HasSuffix(r.User.InvokedBy, ".amazonaws.com"):
		return Service
	case client != OtherClient:
		return client
	case r.FromConsole == "true":
		return Console
	case r.User.InvokedBy != "":
		return Service
	}
	return OtherClient
}
