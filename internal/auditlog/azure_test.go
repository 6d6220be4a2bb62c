package auditlog

import (
	"fmt"
	"strings"
	"testing"
)

const (
	resourceGroup = "/subscriptions/0000-1111/resourceGroups/shop"
	networkID     = resourceGroup + "/providers/Microsoft.Network/virtualNetworks/main"
	storageID     = resourceGroup + "/providers/Microsoft.Storage/storageAccounts/assets"
	oldTLS        = `{"properties":{"minimumTlsVersion":"TLS1_0"}}`
)

// rows returns the rows of one call as az prints them. The first status has the request.
func rows(verb, resource, request string, statuses ...string) (log string) {
	for _, status := range statuses {
		log += fmt.Sprintf(`{"caller":"oncall@example.com","claims":{"appid":"c44b4083-3bb0-49c1-b47d-974e53cbdf3c"},"category":{"value":"Administrative"},"correlationId":"c-1",`+
			`"eventName":{"value":"EndRequest"},"eventSource":{"value":"Microsoft.Resources"},"eventTimestamp":"2031-03-02T23:14:05.123456+00:00","operationName":{"localizedValue":"Update","value":"Microsoft.Any/things/%s"},`+
			`"resourceId":%q,"status":{"value":%q},"properties":{"requestbody":%q}}`, verb, resource, status, request)
		request = ""
	}
	return log
}

func storage() Subject {
	return drifted("azurerm_storage_account", `"id":"`+storageID+`"`, `"tls_version":"TLS1_0"`, `"tls_version":"TLS1_2"`)
}

func TestActivityLog(t *testing.T) {
	gone := func(id string) Subject { return drifted("azurerm_any", `"id":"`+id+`"`, "", "") }
	abridged := drifted("azurerm_storage_account", `"id":"`+storageID+`"`, `"min_tls_version":"TLS1_0"`, `"min_tls_version":"TLS1_2"`)
	checkEffects(t, []effectCase{
		{"several rows are one call", storage(), rows("write", storageID, oldTLS, "Started", "Accepted", "Succeeded"), Set},
		{"an abridged name", abridged, rows("write", storageID, oldTLS, "Started", "Succeeded"), Set},
		{"in capitals", storage(), rows("write", strings.ToUpper(storageID), "", "Succeeded"), Touched},
		{"only started", storage(), rows("write", storageID, oldTLS, "Started"), ""},
		{"accepted, then failed", storage(), rows("write", storageID, oldTLS, "Started", "Accepted", "Failed"), ""},
		{"an action that reads", storage(), rows("LISTKEYS/ACTION", storageID, "", "Succeeded"), ""},
		{"a policy's audit", storage(), strings.ReplaceAll(rows("audit/action", storageID, "", "Succeeded"), "Administrative", "Policy"), ""},
		{"a longer name", storage(), rows("write", storageID+"2", oldTLS, "Succeeded"), ""},
		{"another subscription", storage(), rows("write", strings.Replace(storageID, "1111", "2222", 1), oldTLS, "Succeeded"), ""},
		{"a part of it", storage(), rows("write", storageID+"/blobServices/default", "", "Succeeded"), Touched},
		{"its tags", storage(), rows("write", storageID+"/providers/Microsoft.Resources/tags/default", "", "Succeeded"), Touched},
		{"a grant on it", storage(), rows("write", storageID+"/providers/Microsoft.Authorization/roleAssignments/1", "", "Succeeded"), ""},
		{"what a resource group holds", gone(resourceGroup), rows("delete", storageID, "", "Succeeded"), ""},
		{"a deletion", gone(storageID), rows("delete", storageID, "", "Started", "Succeeded"), Deleted},
		{"in a write to its parent", gone(networkID + "/subnets/a"), rows("write", networkID, `{"subnets":[{"id":"`+networkID+`/subnets/a"}]}`, "Started", "Succeeded"), Touched},
		{"a sibling in its parent", gone(networkID + "/subnets/a"), rows("write", networkID, `{"subnets":[{"id":"`+networkID+`/subnets/b"}]}`, "Started", "Succeeded"), ""},
	})
}

func TestARowMayBeThisStacksOwnUnlessTheRefreshMovedTheValue(t *testing.T) {
	for _, moved := range []bool{true, false} {
		s := storage()
		s.Differences[0].Moved = moved
		if got := actorsOf(t, s, rows("write", storageID, oldTLS, "Succeeded"))[0]; got.Outside != moved {
			t.Errorf("moved %t: got %+v", moved, got)
		}
	}
}

func TestExportedActivityLog(t *testing.T) {
	log := `{"records":[{"time":"2031-03-02T23:14:05.9792776Z","resourceId":"` + strings.ToUpper(storageID) + `","operationName":"MICROSOFT.STORAGE/STORAGEACCOUNTS/WRITE",
		"category":"Administrative","resultType":"Success","identity":{"claims":{"appid":"04b07795-8ddb-461a-bbee-02f9e1bf7b46",
		"http://schemas.xmlsoap.org/ws/2005/05/identity/claims/upn":"oncall@example.com"}},"properties":{"requestbody":` + fmt.Sprintf("%q", oldTLS) + `}}]}`
	if got := actorsOf(t, storage(), log); len(got) != 1 || got[0].Who != "oncall@example.com" || got[0].Client != CLI || got[0].Effect != Set {
		t.Errorf("got %+v", got)
	}
}
