package verdict

import (
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// This file has the doubts about the values that a claim sets against each other.

// rewritten returns the attribute if the claim gives its argument another value, or nil.
func (c *claim) rewritten() *facts.Attribute {
	if c.Attribute != nil && c.setting == c.Attribute.Argument {
		return c.Attribute
	}
	return nil
}

func unevaluated(c *claim) *objection {
	switch {
	case c.necessary == facts.Yes:
		return nil
	case c.kind == Lookup:
		return object(Prove, "%s The edit may not be why its result changed.", c.sentence)
	case c.kind == Derived:
		return object(Prove, "%s", c.sentence)
	case c.kind == OwnModule:
		return object(Prove, "The module has a new version, and it is not certain what the old one gave.")
	case c.kind == Pipeline:
		return object(Review, "%s That may not be what makes this change.", c.sentence)
	}
	return object(Prove, "%s is computed from something that was edited (%s), and cannot be compared without planning.", c.setting.Name, facts.Place(c.location))
}

func otherFiles(c *claim) *objection {
	a := c.rewritten()
	if a == nil || !a.IsComparable() || a.FollowsFiles() {
		return nil
	}
	keepsOld := !c.was.IsNull() && likeness.Fits(c.was, a.Argument.After)
	if keepsOld || a.ContradictsFiles() {
		return object(Review, "%s was edited, but the plan does not have the value that the files give. Was the plan made from them?", a.Path)
	}
	return nil
}

func emptied(c *claim) *objection {
	if a := c.rewritten(); a != nil && c.by != nil && a.Written.Value.IsEmpty() && !c.was.IsEmpty() {
		return object(Review, "%s had a value at the last apply, and what the pipeline gives now leaves it empty, as when a secret is missing.", a.Path)
	}
	return nil
}

func alreadySpelled(c *claim) *objection {
	a := c.rewritten()
	if a == nil || !a.Alike() || a.Shape == likeness.Same {
		return nil
	}
	notAsWritten := a.IsComparable() && !likeness.FitsExactly(c.was, a.Argument.Before)
	if c.was.IsNull() || notAsWritten {
		return object(NameBase, "%s was edited, but the object already has the new value in another spelling or order.", a.Path)
	}
	return nil
}

func onlySpelling(c *claim) *objection {
	a := c.rewritten()
	if a == nil || a.Alike() || a.After.Has(plan.KindSensitive) || c.was.IsZero() {
		return nil
	}
	// A provider that stores a hash shows a new spelling as a whole new value.
	hashed := a.Scene.Shows.Unchanged && !a.FollowsFiles()
	if now := a.Written.Value; !hashed && now.IsScalar() && likeness.Relate(c.was, now).Alike() {
		return object(Prove, "Only the spelling of %s was edited, and the plan changes more than that.", a.Path)
	}
	return nil
}

func spelledDefault(c *claim) *objection {
	a := c.Attribute
	added := c.rewritten() != nil && c.was.IsNull()
	addedByModule := a != nil && c.kind == OwnModule
	if !added && !addedByModule {
		return nil
	}
	if a.MaySpellOutDefault() {
		return object(Prove, "%s was added, but it is new to the provider too, and spelling out a new default asks for nothing.", a.Path)
	}
	return nil
}

func removedDefault(c *claim) *objection {
	a := c.Attribute
	if a == nil || a.Configured != facts.No || !c.removesArgument() {
		return nil
	}
	switch move := a.ProviderMove(); {
	case move.Moved == facts.Maybe && a.Base.Guessed, move.Moved == facts.Maybe && a.After.IsScalar():
		return object(CommitLock, "%s was removed, but with no lock file the provider may have moved its default too.", a.Path)
	case move.Moved == facts.Yes && a.After.IsScalar():
		return object(Prove, "%s was removed while %s, so it may only have repeated a default that has now moved.", a.Path, move)
	}
	return nil
}

// removesArgument tells an argument or block from a key of a map, which has no default.
func (c *claim) removesArgument() bool {
	place := c.Attribute.Place
	switch c.kind {
	case Argument:
		_, rest, _ := c.Object.In(c.since.Config).Written(place)
		return len(rest) <= 1
	case Pipeline, OwnModule:
		return len(place) == 1 || place[len(place)-2].IsIndex
	default:
		return false
	}
}

func notInPlace(c *claim) *objection {
	a := c.rewritten()
	if a == nil || a.Written.Value.IsNull() {
		return nil
	}
	// Where the provider stores a hash or another form, nothing can be held against the object.
	comparable := a.IsComparable() && a.FollowsFiles() && !a.Written.Reads.Has(config.ReadsUnstable)
	switch {
	case !comparable, c.setting.IsInPlace(c.since):
		return nil
	case a.Base.Guessed:
		return object(NameBase, "%s was edited, but the object has neither the old value nor the new one, so the edit may have been applied already.", a.Path)
	case a.Destroys() && a.HasNoAPI() && a.RefreshMoved != facts.Yes:
		return object(Prove, "The state does not have the base's %s, so it was written from other files or variables. The request alone might not replace it.", a.Path)
	case a.Destroys():
		return object(Prove, "The object does not have the %s that was last applied, so it has drifted. The request alone might not replace it.", a.Path)
	}
	return nil
}
