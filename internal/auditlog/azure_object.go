package auditlog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// azureIdentity names an object by its Resource Manager id, whichever provider manages it.
type azureIdentity struct {
	// spelled is the id as the state has it, and id the same in lower case.
	spelled, id string
	// parent is the id of the object that holds it, as a network holds a subnet, or empty.
	parent string
}

func azureIdentityOf(s Subject) *azureIdentity {
	spelled := cmp.Or(s.Values.Field("resource_manager_id").Text(), s.Values.Field("id").Text())
	// An association's id joins those of its two ends.
	spelled, _, _ = strings.Cut(spelled, "|")
	a := &azureIdentity{spelled: spelled, id: strings.ToLower(spelled)}
	if !strings.HasPrefix(a.id, "/subscriptions/") {
		return &azureIdentity{}
	}
	const topLevel = "namespace/type/name"
	if _, own, _ := strings.Cut(a.id, "/providers/"); strings.Count(own, "/") > strings.Count(topLevel, "/") {
		a.parent = path.Dir(path.Dir(a.id))
	}
	return a
}

func (a *azureIdentity) cloud() Cloud { return Azure }

func (a *azureIdentity) keys() []string { return tidy([]string{a.id, a.parent}) }

func (a *azureIdentity) isNamedBy(e *event) bool {
	switch below, isWithin := strings.CutPrefix(e.resource+"/", a.id+"/"); {
	case e.resource == a.parent:
		return slices.ContainsFunc(e.request.leaves(), func(l leaf) bool { return strings.EqualFold(l.text, a.id) })
	case !isWithin:
		return false
	case below == "", strings.HasPrefix(below, "providers/microsoft.resources/tags/"):
		return true
	default:
		// A rule is part of its group; what a resource group holds is not part of it.
		return !strings.Contains("/"+below, "/providers/") && strings.Contains(a.id, "/providers/")
	}
}

func (a *azureIdentity) isDeletedBy(e *event) bool {
	return e.resource == a.id && hasSuffixFold(e.operation, "/delete")
}

// isCreatedBy cannot tell: a creation is a write like any other.
func (a *azureIdentity) isCreatedBy(*event) bool { return false }

func (a *azureIdentity) query(since, now time.Time) Query {
	// The service refuses a start that is 90 days ago. Alone, a start gives six hours.
	const retention = 89 * 24 * time.Hour
	q := Query{"az", "monitor", "activity-log", "list", "--resource-id", a.spelled, "--subscription=" + strings.Split(a.spelled, "/")[2]}
	if now.Sub(since) < retention {
		q = append(q, "--start-time", stamp(since))
	}
	return append(q, "--offset", "89d", "--max-events", fmt.Sprint(maxEvents), "--output", "json").ifPlain(a.spelled)
}
