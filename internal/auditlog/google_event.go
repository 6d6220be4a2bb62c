package auditlog

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// googleRecord is a LogEntry that holds an AuditLog.
type googleRecord struct {
	Timestamp string `json:"timestamp"`
	LogName   string `json:"logName"`
	Resource  struct {
		Labels struct {
			Project  string `json:"project_id"`
			Location string `json:"location"`
		} `json:"labels"`
	} `json:"resource"`
	// Operation joins the first entry of a long call, which has the request, with the last.
	Operation struct {
		ID string `json:"id"`
	} `json:"operation"`
	Payload struct {
		ServiceName  string `json:"serviceName"`
		MethodName   string `json:"methodName"`
		ResourceName string `json:"resourceName"`
		Status       struct {
			Code loose `json:"code"`
		} `json:"status"`
		Principal struct {
			Email   string `json:"principalEmail"`
			Subject string `json:"principalSubject"`
		} `json:"authenticationInfo"`
		Metadata struct {
			Agent string `json:"callerSuppliedUserAgent"`
		} `json:"requestMetadata"`
		Request     jsontext.Value `json:"request"`
		Response    jsontext.Value `json:"response"`
		ServiceData jsontext.Value `json:"serviceData"`
	} `json:"protoPayload"`
	Severity loose `json:"severity"`
}

// serviceAgent is the address under which Google's own services act.
var serviceAgent = regexp.MustCompile(`^system@google\.com$|^service-(org-|folder-)?\d+@.*\.gserviceaccount\.com$|@(cloudservices|system)\.gserviceaccount\.com$`)

func (r *googleRecord) event() *event {
	p := &r.Payload
	e := &event{cloud: Google, when: timeOf(r.Timestamp), operation: p.MethodName, outcome: succeeded}
	e.writes = !strings.HasSuffix(r.LogName, "data_access") && !startsWithAny(e.action(), readVerbs)
	if !e.writes {
		return e
	}
	if cmp.Or(p.Status.Code, "0") != "0" || r.Severity == "ERROR" {
		e.outcome = failed
	}
	if r.Operation.ID != "" {
		e.call = callOf(r.Operation.ID, p.ResourceName)
	}
	e.service, _, _ = strings.Cut(p.ServiceName, ".")
	e.resource, e.region = p.ResourceName, r.Resource.Labels.Location
	e.account = cmp.Or(r.Resource.Labels.Project, parsePath(r.LogName).project)
	e.who = cmp.Or(p.Principal.Email, p.Principal.Subject, p.ServiceName)
	e.agent, e.client = p.Metadata.Agent, clientOf(p.Metadata.Agent)
	bySystem := strings.HasSuffix(r.LogName, "system_event") || serviceAgent.MatchString(e.who)
	if bySystem && !e.client.IsEngine() {
		e.client = Service
	}
	e.request, e.rest = body{raw: p.Request}, []*body{{raw: p.Response}, {raw: p.ServiceData}}
	return e
}
