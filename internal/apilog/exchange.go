package apilog

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// exchange is a request and its response, which is empty if none came.
type exchange struct {
	request, response *message
	// certain means that the pairing rests on more than the order of the messages.
	certain bool

	sent, received plan.Value
}

func (all *subjects) observe(x *exchange) {
	mentioned := all.mentionedIn([]byte(x.request.url), nil)
	mentioned = all.mentionedIn(x.response.body, all.mentionedIn(x.request.body, mentioned))
	surelyFailed := x.certain && x.failed()
	if len(mentioned) == 0 || x.request.method == http.MethodDelete || surelyFailed {
		return
	}
	x.sent = decodeBody(x.request.body)
	x.received = decodeBody(x.response.body)
	for _, s := range mentioned {
		switch {
		case x.request.resourceType != "" && x.request.resourceType != s.resourceType:
		case x.isRead():
			x.observeRead(s)
		default:
			x.observeWrite(s)
		}
	}
}

var (
	readVerb   = regexp.MustCompile(`^(?i:Get|Describe|List|BatchGet|Head|Search|Lookup|Test)`)
	removeVerb = regexp.MustCompile(`^(?:Delete|Remove|Untag|Revoke|Detach|Disassociate|Deregister|Terminate)`)
	createVerb = regexp.MustCompile(`^(?:Create|Run|Register|Allocate)`)
	anyVerb    = regexp.MustCompile(`^[A-Za-z][a-z]*`)
)

// operation returns the call's name where the method does not say what it does.
func (x *exchange) operation() string {
	if x.request.operation != "" {
		return x.request.operation
	}
	_, verb := cutVerb(pathOf(x.request.url))
	return verb
}

func (x *exchange) failed() bool { return x.response.status >= http.StatusMultipleChoices }

func (x *exchange) isRead() bool {
	return x.request.method == http.MethodGet || x.request.method == http.MethodHead || readVerb.MatchString(x.operation())
}

func (x *exchange) event(m *message) Event {
	e := Event{Time: parseStamp(m.stamp), Method: x.request.method, Path: pathOf(x.request.url), Operation: x.operation(), Count: 1}
	if x.certain {
		e.Status = x.response.status
	}
	return e
}

func (x *exchange) observeRead(s *subject) {
	// A finished operation repeats the object, and the provider stores nothing of that.
	isPoll := strings.Contains(strings.ToLower(x.request.target), "/operation") && !s.isAt(x.request.target)
	if isPoll || x.received.IsNull() || x.failed() {
		return
	}
	node, named := x.locate(s, x.received)
	if !named {
		if !x.certain || !x.addresses(s) {
			return
		}
		node = x.received
	}
	e := x.event(x.response)
	e.whole = named || e.Operation == ""
	// EC2 gives some attributes one a call, and such an answer says nothing of the others.
	only := x.sent.Field("Attribute").Text()
	for _, inq := range s.inquiries {
		if only == "" || canonical(only) == canonical(inq.Path.Root()) {
			inq.record(e, node, s.kind)
		}
	}
}

func (x *exchange) observeWrite(s *subject) {
	if x.sent.IsNull() || removeVerb.MatchString(x.operation()) {
		return
	}
	e := x.event(x.request)
	e.Write = true
	node, nested := x.sent, false
	if !x.addresses(s) {
		// The API names what it creates, or the object is part of a larger one.
		if inner, ok := x.locate(s, x.sent); ok {
			node, nested = inner, true
		} else if !x.creates(s) {
			return
		}
	}
	if e.Operation != "" {
		e.whole = createVerb.MatchString(e.Operation)
	} else {
		// A patch of the larger object replaces its part.
		e.whole = e.Method != http.MethodPatch || nested
	}
	for _, inq := range s.inquiries {
		inq.record(e, node, s.kind)
	}
}

// creates reports whether the request creates an object, and the response shows that it is s.
func (x *exchange) creates(s *subject) bool {
	if !x.certain || x.request.method != http.MethodPost {
		return false
	}
	toCollection := x.operation() == "" && x.request.target == pathOf(x.request.url)
	if !toCollection && !createVerb.MatchString(x.operation()) {
		return false
	}
	_, found := x.locate(s, x.received)
	return found
}

// addresses reports whether the request as a whole is about s.
func (x *exchange) addresses(s *subject) bool {
	if x.request.operation == "" {
		return s.isAt(x.request.target)
	}
	if s.isCalledBy(x.sent) || s.isResourceOf(x.sent) {
		return true
	}
	// A bucket is named by the host.
	address, _, _ := strings.Cut(x.request.url, "?")
	_, address, _ = strings.Cut(address, "://")
	host, path, _ := strings.Cut(address, "/")
	bucket, _, _ := strings.Cut(host, ".s3")
	for segment := range strings.SplitSeq(bucket+"/"+path, "/") {
		if name, err := url.PathUnescape(segment); err == nil && s.isNamed(name) {
			return true
		}
	}
	return false
}

// locate finds the part of a body that is s: the body itself, an element of a
// list response, or a part of its parent.
func (x *exchange) locate(s *subject, body plan.Value) (plan.Value, bool) {
	type place struct {
		key   string
		node  plan.Value
		depth int
	}
	const deepest = 6
	for queue := []place{{node: body}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if x.is(s, p.node, p.key, p.depth) {
			return p.node, true
		}
		for i, item := range p.node.Items() {
			if next := (place{p.key, item, p.depth + 1}); len(item.Items()) > 0 && p.depth < deepest {
				if p.node.Kind() == plan.KindObject {
					next.key = p.node.Keys()[i]
				}
				queue = append(queue, next)
			}
		}
	}
	return plan.Value{}, false
}

// is reports whether node, found under key, is s.
func (x *exchange) is(s *subject, node plan.Value, key string, depth int) bool {
	if x.request.operation != "" {
		return s.isCalledBy(node)
	}
	for _, field := range []string{"selfLink", "id", "name"} {
		if link := node.Field(field).Text(); strings.Contains(link, "/") && s.isAt(link) {
			// A bare link inside another object refers to s and is not s.
			return depth == 0 || len(node.Keys()) > 1
		}
	}
	if !s.isCalledBy(node) {
		return false
	}
	path := x.request.target
	isPart := depth > 0 && namesKind(canonical(key), s.kind) && s.isChildOf(lastSegment(path))
	switch {
	case isPart:
		return s.liesIn(strings.Split(path, "/"))
	case strings.Contains(node.Field("selfLink").Text()+node.Field("name").Text(), "/"), !x.certain:
		return false
	case depth <= 2 && s.isAt(path+"/"+s.shortName()): // the path is that of its collection
		return true
	case depth == 0 && s.isAt(path):
		return true
	}
	// An id is enough where the log gives the type.
	id := node.Field("id")
	sameID := id.IsScalar() && id.Text() == s.object.Field("id").Text()
	return sameID && depth <= 1 && x.request.resourceType != ""
}
