package auditlog

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// generatedID is an id such as sg-0a1b2c3d, with the prefix that tells its kind.
var generatedID = regexp.MustCompile(`^([a-z]+(?:-[a-z]+)*-)(?:[0-9a-f]{8}|[0-9a-f]{17})$`)

var regionName = regexp.MustCompile(`^[a-z]+(-[a-z0-9]+)+$`)

// awsIdentity names an object of the aws provider.
type awsIdentity struct {
	arn  arn
	id   string
	kind kind
	// accounts and regions are where it may be. Empty means anywhere.
	accounts, regions []string
	// unique texts name nothing else. names do so only within a service and a kind.
	unique, names []string
	// parts are those of an id such as "role:policy". An event must hold them all.
	parts []string
	// idPrefix is that of a generated id.
	idPrefix string
}

func awsIdentityOf(s Subject) *awsIdentity {
	text := func(name string) string { return s.Values.Field(name).Text() }
	a := &awsIdentity{id: text("id")}
	a.arn = cmp.Or(parseARN(text("arn")), parseARN(a.id))
	a.kind = wordsOf(s.Type)[1:]
	if a.arn.service != "s3" {
		a.kind = append(a.kind, wordsOf(a.arn.kind())...)
	}
	a.place(s.Stack, text("region"))

	a.unique, a.names = []string{text("arn")}, []string{text("name")}
	isLink := strings.HasPrefix(a.id, "arn:") || strings.Contains(a.id, "://")
	parts := strings.FieldsFunc(a.id, func(r rune) bool { return strings.ContainsRune(":,|/", r) })
	switch generated := generatedID.FindStringSubmatch(a.id); {
	case isLink:
		a.unique = append(a.unique, a.id)
	case generated != nil && a.id != text("name") && a.arn.service != "s3":
		a.unique, a.idPrefix = append(a.unique, a.id), generated[1]
	case a.arn == arn{} && len(parts) > 1 && a.id != text("name"):
		a.parts, a.names = parts, append(a.names, parts...)
	default:
		a.names = append(a.names, a.id)
	}
	// The name is whichever attribute the ARN ends in: identifier, function_name, bucket.
	for _, value := range s.Values.Fields() {
		if a.arn.endsIn(value.Text()) && value.Text() != "/" {
			a.names = append(a.names, value.Text())
		}
	}
	a.unique, a.names = tidy(a.unique), tidy(a.names)
	return a
}

func tidy(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

func (a *awsIdentity) place(stack *Stack, region string) {
	a.accounts, a.regions = tidy([]string{a.arn.account}), tidy([]string{cmp.Or(a.arn.region, region)})
	if a.arn != (arn{}) {
		return
	}
	for _, text := range stack.ARNs() {
		// A managed policy's account is "aws".
		if account := parseARN(text).account; account != "" && account != "aws" && !slices.Contains(a.accounts, account) {
			a.accounts = append(a.accounts, account)
		}
		if neighbour := parseARN(text); region == "" && a.isOfService(neighbour.service) {
			a.regions = tidy(append(a.regions, neighbour.region))
		}
	}
}

func (a *awsIdentity) cloud() Cloud { return AWS }

func (a *awsIdentity) keys() []string { return slices.Concat(a.unique, a.names) }

func (a *awsIdentity) isNamedBy(e *event) bool {
	switch {
	case !allows(a.accounts, e.account), !allows(a.regions, e.region):
		return false
	case e.onData && !a.kind.endsIn(e.action()):
		return false
	case slices.ContainsFunc(a.unique, e.holds):
		return a.isTarget(e)
	case !a.isOfService(e.service), a.isNamesakeIn(e):
		return false
	case slices.ContainsFunc(a.parts, func(part string) bool { return !e.holds(part) }):
		return false
	}
	for l := range e.leaves {
		if slices.Contains(a.names, l.text) && a.isOfKind(e, l) {
			return true
		}
	}
	return false
}

func allows(places []string, place string) bool {
	return len(places) == 0 || place == "" || slices.Contains(places, place)
}

func (a *awsIdentity) isOfService(service string) bool {
	if service == "monitoring" {
		service = "cloudwatch" // Its endpoint and its ARNs differ in name.
	}
	if a.arn.service != "" {
		return service == a.arn.service
	}
	return a.kind.endsIn(wordsOf(service))
}

// isTarget tells a write that holds one of the unique texts from one that only refers
// to the object, as a function does to its role, and one security group's rule to another group.
func (a *awsIdentity) isTarget(e *event) bool {
	if a.arn.service != "" && !a.isOfService(e.service) {
		return e.service == "tagging"
	}
	own, sibling := math.MaxInt, math.MaxInt
	for _, l := range e.request.leaves() {
		if slices.Contains(a.keys(), l.text) {
			own = min(own, l.depth)
		} else if a.isSiblingID(l.text) {
			sibling = min(sibling, l.depth)
		}
	}
	return own <= sibling
}

func (a *awsIdentity) isSiblingID(text string) bool {
	return a.idPrefix != "" && text != a.id && strings.HasPrefix(text, a.idPrefix) && generatedID.MatchString(text)
}

// isNamesakeIn reports whether the event gives the id or ARN of another object that may have this name.
func (a *awsIdentity) isNamesakeIn(e *event) bool {
	for l := range e.leaves {
		if a.isSiblingID(l.text) {
			return true
		}
		other := parseARN(l.text)
		other.resource = strings.TrimSuffix(other.resource, ":*")
		isAlike := other.service == a.arn.service && other.kind() == a.arn.kind()
		if isAlike && other != a.arn && slices.ContainsFunc(a.names, other.endsIn) {
			return true
		}
	}
	return false
}

// isOfKind tells roleName from userName and from a tag's value. Where the key
// is only "name", the operation says of what.
func (a *awsIdentity) isOfKind(e *event, l leaf) bool {
	if noun := without(wordsOf(l.name), fillers, identifying); len(noun) > 0 {
		return a.kind.endsIn(noun) && !hasSuffixFold(l.key, "value")
	}
	action := e.action()
	return slices.Contains(action, "resource") || slices.ContainsFunc(action, a.kind.has)
}

// isDeletedBy tells DeleteBucket from DeleteBucketPolicy.
func (a *awsIdentity) isDeletedBy(e *event) bool {
	action := e.action()
	return overlap(action, deleteVerbs) && a.kind.endsIn(without(action, deleteVerbs))
}

func (a *awsIdentity) isCreatedBy(e *event) bool {
	return startsWithAny(e.action(), createVerbs) && a.kind.endsIn(e.action())
}

func (a *awsIdentity) query(since, _ time.Time) Query {
	name := a.id
	if len(a.parts) > 0 {
		name = a.parts[0]
	}
	// An id that is not in the ARN is one that the API's callers do not use.
	if i := slices.IndexFunc(a.names, a.arn.endsIn); i >= 0 && !a.arn.endsIn(a.id) && !slices.Contains(a.unique, a.id) {
		name = a.names[i]
	}
	if name == "" {
		name = a.keys()[0]
	}
	q := Query{"aws", "cloudtrail", "lookup-events", "--lookup-attributes", "AttributeKey=ResourceName,AttributeValue=" + name}
	region := ""
	switch {
	case len(a.regions) == 1:
		region = a.regions[0]
	case a.arn.partition == "aws" && a.arn.service != "s3", a.kind.has("iam"):
		region = "us-east-1" // Global services log there.
	}
	if regionName.MatchString(region) {
		q = append(q, "--region", region)
	}
	if !since.IsZero() {
		q = append(q, "--start-time", stamp(since))
	}
	return append(q, "--output", "json").ifPlain(name)
}
