package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// moment matches a date with a time of day, in a document too, and a Unix time in seconds or milliseconds.
var moment = regexp.MustCompile(`(?:^|")20\d\d-?[01]\d-?[0-3]\d[T _-]?[0-2]\d[:.-]?[0-5]\d|^(1[5-9]|20)\d{8}(\d{3})?$`)

// holdsStamp spots a time or a digest.
func holdsStamp(value plan.Value) bool {
	for scalar := range value.Scalars() {
		text := strings.TrimPrefix(scalar.Text(), "sha256:")
		isTime := scalar.Kind() == plan.KindString && moment.MatchString(text)
		if isTime || facts.IsHash(plan.String(text)) {
			return true
		}
	}
	return false
}

// movesAgain spots what something else wrote, and will write anew: a stamp that the configuration does not
// set, or one under a map's key that has been written over, or a controller's status under a key of its own.
func movesAgain(instance *config.Instance, d plan.Difference, reason *cause.Cause) bool {
	underKey := len(d.Path) > 1 && !d.Path[len(d.Path)-2].IsIndex && !d.Path[len(d.Path)-1].IsIndex
	if instance.Argument(d.Path).Value.IsNull() {
		isStatus := underKey && strings.Contains(d.Path.LastName(), "/") && isDocument(d.Before)
		return isStatus || holdsStamp(d.Before)
	}
	return reason == cause.Drift && underKey && holdsStamp(d.Before)
}

// isStamped reports whether stamps are all that is wrong with a target.
func (s *Situation) isStamped(t Target) bool {
	instance := s.instance(t.Change.Address)
	isMore := func(a blame.Attribute) bool {
		return !a.Before.IsScalar() || !movesAgain(instance, a.Difference, a.Likeliest())
	}
	return len(t.Unwanted) > 0 && !slices.ContainsFunc(t.Unwanted, isMore)
}
