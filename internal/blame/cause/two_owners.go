package cause

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// TwoOwners means that two resources manage one setting and undo each other.
var TwoOwners = &Cause{
	Name: "two-owners", Because: "another resource manages this too", Remedy: OneOwner, ByHand: true,
	Advice: "Manage the setting in one place only.",
	Lasts:  true,
	weigh:  weighTwoOwners, explain: explainTwoOwners, involves: Hearing.otherOwner,
}

var joins = regexp.MustCompile(`_(tag|attachment|association|membership|assignment)$`)

// related reports whether two types may manage one thing, by their names:
// x_security_group and x_security_group_rule, or x_iam_binding and x_iam_member.
// One that only joins or marks other objects may do so to anything.
func related(a, b string) bool {
	providerA, nounA, _ := strings.Cut(a, "_")
	providerB, nounB, _ := strings.Cut(b, "_")
	stemA, _, isIAM := strings.Cut(nounA, "_iam_")
	sameIAM := isIAM && strings.HasPrefix(nounB, stemA+"_iam_")
	akin := sameIAM || strings.Contains(nounA, nounB) || strings.Contains(nounB, nounA) || joins.MatchString(b)
	return akin && a != b && providerA == providerB
}

// mayShareWith also knows a type that is named after the attribute, as x_labels is.
func (a Hearing) mayShareWith(otherType string) bool {
	provider, _, _ := strings.Cut(a.Type(), "_")
	return related(a.Type(), otherType) || slices.ContainsFunc(a.Path, func(step plan.Step) bool { return otherType == provider+"_"+step.Name })
}

// linked returns the objects whose blocks read this one or, if this one only joins others, those others.
func (a Hearing) linked() (addresses []plan.Address) {
	readers := a.Scene.Readers(a.Address)
	for _, name := range a.Now.Names() {
		if name == a.Path.Root() || !joins.MatchString(a.Type()) {
			continue
		}
		for _, read := range a.Now.Argument(plan.Path{plan.Attr(name)}).Reads.Of(config.ReadsObject) {
			readers = slices.Concat(readers, a.Scene.Readers(read.Address))
		}
	}
	for _, reader := range readers {
		addresses = append(addresses, reader.Address.Address())
	}
	return addresses
}

// otherOwner returns a resource that points at the same object and is configured
// with what this plan takes away.
func (a Hearing) otherOwner() plan.Address {
	id := a.Change.Before.Field("id").Text()
	madeThatWay := a.Shown.Forces && a.RefreshMoved == facts.No
	switch {
	case madeThatWay, a.Alike(), a.Shape == likeness.Pending:
		return ""
	case a.Scene.Plan.State == nil:
		return a.declaredOwner()
	case id == "":
		return ""
	}
	var owners []plan.Address
	for _, twin := range a.Scene.WithID(a.Type(), id) {
		if twin.Address != a.Address {
			owners = append(owners, twin.Address)
		}
	}
	for otherType, objects := range a.Scene.ByType() {
		if !a.mayShareWith(otherType) {
			continue
		}
		linked := a.linked()
		for _, other := range objects {
			values, _ := a.Scene.Worlds.At(config.Refreshed).Object(other.Address)
			isOfThis := a.sharesTarget(values) || slices.Contains(linked, other.Address)
			if isOfThis && a.takesAway(values) {
				owners = append(owners, other.Address)
			}
		}
	}
	if len(owners) == 0 {
		return ""
	}
	return slices.Min(owners)
}

// declaredOwner is otherOwner by the configuration alone, for plan text.
func (a Hearing) declaredOwner() plan.Address {
	if !a.HasSources() || !a.takesSomething() {
		return ""
	}
	var owners []plan.Address
	for _, other := range a.Scene.Readers(a.Address) {
		if a.mayShareWith(other.Address.Type) && a.takesAway(a.given(other)) {
			owners = append(owners, other.Address.Address())
		}
	}
	if len(owners) == 0 {
		return ""
	}
	return slices.Min(owners)
}

// given lists an object's arguments, and those of third objects that it copies.
func (a Hearing) given(other *config.Instance) plan.Value {
	values := []plan.Value{other.Arguments().Value}
	for _, read := range other.Reads().Of(config.ReadsObject) {
		if source, ok := read.Address.Parse(); ok && read.Address != a.Address {
			values = append(values, a.Scene.Now.Instance(source).Argument(plan.Path{plan.Attr(read.Name)}).Value)
		}
	}
	return plan.List(values...)
}

// sharesTarget reports whether the other object names this one, or one sits below the other by id.
func (a Hearing) sharesTarget(other plan.Value) bool {
	id, otherID := a.Change.Before.Field("id"), other.Field("id").Text()
	return isBelow(otherID, id.Text()) || isBelow(id.Text(), otherID) || refersTo(other, id, a.Change.Before.Field("name"))
}

func isBelow(id, parent string) bool { return parent != "" && strings.HasPrefix(id, parent+"/") }

// refersTo reports whether one of the object's attributes is one of the names.
func refersTo(object plan.Value, names ...plan.Value) bool {
	return slices.ContainsFunc(names, func(name plan.Value) bool {
		return name.Text() != "" && slices.ContainsFunc(object.Items(), func(value plan.Value) bool { return value.Text() == name.Text() })
	})
}

// takesAway reports whether the plan removes a value that the other object has.
func (a Hearing) takesAway(other plan.Value) bool {
	removed, _ := likeness.Unmatched(slices.Collect(a.Before.Scalars()), slices.Collect(a.After.Scalars()))
	held := slices.Collect(other.Scalars())
	return slices.ContainsFunc(removed, func(gone plan.Value) bool {
		return !gone.IsZero() && gone.Kind() != plan.KindBool && slices.ContainsFunc(held, func(value plan.Value) bool {
			const distinctive = 8
			inside := len(value.Text()) >= distinctive && strings.Contains(gone.Text(), value.Text()) && !facts.HoldsText(a.After, value.Text())
			return inside || value.Text() == gone.Text()
		})
	})
}

func weighTwoOwners(a Hearing) weight {
	if a.otherOwner() != "" {
		return shown
	}
	// With no state, the other owner may be anywhere.
	shared := a.InDocument || a.Before.Kind() == plan.KindList
	return when(a.Scene.Plan.State == nil && shared && a.takesSomething() && !a.Shown.Forces, possible)
}

func (a Hearing) takesSomething() bool {
	return a.Shape == likeness.Lost || a.Shape == likeness.Swapped
}

func explainTwoOwners(a Hearing) string {
	return fmt.Sprintf("%s also manages %s of this object, and each undoes the other.", cmp.Or(string(a.otherOwner()), "Another resource probably"), a.Path)
}
