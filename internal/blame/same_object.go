package blame

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// comparison counts the arguments on which a deleted and a created object agree and differ.
type comparison struct {
	agree, differ int
	// slight counts the differences that are in a switch or a description.
	slight              int
	sameName, otherName bool
}

var describes = regexp.MustCompile(`(^|_)(description|comment|tags|tags_all|labels|annotations)$`)

func compareObjects(old, fresh *subject) (c comparison) {
	before, after := old.change.Before.Reveal(), fresh.change.After.Reveal()
	for name, value := range after.Fields() {
		switch was := before.Field(name); {
		case value.Kind() == plan.KindUnknown || value.Kind() == plan.KindSensitive || value.IsZero() && (was.IsZero() || value.IsNull()):
		case likeness.Fits(value, was):
			c.agree++
			c.sameName = c.sameName || identifies(name, value, before)
		default:
			if c.differ++; value.Kind() == plan.KindBool || describes.MatchString(name) {
				c.slight++
			}
			c.otherName = c.otherName || identifies(name, was, before)
		}
	}
	return c
}

// sameObject is maybe when the two share a name and differ otherwise, differ only
// slightly, have nothing to compare, or are written alike while what they read has moved.
func sameObject(old, fresh *subject) answer {
	switch c := compareObjects(old, fresh); {
	case c.differ > 0 && writtenAlike(old, fresh):
		return maybe
	case c.otherName:
		return no
	case c.sameName && c.differ > 0:
		return maybe
	case c.differ > c.slight || !c.sameName && renamedOnPurpose(old, fresh):
		return no
	case c.agree == 0 || c.differ > 0:
		return maybe
	}
	return yes
}

func writtenAlike(old, fresh *subject) bool {
	return slices.ContainsFunc(old.revisions(), func(r *Revision) bool {
		was := old.was(r.Config)
		return was.Presence == config.Present && len(was.Names()) > 0 && differs(was.Arguments().Value, fresh.now.Arguments().Value) == no
	})
}

// renamedOnPurpose reports whether a configured argument that is not known yet
// tells the two apart: it refers to another object than the deleted one did.
func renamedOnPurpose(old, fresh *subject) bool {
	for _, read := range fresh.now.Reads().Of(config.ReadsObject) {
		root := fresh.Worlds.Change(read.Address)
		if root == nil || root.Action != plan.Create || !root.After.Field(read.Name).Has(plan.KindUnknown) {
			continue
		}
		if !slices.ContainsFunc(old.Plan.Changes, func(c *plan.Change) bool {
			return c.Action == plan.Delete && c.Type == root.Type && likeness.Fits(root.After.Field("name").Reveal(), c.Before.Field("name").Reveal())
		}) {
			return true
		}
	}
	return false
}

// identifies reports whether an attribute is the object's own name.
func identifies(name string, value, object plan.Value) bool {
	id, text := object.Field("id").Text(), value.Text()
	return value.Kind() == plan.KindString && text != "" &&
		(name == "name" || name == "identifier" || name == "filename" || id == text || strings.HasSuffix(id, "/"+text) || strings.HasSuffix(id, ":"+text))
}
