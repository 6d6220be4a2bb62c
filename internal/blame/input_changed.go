package blame

import (
	"fmt"
	"regexp"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// readsData returns a data source among reads.
func readsData(reads config.Reads) plan.Address {
	for _, read := range reads.Of(config.ReadsObject) {
		if isData(read.Address) {
			return read.Address
		}
	}
	return ""
}

// movedInput returns what the value reads that may have moved since the last apply.
func (a *attribute) movedInput() plan.Address {
	stored, refreshed := a.Worlds.At(config.Stored), a.Worlds.At(config.Refreshed)
	for _, read := range a.written.Reads.Of(config.ReadsObject) {
		was, _ := stored.Object(read.Address)
		if now, _ := refreshed.Object(read.Address); differs(was.Field(read.Name), now.Field(read.Name)) == yes {
			return read.Address
		}
	}
	return readsData(a.written.Reads)
}

// sameKindOfID matches the ids that look-ups return: an image, a snapshot, a version.
var sameKindOfID = regexp.MustCompile(`^[a-z]+-[0-9a-f]{8,}$|/images/|@sha256:|\d{8}`)

func weighInputChanged(a *attribute) weight {
	input := a.movedInput()
	switch {
	case a.configured == no || a.shape() == likeness.Pending || a.shape() == likeness.Same:
		return ruledOut
	case a.configured == maybe, a.Now.Config.Outlined && input == "" && len(a.written.Reads.Of(config.ReadsOpaque)) > 0:
		lookedUp := a.before.Kind() == plan.KindSensitive || sameKindOfID.MatchString(a.relation.To.Text()) || hashText.MatchString(a.relation.To.Text())
		return when(a.shape() == likeness.Swapped && a.refreshMoved != yes, max(possible, when(lookedUp, likely)))
	case input == "":
		return ruledOut
	}
	s := sides{was: a.whenStored.Instance(a.instance).Argument(a.path).Value, now: a.written.Value, before: a.from, after: a.to}
	switch explains := s.explains(); {
	case explains == yes:
		return shown
	case explains == no && (a.Plan.Stored.Object(input) != nil || !isData(input)), a.refreshMoved == yes:
		return ruledOut
	case a.before.IsZero() || a.relation.Alike():
		return possible
	}
	return probable
}

func explainInputChanged(a *attribute) string {
	if input := a.movedInput(); input != "" {
		return fmt.Sprintf("%s comes from %s, which returns something new.", a.Path, input)
	}
	return fmt.Sprintf("%s has not been edited, so something that it is looked up from has changed.", a.Path)
}
