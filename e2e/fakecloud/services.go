package fakecloud

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"strings"
)

const (
	googleAPIs    = "https://www.googleapis.com/"
	computeAPI    = googleAPIs + "compute/v1/"
	projectNumber = "424242424242"
	created       = "2024-01-08T09:30:00Z"
)

// complete turns what was sent into what the service keeps.
func complete(n name, object Object) {
	switch n.service() {
	case "compute":
		completeCompute(n, object)
	case "run":
		completeCloudRun(n, object)
	case "storage", "bigquery":
		fill(object, Object{"id": n.last(), "selfLink": googleAPIs + string(n), "projectNumber": projectNumber})
	case "pubsub":
		object["name"] = n.relative()
	default:
		object["name"] = n.relative()
		fill(object, Object{"uid": id(n), "createTime": created, "updateTime": created})
	}
	fill(object, defaults[n.kind()])

	switch n.kind() {
	case "compute/addresses":
		fill(object, Object{"address": fmt.Sprintf("203.0.113.%d", 1+crc32.ChecksumIEEE([]byte(n))%254)})
	case "compute/vpnTunnels":
		object["sharedSecret"] = "*************"
	case "notebooks/instances":
		completeNotebook(n, object)
	}
}

// defaults are the fields that a service sets when a request leaves them out.
var defaults = map[string]Object{
	"alloydb/clusters":    {"state": "READY", "databaseVersion": "POSTGRES_14"},
	"alloydb/instances":   {"state": "READY", "ipAddress": "10.30.0.2", "availabilityType": "REGIONAL"},
	"compute/addresses":   {"status": "RESERVED", "addressType": "EXTERNAL"},
	"compute/disks":       {"status": "READY", "physicalBlockSizeBytes": "4096"},
	"compute/firewalls":   {"direction": "INGRESS"},
	"compute/networks":    {"routingConfig": Object{"routingMode": "REGIONAL"}},
	"compute/subnetworks": {"purpose": "PRIVATE", "stackType": "IPV4_ONLY"},
	"compute/vpnGateways": {"vpnInterfaces": []any{
		Object{"id": 0, "ipAddress": "203.0.113.20"},
		Object{"id": 1, "ipAddress": "203.0.113.21"},
	}},
	"compute/vpnTunnels": {
		"status":                "ESTABLISHED",
		"sharedSecretHash":      "AEkP3hash",
		"peerIp":                "198.51.100.10",
		"localTrafficSelector":  []any{"0.0.0.0/0"},
		"remoteTrafficSelector": []any{"0.0.0.0/0"},
	},
	"memorystore/instances": {
		"state":                  "ACTIVE",
		"authorizationMode":      "AUTH_DISABLED",
		"transitEncryptionMode":  "TRANSIT_ENCRYPTION_DISABLED",
		"persistenceConfig":      Object{"mode": "DISABLED"},
		"zoneDistributionConfig": Object{"mode": "MULTI_ZONE"},
	},
	"notebooks/instances": {
		"state":                  "ACTIVE",
		"proxyUri":               "proxy.notebooks.example.com",
		"serviceAccount":         projectNumber + "-compute@developer.gserviceaccount.com",
		"shieldedInstanceConfig": Object{"enableVtpm": true, "enableIntegrityMonitoring": true},
	},
	"redis/instances":      {"state": "READY", "host": "10.20.0.3", "port": 6379, "redisVersion": "REDIS_5_0"},
	"vpcaccess/connectors": {"state": "READY"},
}

func completeCompute(n name, object Object) {
	fill(object, Object{"id": id(n), "selfLink": googleAPIs + string(n), "creationTimestamp": created})
	if scope := n.segment(4); scope == "regions" || scope == "zones" {
		object[strings.TrimSuffix(scope, "s")] = computeAPI + path.Join("projects", n.segment(3), scope, n.segment(5))
	}
	selfLinks(object, "network", "router", "vpnGateway", "peerExternalGateway", "sourceImage", "type")
}

func completeCloudRun(n name, object Object) {
	fill(child(object, "metadata"), Object{"namespace": projectNumber, "generation": 1, "uid": id(n), "resourceVersion": "AAAA"})
	spec := child(object, "spec")
	fill(spec, Object{"traffic": []any{Object{"percent": 100, "latestRevision": true}}})
	fill(child(child(spec, "template"), "spec"), Object{"containerConcurrency": 80, "timeoutSeconds": 300})
	object["status"] = Object{
		"observedGeneration": 1,
		"url":                "https://" + n.last() + ".run.example.com",
		"conditions":         []any{Object{"type": "Ready", "status": "True"}},
	}
}

func completeNotebook(n name, object Object) {
	object["machineType"] = computeAPI + path.Join("projects", n.segment(3), "zones", n.segment(5),
		"machineTypes", path.Base(text(object, "machineType")))
	selfLinks(object, "network", "subnet")
	// These are for input only.
	delete(object, "bootDiskSizeGb")
	delete(object, "vmImage")
}

// listing answers for the collections that providers list.
func listing(n name) (Object, bool) {
	switch {
	case n.service() == "storage" && n.last() == "o": // a bucket is always empty
		return Object{}, true
	case n.service() == "compute" && n.last() == "zones":
		var zones []any
		for _, region := range []string{"europe-west1", "europe-west4"} {
			link := computeAPI + path.Join("projects", n.segment(3), "regions", region)
			for _, zone := range []string{"-a", "-b", "-c"} {
				zones = append(zones, Object{"name": region + zone, "region": link, "status": "UP"})
			}
		}
		return Object{"items": zones}, true
	}
	return nil, false
}

// selfLinks spells references as Compute Engine returns them.
func selfLinks(object Object, fields ...string) {
	for _, field := range fields {
		if _, rest, ok := strings.Cut(text(object, field), "projects/"); ok {
			object[field] = computeAPI + "projects/" + rest
		}
	}
}

// fill adds the fields that the object lacks.
func fill(object, fields Object) {
	missing := clone(fields)
	maps.DeleteFunc(missing, func(key string, _ any) bool { return object[key] != nil })
	maps.Copy(object, missing)
}

// id depends on the name alone, so that a run does not depend on the order of requests.
func id(n name) string {
	return fmt.Sprint(crc32.ChecksumIEEE([]byte(n)))
}
