package apilog

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
)

// message is a request, or a response if it has a status.
type message struct {
	stamp, source string
	// id is shared by a request and its response, in the formats that have one.
	id           string
	resourceType string
	// operation names the call in an API that does not use URLs for that.
	operation   string
	method, url string
	status      int
	body        []byte

	// target is the path of the object that a request reads, changes or creates.
	target string
	// guessedAround means that a response which may have been this request's went to another.
	guessedAround bool
}

func (m *message) mayAnswer(request *message) bool {
	sameCall := m.id == request.id && m.source == request.source && m.operation == request.operation
	if !sameCall {
		return false
	}
	return m.url == "" || pathOf(m.url) == pathOf(request.url)
}

// The bounds on requests that wait for their responses.
const (
	maxPending      = 256
	maxPendingBytes = 16 << 20
)

// calls pairs responses with requests.
type calls struct {
	scanner      *Scanner
	pending      []*message
	pendingBytes int
}

// add borrows m's body.
func (c *calls) add(m *message) {
	switch {
	case m.status != 0:
		if i, certain := c.requestOf(m); i >= 0 {
			c.scanner.subjects.observe(&exchange{request: c.take(i), response: m, certain: certain})
		}
	case m.method != "":
		c.scanner.Exchanges++
		m.body, m.target = bytes.Clone(m.body), targetOf(m)
		c.pending, c.pendingBytes = append(c.pending, m), c.pendingBytes+len(m.body)+len(m.url)
		for len(c.pending) > maxPending || c.pendingBytes > maxPendingBytes {
			c.giveUpOldest()
		}
	}
}

func (c *calls) take(i int) *message {
	m := c.pending[i]
	c.pending, c.pendingBytes = slices.Delete(c.pending, i, i+1), c.pendingBytes-len(m.body)-len(m.url)
	return m
}

func (c *calls) giveUpOldest() {
	c.scanner.subjects.observe(&exchange{request: c.take(0), response: &message{}})
}

func (c *calls) finish() {
	for len(c.pending) > 0 {
		c.giveUpOldest()
	}
}

// requestOf finds the request that a response answers, or -1. A dump has no
// ids, so there the names in the response decide, and failing that the order.
func (c *calls) requestOf(response *message) (index int, certain bool) {
	var candidates []int
	for i, request := range c.pending {
		if response.mayAnswer(request) {
			candidates = append(candidates, i)
		}
	}
	switch {
	case len(candidates) == 0:
		return -1, false
	case response.id != "", response.url != "":
		return candidates[len(candidates)-1], true // an earlier one was retried
	case len(candidates) == 1 && !c.pending[candidates[0]].guessedAround:
		return candidates[0], true
	}
	about := describe(response.body)
	best := -1
	for _, i := range candidates {
		if score := about.affinity(c.pending[i]); score > best {
			index, best = i, score
		}
	}
	if best > fittingKind {
		return index, true
	}
	for _, i := range candidates {
		c.pending[i].guessedAround = true
	}
	return index, false
}

// description is what a response says about itself.
type description struct {
	names       []string
	isOperation bool
}

const maxNames = 64

func describe(body []byte) (d description) {
	eachMember(body, func(key, raw []byte) {
		switch string(key) {
		case "name", "selfLink", "id", "targetLink", "target", "message":
			if len(d.names) < maxNames {
				d.names = append(d.names, string(bytes.Trim(raw, `"`)))
			}
			d.isOperation = d.isOperation || bytes.Contains(raw, []byte("operations/")) || bytes.HasPrefix(raw, []byte(`"operation-`))
		}
	})
	return d
}

// fittingKind is the affinity of a request that only is of the right kind.
const fittingKind = 1

func (d description) affinity(request *message) int {
	score := 0
	for _, name := range d.names {
		if _, quoted, isError := strings.Cut(name, "'"); isError {
			name, _, _ = strings.Cut(quoted, "'")
		}
		// A path that ends alike but lies elsewhere is another object's.
		if shared := sharedTail(name, request.target); shared > 1 || !strings.Contains(name, "/") {
			score = max(score, 2*shared)
		}
	}
	if expectsOperation := request.method != "GET" || strings.Contains(request.target, "/operations/"); expectsOperation == d.isOperation {
		score += fittingKind
	}
	return score
}

// sharedTail counts the last segments that two paths have in common.
func sharedTail(a, b string) (segments int) {
	for a != "" && b != "" {
		i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
		if a[i+1:] != b[j+1:] {
			break
		}
		a, b, segments = a[:max(i, 0)], b[:max(j, 0)], segments+1
	}
	return segments
}

// pathOf leaves out the host, credentials and query.
func pathOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		_, path, _ := strings.Cut(rest, "/")
		return "/" + path
	}
	return address
}

// cutVerb splits "instances/a:start".
func cutVerb(path string) (object, verb string) {
	if i := strings.LastIndexAny(path, ":/"); i > 0 && path[i] == ':' && strings.Count(path, ":") == 1 {
		return path[:i], path[i+1:]
	}
	return path, ""
}

// targetOf adds to a collection's path the name of the object that a POST creates in it.
func targetOf(request *message) string {
	path, verb := cutVerb(pathOf(request.url))
	if request.method != "POST" || verb != "" || request.operation != "" {
		return path
	}
	collection := canonical(lastSegment(path))
	_, query, _ := strings.Cut(request.url, "?")
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if stem, ok := strings.CutSuffix(canonical(key), "id"); ok && stem != "" && strings.HasSuffix(collection, canonical(stem)) {
			if name, err := url.QueryUnescape(value); err == nil {
				return path + "/" + name
			}
		}
	}
	if name := createdName(request.body, collection); name != "" {
		return path + "/" + name
	}
	return path
}

func createdName(body []byte, collection string) string {
	document := decodeJSON(body)
	for _, name := range []string{"name", collection + "Id"} {
		if _, value := member(document, name, collection); value.IsScalar() {
			return lastSegment(value.Text())
		}
	}
	return ""
}

func lastSegment(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
