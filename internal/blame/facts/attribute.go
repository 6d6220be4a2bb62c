package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// Attribute is one difference of an object.
type Attribute struct {
	*Object
	// Shown has the sensitive marks, and is what a sentence may quote.
	Shown plan.Difference
	Path  plan.Path
	// Before and After have no marks: never show them.
	Before, After plan.Value
	likeness.Relation

	// Place is Path as far as the configuration can be matched with it.
	Place   plan.Path
	Written config.Argument
	// Argument is the setting at Place.
	Argument *Setting
	// Configured tells whether the configuration sets it.
	Configured Answer
	// Stored is the value before the refresh, and RefreshMoved whether that differed.
	Stored       plan.Value
	RefreshMoved Answer
}

// Attribute returns the facts of one difference.
func (o *Object) Attribute(d plan.Difference) *Attribute {
	a := &Attribute{Object: o, Shown: d, Path: d.Path, Before: d.Before.Reveal(), After: d.After.Reveal(), Place: o.matchable(d.Path)}
	a.Relation, a.Written = likeness.Relate(a.Before, a.After), o.Now.Argument(a.Place)
	inBlocks := a.Before.Kind() == plan.KindList || slices.ContainsFunc(d.Path, func(step plan.Step) bool { return step.IsIndex })
	switch {
	case o.Now.Block == nil:
		a.Configured = Maybe
	case !a.Written.Value.IsNull():
		a.Configured = Yes
	case inBlocks && !o.HasSources():
		// An outline leaves dynamic blocks out.
		a.Configured = Maybe
	}
	if a.Configured == Yes && !a.Written.Reads.Has(config.ReadsObject) && !a.Written.Value.Has(plan.KindUnknown) {
		// All that is unknown is for the provider to compute.
		a.Relation = likeness.RelateKnown(a.Before, a.After)
	}
	a.Stored = a.Before
	if drift := o.Scene.Plan.Drift[o.Address]; drift != nil && drift.Action == plan.Update && o.Change.Deposed == "" {
		if o.Scene.Shows.Unchanged || !drift.Before.At(d.Path).Equal(drift.After.At(d.Path)) {
			a.Stored = drift.Before.At(d.Path).Reveal()
		}
	}
	if !a.Stored.Equivalent(a.Before) && !a.Before.Has(plan.KindSensitive) {
		a.RefreshMoved = Yes
	} else if !o.Scene.Shows.Drift {
		a.RefreshMoved = Maybe
	}
	a.Argument = a.argumentSetting()
	return a
}

// HasDrifted reports whether the refresh found another value, and not just another spelling.
func (a *Attribute) HasDrifted() bool {
	return a.RefreshMoved == Yes && !likeness.Relate(a.Stored, a.Before).Alike()
}

// matchable cuts a path at an index that cannot be trusted: where unchanged
// blocks are left out, an index holds only if there is one block.
func (o *Object) matchable(path plan.Path) plan.Path {
	if o.Scene.Shows.Unchanged {
		return path
	}
	for i, step := range path {
		if step.IsIndex && i > 0 && len(likeness.Single(o.Now.Argument(path[:i]).Value).Keys()) == 0 {
			return path[:i]
		}
	}
	return path
}

// Key finds the attribute in Evidence's maps.
func (a *Attribute) Key() AttributeKey { return AttributeKey{a.Address, a.Path.String()} }

// Logged returns what the debug logs show.
func (a *Attribute) Logged() LogEvidence { return a.Scene.Logs[a.Key()] }

// Where returns the argument's line, or that of the block that lacks it.
func (a *Attribute) Where() config.Location { return a.Now.Where(a.Path) }

// Destroys reports whether this difference may be what replaces the object.
func (a *Attribute) Destroys() bool {
	if a.NamesForcing() {
		return a.Shown.Forces
	}
	return a.Replaces()
}

// CameBack reports whether the receipt shows this very change applied before.
func (a *Attribute) CameBack() bool {
	return a.Receipt() != nil && a.Receipt().WasApplied(a.AppliedAddress(), a.Shown)
}

// IsNewToState reports whether the refresh turned a null into a zero scalar,
// which is how an attribute looks that the state's provider did not have.
func (a *Attribute) IsNewToState() bool {
	return a.Scene.Shows.Unchanged && a.Stored.IsNull() && a.Before.IsScalar() && a.Before.IsZero()
}

// IsComparable reports whether the plan shows all of the argument.
func (a *Attribute) IsComparable() bool { return a.Scene.Shows.Unchanged || a.Written.Value.IsScalar() }

// FollowsFiles reports whether the planned value is the one that the files give.
func (a *Attribute) FollowsFiles() bool {
	if likeness.Fits(a.Written.Value, a.Argument.After) {
		return true
	}
	return a.Written.Reads.Has(config.ReadsObject) && likeness.Fits(a.Argument.in(a.Scene.planned).Value, a.Argument.After)
}

// ContradictsFiles reports whether the plan has another plain value than the
// files give, as with another workspace's. A provider may store a hash, though.
func (a *Attribute) ContradictsFiles() bool {
	planned := a.Argument.After
	plain := planned.IsScalar() && !IsHash(planned) && !a.InDocument
	return plain && a.Written.Value.IsScalar() && !a.FollowsFiles()
}

// MaySpellOutDefault reports whether a newly written value may be no more than
// a default that the provider has gained since the object was made.
func (a *Attribute) MaySpellOutDefault() bool {
	if !a.Before.IsZero() || !LooksLikeDefault(a.After) {
		return false
	}
	if probed, ok := a.Scene.Defaults[a.Key()]; ok {
		return probed.Now.Equal(a.After) && probed.Was.IsNull()
	}
	switch {
	case a.IsNewToState():
		return true
	case a.ProviderMove().Moved != Yes:
		return false
	}
	// A state written after the upgrade no longer shows that the attribute is new.
	forcingEnum := a.Shown.Forces && IsEnum(a.After)
	return a.Stored.IsNull() || forcingEnum
}

// OnlyLineEndingsSince reports whether a revision gives another value only
// because its files were saved with other line endings.
func (a *Attribute) OnlyLineEndingsSince(revision *Revision) bool {
	old, was := a.In(revision.Config), a.Argument.At(revision).Value
	if !was.IsScalar() || Differs(was, a.Written.Value) != Yes {
		return false
	}
	if !slices.ContainsFunc(a.Argument.files(a.Scene.Now), func(name string) bool { return a.Now.OnlyLineEndingsEdited(old, name) }) {
		return false
	}
	return SameButLineEndings(was, a.Written.Value) || !a.Argument.rewritten(old, a.Now)
}

// UnstableReads returns the functions behind it that answer differently on each
// run. For an unset one, such as a default tag, they are in the provider's block.
func (a *Attribute) UnstableReads() config.Reads {
	if a.Configured == No && a.HasSources() && len(a.Path) > 1 {
		// A steady setting is on one side of the plan.
		if setting := a.ProviderSetting().Now(); !likeness.Fits(setting.Value, a.Before) && !likeness.Fits(setting.Value, a.After) {
			return setting.Reads.Of(config.ReadsUnstable)
		}
	}
	return a.Written.Reads.Of(config.ReadsUnstable)
}

// SameButLineEndings reports whether two texts differ, and in line endings alone.
func SameButLineEndings(a, b plan.Value) bool {
	return a.Text() != b.Text() && textfile.Same(a.Text(), b.Text())
}

var hashText = regexp.MustCompile(`^([0-9a-f]{32,128}|[A-Za-z0-9+/]{22,86}={1,2})$`)

// IsHash reports whether a value looks like a digest.
func IsHash(value plan.Value) bool { return hashText.MatchString(value.Text()) }

// LooksLikeDefault reports whether a provider could have this as a default.
func LooksLikeDefault(value plan.Value) bool {
	const longest = 40
	return value.IsScalar() && len(value.Text()) <= longest && !strings.ContainsAny(value.Text(), " /@\n")
}

// IsEnum reports whether a value looks like one of an API's constants.
func IsEnum(value plan.Value) bool {
	text := value.Text()
	return value.Kind() == plan.KindString && text == strings.ToUpper(text) && text != strings.ToLower(text)
}
