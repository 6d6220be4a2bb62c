package fakecloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Quirk is a way in which a service answers something else than it was sent.
//
// An argument that a provider upgrade added needs none: the old provider never
// sent it, so the cloud does not return it.
type Quirk struct {
	// Kind is the service and collection, as in "compute/networks".
	Kind string
	// Answer edits a copy of the stored object before it is returned.
	Answer func(Object)
}

// NotebookEncryption returns a default for diskEncryption.
var NotebookEncryption = &Quirk{"notebooks/instances", func(o Object) {
	fill(o, Object{"diskEncryption": "GMEK"})
}}

// ReadPoolPlacement leaves availabilityType and gceZone out of AlloyDB read pools.
var ReadPoolPlacement = &Quirk{"alloydb/instances", func(o Object) {
	if o["instanceType"] == "READ_POOL" {
		delete(o, "availabilityType")
		delete(o, "gceZone")
	}
}}

// ValkeyEndpoints answers with endpoints, not pscAutoConnections, for a
// CLUSTER_DISABLED instance.
var ValkeyEndpoints = &Quirk{"memorystore/instances", func(o Object) {
	asked := objects(o, "pscAutoConnections")
	if o["mode"] != "CLUSTER_DISABLED" || len(asked) == 0 {
		return
	}
	var connections []any
	for i, role := range []string{"PRIMARY", "READER"} {
		connection := clone(asked[0])
		fill(connection, Object{
			"pscConnectionId": fmt.Sprint(7607532941 + int64(i)),
			"ipAddress":       fmt.Sprintf("10.20.0.%d", 2+i),
			"connectionType":  "CONNECTION_TYPE_" + role,
			"port":            6379,
		})
		connections = append(connections, Object{"pscAutoConnection": connection})
	}
	o["endpoints"] = []any{Object{"connections": connections}}
	delete(o, "pscAutoConnections")
}}

// BucketAutoclass leaves a disabled autoclass block out.
var BucketAutoclass = &Quirk{"storage/b", func(o Object) {
	if child(o, "autoclass")["enabled"] != true {
		delete(o, "autoclass")
	}
}}

// NATPorts returns a default for minPortsPerVm.
var NATPorts = &Quirk{"compute/routers", func(o Object) {
	for _, nat := range objects(o, "nats") {
		fill(nat, Object{"minPortsPerVm": 64})
	}
}}

// NetworkProfileLink returns networkProfile as a full URL.
var NetworkProfileLink = &Quirk{"compute/networks", func(o Object) {
	selfLinks(o, "networkProfile")
}}

// SortedRegions sorts a topic's allowed regions.
var SortedRegions = &Quirk{"pubsub/topics", func(o Object) {
	slices.SortFunc(list(child(o, "messageStoragePolicy"), "allowedPersistenceRegions"), func(a, b any) int {
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
}}

// AckDeadlineLimit keeps a subscription's deadline at 600 seconds or less.
// Unlike the other quirks it is invented.
var AckDeadlineLimit = &Quirk{"pubsub/subscriptions", func(o Object) {
	if seconds, _ := o["ackDeadlineSeconds"].(float64); seconds > 600 {
		o["ackDeadlineSeconds"] = 600
	}
}}

// LowerCaseEmails lower-cases the addresses in a dataset's access list.
var LowerCaseEmails = &Quirk{"bigquery/datasets", func(o Object) {
	for _, access := range objects(o, "access") {
		if email := text(access, "userByEmail"); email != "" {
			access["userByEmail"] = strings.ToLower(email)
		}
	}
}}

// objects returns the objects in a list field.
func objects(object Object, key string) []Object {
	var found []Object
	for _, element := range list(object, key) {
		if element, ok := element.(Object); ok {
			found = append(found, element)
		}
	}
	return found
}
