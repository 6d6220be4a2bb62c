package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// This file has the doubts about the checkout and the world around a claim.

func otherStack(c *claim) *objection { return c.inOtherStack() }

func (q Question) inOtherStack() *objection {
	if base := q.Object.Scene.Base; base != nil && base.OtherStack != "" {
		return object(OwnBackend, "This state was last applied from the folder %s, which is still there, so this is another stack.", base.OtherStack)
	}
	return nil
}

func behind(c *claim) *objection {
	for _, setting := range c.settings() {
		if raised := lacksApplied(setting); raised != nil {
			return raised
		}
	}
	return nil
}

func lacksApplied(setting *facts.Setting) *objection {
	base := setting.Object.Base
	switch {
	case !setting.Footing().Behind:
		return nil
	case base.Head == nil:
		return object(GiveBase, "The last apply was made from git, and without its history nothing shows that this folder has what was applied.")
	case base.Shallow && base.Diverged:
		return object(Fetch, "The clone is too shallow to show that it has what was last applied.")
	case base.Receipt != nil && base.Receipt.Dirty:
		return object(CatchUp, "The last apply had uncommitted edits that this checkout lacks, and the plan would undo them.")
	}
	return object(CatchUp, "What was last applied%s has edits that this checkout lacks, and the plan would undo them.", commitsApart(base))
}

// commitsApart names the commit that was applied and the checkout's own, or is empty.
func commitsApart(base *facts.Base) string {
	if len(base.Revisions) == 0 || base.Head() == nil {
		return ""
	}
	applied := base.Revisions[len(base.Revisions)-1]
	if base.Ahead != nil && !base.Diverged {
		_, applied = base.Ahead()
	}
	if applied.Commit == "" || applied.Commit == base.Head().Commit {
		return ""
	}
	return fmt.Sprintf(" (%s, against %s here)", applied, base.Head())
}

func lostInMerge(c *claim) *objection {
	settings := c.settings()
	if c.file != nil {
		settings = append(settings, c.file)
	}
	for _, setting := range settings {
		switch since := cmp.Or(c.since, setting.Footing().Oldest()); setting.LostInMerge(since) {
		case facts.Yes:
			return object(MendMerge, "A merge has put an older value in place of what %s has, and no commit asks for that.", since)
		case facts.Maybe:
			return object(Fetch, "The clone is too shallow to show whether somebody edited this, or a merge lost what was last applied.")
		case facts.No:
		}
	}
	return nil
}

func textAlone(c *claim) *objection {
	if c.Object.Base == nil && !c.Object.Scene.Shows.Unchanged {
		return object(GiveBase, "%s", c.sentence)
	}
	return nil
}

func movedSource(c *claim) *objection {
	for _, setting := range c.settings() {
		if moved := setting.Sources().First(facts.Moved); moved != nil {
			return object(PassAsBefore, "%s", moved.Story)
		}
	}
	return nil
}

func missingSource(c *claim) *objection {
	for _, setting := range c.settings() {
		if name := setting.NewlyEmpty(); name != "" {
			return object(Review, "It now depends on %s, which comes from outside the repository and is empty or missing in this run.", name)
		}
	}
	return nil
}

func strandedValue(c *claim) *objection {
	for _, setting := range c.settings() {
		if story := setting.StrandedValue(); story != "" {
			return object(Review, "%s", story)
		}
	}
	return nil
}

// movedInput holds the value against what the request alone would have made of it.
func movedInput(c *claim) *objection {
	for _, setting := range c.settings() {
		alone, now := setting.Alone(), setting.Now()
		turnsUnknown := !alone.Value.Has(plan.KindUnknown) && now.Value.Has(plan.KindUnknown)
		differs := facts.Differs(alone.Value, now.Value) == facts.Yes || turnsUnknown || facts.CallsDiffer(alone, now)
		if !differs || c.changesPartAlone(setting) {
			continue
		}
		for _, read := range c.Object.Scene.MovedInputs(slices.Concat(alone.Reads, now.Reads)) {
			if !c.accountsFor(read) {
				return object(Review, "It also reads %s, which has moved since the last apply, so the request alone would not do this.", read.Address)
			}
		}
	}
	return nil
}

// changesPartAlone reports whether an update in place has elements that the edit
// would have changed anyway.
func (c *claim) changesPartAlone(setting *facts.Setting) bool {
	if c.kind != Argument || c.Attribute.Destroys() || setting.Now().Value.IsScalar() {
		return false
	}
	return setting.Sides(setting.AloneAt(c.since).Value, setting.Alone().Value).Explains() == facts.Yes
}

// accountsFor reports whether the request is why an input has moved, or overrides it.
func (c *claim) accountsFor(read config.Read) bool {
	if c.kind == Cascade && c.Object.Scene.Worlds.Change(read.Address) != nil {
		return true
	}
	reader := c.reader()
	viaLookup := c.setting != nil && c.setting.Object.Instance.Data
	if !viaLookup && c.kind != Cascade {
		return false
	}
	// A look-up that is asked about another one's result follows it.
	return slices.ContainsFunc(reader.Lookups(), func(lookup *facts.Lookup) bool {
		return lookup.Address == read.Address && c.reaches(lookup)
	})
}

func (c *claim) reaches(lookup *facts.Lookup) bool {
	if c.kind == Cascade {
		return len(c.Object.Scene.ChangingReads(lookup.Question.Now().Reads, facts.No)) > 0
	}
	return lookup.Object == c.setting.Object || slices.ContainsFunc(lookup.Question.Lookups(), c.reaches)
}

// unaskedRoot spares a new value of the argument itself, which differs with or without the root.
func unaskedRoot(c *claim) *objection {
	switch {
	case c.Attribute == nil, c.rewritten() != nil:
		return nil
	case c.Root == nil, c.Root.Verdict.Requested():
		return nil
	}
	return object(Review, "%s It also follows a change that nobody is known to have asked for, so the request alone might not do this.", c.sentence)
}

func metDrift(c *claim) *objection {
	a := c.Attribute
	switch {
	case a == nil, a.Shape == likeness.Pending:
		return nil
	case c.kind == Lifecycle && a.Destroys() && !a.Argument.IsInPlace(nil):
		// An ignored value drifts into the state with no refresh to show it. That it fits the base is not enough: an unknown fits anything.
		return object(Review, "%s was taken out of ignore_changes, and nothing shows that an apply left the object's value. Drift may be why it is replaced.", a.Path)
	case a.RefreshMoved != facts.Yes:
		return nil
	case a.Destroys():
		return object(Review, "The refresh found %s changed outside. The request alone might not replace the object: the drift may be why.", a.Path)
	case a.Base != nil && a.Base.Guessed:
		return object(NameBase, "%s was edited, but the refresh moved it too, and the base is only a guess.", a.Path)
	}
	return nil
}

func needsUpgrade(c *claim) *objection {
	if c.upgradeMakes() {
		return object(Review, upgradeSentence)
	}
	return nil
}

func assumedWorkspace(c *claim) *objection {
	scene := c.Object.Scene
	if !scene.WorkspaceAssumed {
		return nil
	}
	for _, setting := range c.settings() {
		// A planned value with the workspace's name in it tells which it is.
		told := facts.HoldsText(setting.After, scene.Now.Config.Options().Workspace)
		if !told && setting.Now().Reads.Has(config.ReadsWorkspace) {
			return object(GiveSavedPlan, "It depends on terraform.workspace, and nothing says which workspace was planned.")
		}
	}
	return nil
}

func swappedModule(c *claim) *objection {
	if c.since != nil && c.Object.MovedIntoDownload(c.since) {
		return object(Review, "A local module was swapped for a downloaded one, so this may be that module's doing.")
	}
	return nil
}

func unsureRoot(c *claim) *objection {
	if c.kind != Cascade {
		return nil
	}
	throughOutline := c.Attribute != nil && !c.Object.HasSources() && c.Attribute.Written.Reads.Has(config.ReadsOpaque)
	switch {
	case throughOutline:
		return object(GiveBase, "")
	case c.RootUnsure:
		return object(Review, "It follows through a look-up, whose result may also have moved by itself.")
	}
	return nil
}

func renamedLookup(c *claim) *objection {
	if c.since != nil && c.setting.ReadsRenamedLookup(c.since) {
		return object(Prove, "It reads a data source that was renamed and asks the same, so its result may have moved by itself.")
	}
	return nil
}

// unseenSource lets the applied value vouch for what has no known past.
func unseenSource(c *claim) *objection {
	for _, setting := range c.settings() {
		courses := []facts.Course{facts.Unseen, facts.Presumed}
		if setting != c.setting && c.setting != nil && c.setting.Object.Instance.Data {
			// The look-up's new result is why the reader has another value.
			courses = courses[:1]
		}
		if unseen := setting.Sources().First(courses...); unseen != nil && !c.reproduces(setting) {
			step := KeepReceipt
			if c.since != nil && c.kind != Lifecycle {
				step = Prove
			}
			return object(step, "The base does not give what was last applied either. %s", unseen.Story)
		}
	}
	return nil
}

func (c *claim) reproduces(setting *facts.Setting) bool {
	o, a, since := c.Object, c.Attribute, c.since
	if setting != c.setting || since == nil {
		since = o.Scene.Today()
	}
	switch {
	case c.kind == OwnModule:
		// The module is among the sources, and the claim itself accounts for it.
		return !slices.ContainsFunc(setting.Sources(), func(s facts.Source) bool { return s.Course == facts.Unseen })
	case a == nil && setting == c.reader():
		// A count that a look-up lowered may match the base by chance.
		unrecordedLookup := slices.ContainsFunc(setting.Sources(), func(s facts.Source) bool { return s.Kind == config.ReadsObject })
		byChance := o.Base.Guessed && unrecordedLookup && o.Now.Block != nil
		return !byChance && !o.HasStrays(since)
	case setting.Reproduces(since):
		return true
	case a == nil, setting != a.Argument, c.kind != Argument:
		return false
	case !setting.Applied().Has(plan.KindUnknown):
		return false
	}
	// Drift, a hash in the value's place and a part that is not shown leave nothing to go by.
	comparable := a.IsComparable() && a.FollowsFiles() && a.RefreshMoved != facts.Yes
	return !comparable || setting.IsInPlace(since)
}

func alreadyCreated(c *claim) *objection {
	o := c.Object
	guessedCreation := c.kind == Presence && o.Change.Action == plan.Create && o.Base.Guessed
	if guessedCreation && o.Receipt() == nil && o.Scene.HasGrownSince(c.since) {
		return object(NameBase, "It was added together with objects that exist already, so it may have been applied and then lost.")
	}
	return nil
}
