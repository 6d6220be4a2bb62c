package auditlog

import "strings"

type arn struct{ partition, service, region, account, resource string }

// parseARN returns the zero arn for what is none.
func parseARN(text string) arn {
	if !strings.HasPrefix(text, "arn:") {
		return arn{}
	}
	parts := strings.SplitN(text, ":", 6)
	if len(parts) < 6 {
		return arn{}
	}
	return arn{parts[1], parts[2], parts[3], parts[4], parts[5]}
}

func (a arn) endsIn(name string) bool {
	rest, ok := strings.CutSuffix(strings.TrimSuffix(a.resource, ":*"), name)
	if !ok || name == "" {
		return false
	}
	return rest == "" || name[0] == '/' || strings.ContainsAny(rest[len(rest)-1:], "/:")
}

// kind returns the first word of the resource, such as "role".
func (a arn) kind() string { return a.resource[:max(strings.IndexAny(a.resource, "/:"), 0)] }
