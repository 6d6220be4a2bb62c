package fakecloud

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
)

// A name is the path of an object or of a collection.
type name string

func (n name) service() string { return n.segment(0) }
func (n name) last() string    { return path.Base(string(n)) }

// kind is an object's service and collection, as in "compute/networks".
func (n name) kind() string { return n.service() + "/" + path.Base(path.Dir(string(n))) }

// relative is the name without its service and API version.
func (n name) relative() string {
	return strings.TrimPrefix(string(n), n.service()+"/"+n.segment(1)+"/")
}

func (n name) segment(i int) string {
	if segments := strings.Split(string(n), "/"); i < len(segments) {
		return segments[i]
	}
	return ""
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	body := Object{}
	data, err := io.ReadAll(r.Body)
	if !c.admit(r) {
		return
	}
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &body)
	}

	var status int
	var answer Object
	if err != nil {
		status, answer = failure(http.StatusBadRequest, "%v", err)
	} else {
		c.mu.Lock()
		status, answer = c.route(r.Method, name(strings.TrimPrefix(r.URL.Path, "/")), r.URL.Query(), clone(body))
		c.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, answer, json.Deterministic(true)) // fails only when the client has gone
}

func (c *Cloud) route(method string, n name, query url.Values, body Object) (int, Object) {
	if owner, verb, ok := strings.Cut(string(n), ":"); ok {
		return c.iamPolicy(owner, verb, body)
	}
	if answer, ok := listing(n); ok && method == http.MethodGet {
		return http.StatusOK, answer
	}
	if method == http.MethodPost && n.last() == "setLabels" {
		method, n = http.MethodPatch, name(path.Dir(string(n)))
	}

	stored, exists := c.objects[string(n)]
	switch {
	case method == http.MethodPost:
		return c.create(n, query, body)
	case method == http.MethodPut && exists:
		return c.store(n, body)
	case method == http.MethodPut && n.service() == "pubsub": // Pub/Sub creates with PUT
		return c.store(n, body)
	case !exists:
		return failure(http.StatusNotFound, "%s was not found", n)
	case method == http.MethodGet:
		return http.StatusOK, c.read(n)
	case method == http.MethodPatch:
		return c.store(n, patched(stored, n, query.Get("updateMask"), body))
	case method == http.MethodDelete:
		delete(c.objects, string(n))
		return http.StatusOK, outcome(n, Object{})
	}
	return failure(http.StatusMethodNotAllowed, "%s is not served", method)
}

func (c *Cloud) create(collection name, query url.Values, body Object) (int, Object) {
	id := cmp.Or(
		query.Get(strings.TrimSuffix(collection.last(), "s")+"Id"),
		text(body, "name"),
		text(child(body, "metadata"), "name"),
		text(child(body, "datasetReference"), "datasetId"),
	)
	if id == "" {
		return failure(http.StatusBadRequest, "POST %s names no object", collection)
	}
	n := collection + "/" + name(path.Base(id))
	if _, exists := c.objects[string(n)]; exists {
		return failure(http.StatusConflict, "%s already exists", n)
	}
	return c.store(n, body)
}

func (c *Cloud) store(n name, object Object) (int, Object) {
	complete(n, object)
	c.objects[string(n)] = object
	return http.StatusOK, outcome(n, c.read(n))
}

func (c *Cloud) read(n name) Object {
	object := clone(c.objects[string(n)])
	for _, quirk := range c.quirks {
		if quirk.Kind == n.kind() {
			quirk.Answer(object)
		}
	}
	return object
}

// patched merges top-level fields. One that the mask names and the body lacks is cleared.
func patched(stored Object, n name, mask string, body Object) Object {
	if n.service() == "pubsub" {
		body = child(body, strings.TrimSuffix(path.Base(n.kind()), "s"))
	}
	for field := range strings.SplitSeq(mask, ",") {
		delete(stored, field)
	}
	maps.Copy(stored, body)
	return stored
}

func (c *Cloud) iamPolicy(owner, verb string, body Object) (int, Object) {
	key := owner + ":policy"
	switch verb {
	case "setIamPolicy":
		c.objects[key] = child(body, "policy")
	case "getIamPolicy":
	default:
		return failure(http.StatusBadRequest, "%s is not served", verb)
	}
	policy := clone(c.objects[key])
	policy["etag"] = "ACAB"
	return http.StatusOK, policy
}

// outcome is the answer to a write: the object, or a finished operation.
func outcome(n name, object Object) Object {
	switch n.service() {
	case "compute":
		return Object{"kind": "compute#operation", "name": "operation-1", "status": "DONE", "targetLink": googleAPIs + string(n)}
	case "bigquery", "pubsub", "run", "storage":
		return object
	}
	return Object{"name": "operations/1", "done": true, "response": object}
}

func failure(status int, format string, args ...any) (int, Object) {
	return status, Object{"error": Object{"code": status, "message": fmt.Sprintf(format, args...)}}
}

// text returns a string field, or "" when there is none.
func text(object Object, key string) string {
	value, _ := object[key].(string)
	return value
}

// child returns an object field, or an empty object that belongs to nothing.
func child(object Object, key string) Object {
	if value, ok := object[key].(Object); ok {
		return value
	}
	return Object{}
}

// list returns a list field, or nil when there is none.
func list(object Object, key string) []any {
	value, _ := object[key].([]any)
	return value
}
