// Package fakecloud stands in, on loopback, for the Google APIs and for a
// remote state backend, so that real engines and providers can apply and plan.
//
// The API stores what it is sent, adds the fields that the service would
// compute, and returns it. Operations are done at once. A [Quirk] makes it
// answer the way a real service did in some incident.
package fakecloud

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// An Object is a resource's JSON.
type Object = map[string]any

// A Cloud is one running API. Objects are named by their URL's path without
// the first slash, as in "compute/v1/projects/p/global/firewalls/ssh".
type Cloud struct {
	t   testing.TB
	url string

	mu      sync.Mutex
	objects map[string]Object
	quirks  []*Quirk
	writes  int
	holds   []*hold
}

// New starts an empty cloud that stops when the test ends.
func New(t testing.TB) *Cloud {
	c := &Cloud{t: t, objects: map[string]Object{}}
	server := httptest.NewServer(http.HandlerFunc(c.serve))
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// URL is the server's address, with no slash at the end.
func (c *Cloud) URL() string { return c.url }

// Env returns the variables that point the google provider at this cloud.
func (c *Cloud) Env() []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(endpoints)) {
		env = append(env, "GOOGLE_"+name+"_CUSTOM_ENDPOINT="+c.url+"/"+endpoints[name])
	}
	return env
}

var endpoints = map[string]string{
	"ALLOYDB":      "alloydb/v1/",
	"BIG_QUERY":    "bigquery/v2/",
	"CLOUD_RUN":    "run/",
	"COMPUTE":      "compute/v1/",
	"COMPUTE_BETA": "compute/v1/",
	"MEMORYSTORE":  "memorystore/v1/",
	"NOTEBOOKS":    "notebooks/v1/",
	"PUBSUB":       "pubsub/v1/",
	"REDIS":        "redis/v1/",
	"STORAGE":      "storage/v1/",
	"VPC_ACCESS":   "vpcaccess/v1/",
}

// Writes counts the requests so far that could have changed something, failed ones too.
func (c *Cloud) Writes() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.writes
}

// SetQuirks replaces the quirks in force. They apply to existing objects too.
func (c *Cloud) SetQuirks(quirks ...*Quirk) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.quirks = quirks
}

// Objects returns a copy of everything stored, untouched by quirks.
func (c *Cloud) Objects() map[string]Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	objects := make(map[string]Object, len(c.objects))
	for path, object := range c.objects {
		objects[path] = clone(object)
	}
	return objects
}

// Put stores an object as it is. Like Change and Delete, it stands for
// somebody acting outside the engine, and does not count as a write.
func (c *Cloud) Put(path string, object Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.objects[path] = clone(object)
}

// Change sets top-level fields of an object that must exist.
func (c *Cloud) Change(path string, fields Object) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.mustFind(path), clone(fields))
}

// Delete removes an object that must exist.
func (c *Cloud) Delete(path string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mustFind(path)
	delete(c.objects, path)
}

func (c *Cloud) mustFind(path string) Object {
	c.t.Helper()
	object, ok := c.objects[path]
	if !ok {
		c.t.Fatalf("the cloud has no %s, only %q", path, slices.Sorted(maps.Keys(c.objects)))
	}
	return object
}

type hold struct {
	pathPart          string
	arrived, released chan struct{}
}

// Hold leaves the next request whose path contains pathPart unanswered, and
// closes arrived when it comes. The request goes on when release is called or
// the test ends, and is dropped when its client goes away.
func (c *Cloud) Hold(pathPart string) (arrived <-chan struct{}, release func()) {
	h := &hold{pathPart: pathPart, arrived: make(chan struct{}), released: make(chan struct{})}
	release = sync.OnceFunc(func() { close(h.released) })
	c.t.Cleanup(release)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holds = append(c.holds, h)
	return h.arrived, release
}

// admit counts the request, waits out a hold, and reports whether to answer.
func (c *Cloud) admit(r *http.Request) bool {
	c.mu.Lock()
	if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, ":getIamPolicy") {
		c.writes++
	}
	i := slices.IndexFunc(c.holds, func(h *hold) bool { return strings.Contains(r.URL.Path, h.pathPart) })
	if i < 0 {
		c.mu.Unlock()
		return true
	}
	h := c.holds[i]
	c.holds = slices.Delete(c.holds, i, i+1)
	c.mu.Unlock()

	close(h.arrived)
	select {
	case <-h.released:
		return true
	case <-r.Context().Done():
		return false
	}
}

func clone(object Object) Object {
	copied := make(Object, len(object))
	for key, value := range object {
		copied[key] = cloneValue(value)
	}
	return copied
}

func cloneValue(value any) any {
	switch value := value.(type) {
	case Object:
		return clone(value)
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = cloneValue(element)
		}
		return copied
	}
	return value
}
