package auditlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// googlePath is a resource's name, however an API or the provider orders and spells it.
type googlePath struct {
	project, location string
	// steps are collections and names in turn.
	steps []string
}

func parsePath(text string) (p googlePath) {
	if _, rest, isLink := strings.Cut(text, "/projects/"); isLink && strings.Contains(text, "//") {
		text = "projects/" + rest
	}
	for steps := strings.Split(text, "/"); text != "" && len(steps) > 0; {
		switch step := steps[0]; {
		case len(p.steps) > 0, len(steps) == 1:
			p.steps = append(p.steps, steps...)
			return p
		case step == "global":
			p.location, steps = step, steps[1:]
		case step == "projects", step == "namespaces":
			p.project, steps = steps[1], steps[2:]
		case step == "locations", step == "regions", step == "zones":
			p.location, steps = steps[1], steps[2:]
		default:
			p.steps, steps = []string{step}, steps[1:]
		}
	}
	return p
}

// googleIdentity names an object of the google provider.
type googleIdentity struct {
	path googlePath
	kind kind
	// names are what may stand for the last step: itself, and a number such as a service account's.
	names []string
	// role is set for a grant, whose path is that of the object that it is granted on.
	role string
	name string
}

func googleIdentityOf(s Subject) *googleIdentity {
	text := func(name string) string { return s.Values.Field(name).Text() }
	g := &googleIdentity{kind: wordsOf(s.Type)[1:], name: text("name")}
	id := cmp.Or(text("id"), g.name)
	if parent, _, isGrant := strings.Cut(id, "/"+text("role")); isGrant && text("role") != "" {
		id, g.role = strings.TrimPrefix(parent, "b/"), text("role")
	}
	if link := text("self_link"); !strings.Contains(id, "projects/") && strings.Contains(link, "/projects/") {
		id = link
	}
	if id != "" && id == text("project") {
		id = "projects/" + id
	}
	g.path = parsePath(id)
	g.path.project = cmp.Or(g.path.project, text("project"))
	if id != "" {
		g.names = tidy([]string{lastStep(id), text("unique_id")})
	}
	return g
}

func lastStep(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func (g *googleIdentity) cloud() Cloud { return Google }

func (g *googleIdentity) keys() []string { return tidy(append([]string{lastStep(g.name)}, g.names...)) }

func (g *googleIdentity) isNamedBy(e *event) bool {
	at := parsePath(e.resource)
	switch {
	case !g.isInProject(at.project, e.account), !g.isOfService(e.service):
		return false
	case g.path.location != "" && cmp.Or(at.location, g.path.location) != g.path.location:
		return false
	case g.path.location != "" && at.location == "" && cmp.Or(e.region, g.path.location) != g.path.location:
		return false
	case g.role != "":
		return g.isAt(at) && e.holds(g.role)
	case g.isAt(at):
		return true
	}
	return g.isBelow(at) && g.isInRequest(e, at)
}

// isInProject knows that a path may have the project's number, or "_" or "-" for any.
func (g *googleIdentity) isInProject(inPath, ofEntry string) bool {
	if g.path.project == inPath {
		return true
	}
	project := ofEntry
	if isProjectID(inPath) {
		project = inPath
	}
	return !isProjectID(g.path.project) || !isProjectID(project) || project == g.path.project
}

func isProjectID(text string) bool { return text != "" && text[0] >= 'a' && text[0] <= 'z' }

// isOfService tells Cloud SQL's projects/p/instances/db from Spanner's.
func (g *googleIdentity) isOfService(service string) bool {
	collection := "project"
	if len(g.path.steps) > 1 {
		collection = g.path.steps[0]
	}
	// google_project and google_service_account name no service, but start with their collection.
	if own := wordsOf(collection); len(own) > 0 && len(own) <= len(g.kind) && slices.Equal(own, g.kind[:len(own)]) {
		return true
	}
	service = strings.TrimPrefix(service, "cloud")
	product := g.kind[:max(len(g.kind)-1, 0)]
	return service == "" || g.kind.has(singular(service)) || slices.ContainsFunc(product, func(word string) bool { return strings.HasPrefix(service, word) })
}

func (g *googleIdentity) isAt(at googlePath) bool {
	own, last := g.path.steps, len(at.steps)-1
	switch {
	case len(own) == 0, last < 0:
		return len(own) == len(at.steps)
	case !slices.Contains(g.names, at.steps[last]):
		return false
	case len(own) == 1:
		// The id is a bare name, as a bucket's is.
		return last == 1 && g.kind.endsIn(wordsOf(at.steps[0]))
	}
	return slices.EqualFunc(own[:len(own)-1], at.steps[:last], strings.EqualFold)
}

func (g *googleIdentity) isBelow(at googlePath) bool {
	return len(at.steps) < len(g.path.steps) && slices.Equal(at.steps, g.path.steps[:len(at.steps)])
}

// isInRequest finds the object in a write to its parent, as a record is in a change to its zone.
func (g *googleIdentity) isInRequest(e *event, parent googlePath) bool {
	if len(parent.steps) == 0 && !g.kind.endsIn(e.action()) {
		return false
	}
	return slices.ContainsFunc(e.request.leaves(), func(l leaf) bool {
		if !overlap(wordsOf(l.key), identifying) {
			return false
		}
		return l.text == g.name || g.isAt(parsePath(l.text))
	})
}

func (g *googleIdentity) isDeletedBy(e *event) bool {
	return g.role == "" && startsWithAny(e.action(), deleteVerbs) && g.isAt(parsePath(e.resource))
}

func (g *googleIdentity) isCreatedBy(e *event) bool { return startsWithAny(e.action(), createVerbs) }

func (g *googleIdentity) query(since, _ time.Time) Query {
	name := strings.Join(g.path.steps[:min(len(g.path.steps), 2)], "/")
	filter := fmt.Sprintf(`logName:"cloudaudit.googleapis.com" AND NOT logName:"data_access" AND protoPayload.resourceName:"%s"`, cmp.Or(name, g.path.project))
	q := Query{"gcloud", "logging", "read", filter, "--freshness=400d"}
	if !since.IsZero() {
		q = Query{"gcloud", "logging", "read", fmt.Sprintf(`%s AND timestamp>="%s"`, filter, stamp(since))}
	}
	if g.path.project != "" {
		q = append(q, "--project="+g.path.project)
	}
	return append(q, fmt.Sprint("--limit=", maxEvents), "--format=json").ifPlain(name, g.path.project)
}
