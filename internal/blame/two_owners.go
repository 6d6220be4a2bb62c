package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// ownerIndex finds the other resources that may manage a part of an object.
type ownerIndex struct {
	byType map[string][]*plan.StateObject
	// byID is filled for a type when it is first asked about.
	byID map[string]map[string][]*plan.StateObject
}

func (j *judge) ownerIndex() *ownerIndex {
	if j.owners == nil {
		j.owners = &ownerIndex{byType: map[string][]*plan.StateObject{}, byID: map[string]map[string][]*plan.StateObject{}}
		for _, object := range j.Plan.State.Objects {
			if !object.Data {
				j.owners.byType[object.Type] = append(j.owners.byType[object.Type], object)
			}
		}
	}
	return j.owners
}

func (o *ownerIndex) withID(resourceType, id string) []*plan.StateObject {
	if o.byID[resourceType] == nil {
		o.byID[resourceType] = map[string][]*plan.StateObject{}
		for _, object := range o.byType[resourceType] {
			key := object.Source.Field("id").Text()
			o.byID[resourceType][key] = append(o.byID[resourceType][key], object)
		}
	}
	return o.byID[resourceType][id]
}

// related reports whether two types may manage one thing, by their names:
// x_security_group and x_security_group_rule, or x_iam_binding and x_iam_member.
// One that only sets a tag may do so on anything.
func related(a, b string) bool {
	providerA, nounA, _ := strings.Cut(a, "_")
	providerB, nounB, _ := strings.Cut(b, "_")
	stemA, _, isIAM := strings.Cut(nounA, "_iam_")
	return a != b && providerA == providerB &&
		(strings.Contains(nounA, nounB) || strings.Contains(nounB, nounA) || strings.HasSuffix(b, "_tag") || isIAM && strings.HasPrefix(nounB, stemA+"_iam_"))
}

// otherOwner returns a resource that points at the same object and is configured
// with what this plan takes away.
func (a *attribute) otherOwner() plan.Address {
	id := a.change.Before.Field("id").Text()
	if a.Plan.State == nil || id == "" || a.Forces && a.refreshMoved == no || a.relation.Alike() || a.shape() == likeness.Pending {
		return ""
	}
	index := a.ownerIndex()
	var owners []plan.Address
	for _, twin := range index.withID(a.resourceType(), id) {
		if twin.Address != a.address {
			owners = append(owners, twin.Address)
		}
	}
	for otherType, objects := range index.byType {
		if !related(a.resourceType(), otherType) {
			continue
		}
		for _, other := range objects {
			if values, _ := a.Worlds.At(config.Refreshed).Object(other.Address); a.sharesTarget(values) && a.takesAway(values) {
				owners = append(owners, other.Address)
			}
		}
	}
	if len(owners) == 0 {
		return ""
	}
	return slices.Min(owners)
}

// sharesTarget reports whether the other object names this one, or sits below it by id.
func (a *attribute) sharesTarget(other plan.Value) bool {
	id, name, otherID := a.change.Before.Field("id").Text(), a.change.Before.Field("name").Text(), other.Field("id").Text()
	return strings.HasPrefix(otherID, id+"/") || otherID != "" && strings.HasPrefix(id, otherID+"/") ||
		slices.ContainsFunc(other.Items(), func(value plan.Value) bool { return value.Text() == id || name != "" && value.Text() == name })
}

// takesAway reports whether the plan removes a value that the other object has.
func (a *attribute) takesAway(other plan.Value) bool {
	removed, _ := likeness.Unmatched(slices.Collect(a.before.Scalars()), slices.Collect(a.after.Scalars()))
	held := slices.Collect(other.Scalars())
	return slices.ContainsFunc(removed, func(gone plan.Value) bool {
		return !gone.IsZero() && gone.Kind() != plan.KindBool && slices.ContainsFunc(held, func(value plan.Value) bool {
			const distinctive = 8
			return value.Text() == gone.Text() || len(value.Text()) >= distinctive && strings.Contains(gone.Text(), value.Text()) && !holdsText(a.after, value.Text())
		})
	})
}

// ownerThatRemoves returns a resource that explains why an object is gone: an
// authoritative policy around it, or another that writes the same file.
func (s *subject) ownerThatRemoves(gone plan.Value) (owner plan.Address) {
	id, file := gone.Field("id").Text(), gone.Field("filename").Text()
	if s.Plan.State == nil || file == "" && !strings.Contains(s.resourceType(), "_iam_") {
		return ""
	}
	for otherType, objects := range s.ownerIndex().byType {
		if otherType != s.resourceType() && !related(otherType, s.resourceType()) {
			continue
		}
		for _, other := range objects {
			otherID := other.Source.Field("id").Text()
			around := otherType != s.resourceType() && strings.Contains(otherType, "_iam_") && otherID != "" && strings.HasPrefix(id, otherID+"/")
			if (around || file != "" && other.Source.Field("filename").Text() == file) && (owner == "" || other.Address < owner) {
				owner = other.Address
			}
		}
	}
	return owner
}

func weighTwoOwners(a *attribute) weight {
	if a.Plan.State != nil {
		return when(a.otherOwner() != "", shown)
	}
	shared := a.relation.InDocument || a.before.Kind() == plan.KindList
	switch {
	case !shared || a.Forces || a.shape() != likeness.Lost && a.shape() != likeness.Swapped:
		return when(!a.Forces && a.shape() == likeness.Lost, possible)
	case a.Base != nil:
		return possible
	}
	return max(plausible, when(a.relation.InDocument == (a.shape() == likeness.Swapped), likely))
}

func explainTwoOwners(a *attribute) string {
	return fmt.Sprintf("%s also manages %s of this object, and each undoes the other.", cmp.Or(string(a.otherOwner()), "Another resource probably"), a.Path)
}
