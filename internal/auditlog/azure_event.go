package auditlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// azureRecord is a row of the Activity Log, as az prints it or as it is exported.
type azureRecord struct {
	OperationName loose  `json:"operationName"`
	Category      loose  `json:"category"`
	ResourceID    string `json:"resourceId"`
	Correlation   string `json:"correlationId"`
	Properties    struct {
		Request  jsontext.Value `json:"requestbody,case:ignore"`
		Response jsontext.Value `json:"responseBody,case:ignore"`
	} `json:"properties"`

	EventTimestamp string      `json:"eventTimestamp"`
	Caller         string      `json:"caller"`
	Claims         azureClaims `json:"claims"`
	Status         loose       `json:"status"`

	Time     string `json:"time"`
	Identity struct {
		Claims azureClaims `json:"claims"`
	} `json:"identity"`
	ResultType string `json:"resultType"`
}

type azureClaims struct {
	App     string `json:"appid"`
	User    string `json:"http://schemas.xmlsoap.org/ws/2005/05/identity/claims/upn"`
	Name    string `json:"http://schemas.xmlsoap.org/ws/2005/05/identity/claims/name"`
	Service string `json:"http://schemas.xmlsoap.org/ws/2005/05/identity/claims/spn"`
}

// azureApps are Microsoft's own clients. A row has no user agent, only the application that signed in.
var azureApps = map[string]Client{
	"c44b4083-3bb0-49c1-b47d-974e53cbdf3c": Console,
	"04b07795-8ddb-461a-bbee-02f9e1bf7b46": CLI,
	"1950a258-227b-4e31-a9cf-717495945fc2": CLI,
}

// administrative are the categories of calls. The others report on policy, health and alerts.
var administrative = []string{"", "administrative", "write", "delete", "action"}

func (r *azureRecord) event() *event {
	e := &event{cloud: Azure, when: timeOf(cmp.Or(r.EventTimestamp, r.Time)), operation: string(r.OperationName)}
	e.writes = slices.Contains(administrative, strings.ToLower(string(r.Category))) && !isAzureRead(e.operation)
	if !e.writes {
		return e
	}
	switch strings.ToLower(cmp.Or(string(r.Status), r.ResultType)) {
	case "succeeded", "success", "accepted", "accept":
		e.outcome = succeeded
	case "failed", "failure", "canceled":
		e.outcome = failed
	}
	e.resource = strings.ToLower(r.ResourceID)
	if r.Correlation != "" {
		e.call = callOf(r.Correlation, e.resource, strings.ToLower(e.operation))
	}
	claims := cmp.Or(r.Claims, r.Identity.Claims)
	e.who = cmp.Or(r.Caller, claims.User, claims.Name, claims.Service, claims.App)
	e.client = cmp.Or(azureApps[claims.App], OtherClient)
	if strings.HasPrefix(e.who, "Microsoft.") {
		e.client = Service
	}
	e.request, e.rest = body{raw: r.Properties.Request}, []*body{{raw: r.Properties.Response}}
	return e
}

// isAzureRead also knows actions such as listKeys/action, which exports spell in capitals.
func isAzureRead(operation string) bool {
	verb := lastStep(strings.TrimSuffix(strings.ToLower(operation), "/action"))
	return slices.ContainsFunc(readVerbs, func(read string) bool { return strings.HasPrefix(verb, read) })
}
