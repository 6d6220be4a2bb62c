package facts

import (
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Setting is one thing that a configuration says of an object, in whatever
// version: an argument, its presence, a look-up's question, a provider's setting.
type Setting struct {
	Object *Object
	// Name starts a sentence about it.
	Name string
	// Before and After are its two sides in the plan, or unknown if it has none there.
	Before, After plan.Value

	evaluate    func(*config.Evaluator) config.Argument
	definitions func(*config.Instance) []config.Definition
	// fingerprint stands in for a value that cannot be had. It may be nil.
	fingerprint func(*config.Instance) string
	// recall rebuilds it from a receipt, which knows only digests of hints. It may be nil.
	recall func(r *receipt.Receipt, hints ...plan.Value) plan.Value

	values  []evaluated
	footing *Footing
	sources Sources
	lookups *[]*Lookup
}

// evaluated is a Setting in one version. Most are asked of one or two.
type evaluated struct {
	version *config.Evaluator
	config.Argument
}

func (s *Setting) in(version *config.Evaluator) config.Argument {
	for _, known := range s.values {
		if known.version == version {
			return known.Argument
		}
	}
	value := s.evaluate(version)
	s.values = append(s.values, evaluated{version, value})
	return value
}

// Now returns it with the pending edit, in today's world.
func (s *Setting) Now() config.Argument { return s.in(s.Object.Scene.Now) }

// At returns it with the edits since a revision taken back, in today's world.
func (s *Setting) At(revision *Revision) config.Argument { return s.in(revision.Config) }

// Alone returns it with the pending edit, and the objects and look-ups as the last apply left them.
func (s *Setting) Alone() config.Argument { return s.AloneAt(s.Object.Scene.today) }

// AloneAt is Alone for a revision.
func (s *Setting) AloneAt(revision *Revision) config.Argument {
	if value := s.At(revision); !value.Reads.Has(config.ReadsObject) {
		return value
	}
	return s.in(s.Object.Scene.asApplied(revision))
}

// Applied returns it as the receipt has it, or unknown. A part that is not among
// the hints, nor among today's values, comes as a text unlike any other.
func (s *Setting) Applied(hints ...plan.Value) plan.Value {
	if s.recall == nil || s.Object.Receipt() == nil {
		return plan.Unknown()
	}
	return s.recall(s.Object.Receipt(), append(hints, s.Alone().Value, s.Now().Value, s.Before, s.After)...)
}

// WasApplied tells whether the receipt has this value for it.
func (s *Setting) WasApplied(value plan.Value) Answer { return Yes - Differs(s.Applied(value), value) }

// IsApplied reports whether today's configuration, with the objects and look-ups as
// the last apply left them, gives what was applied. No edit is pending then.
func (s *Setting) IsApplied() bool {
	alone := s.Alone()
	inObject := alone.Reads.Has(config.ReadsObject) && !s.Before.IsEmpty() && Differs(alone.Value, s.Before) == No
	return inObject || s.WasApplied(alone.Value) == Yes
}

// Sides sets two of its values against the plan's.
func (s *Setting) Sides(was, now plan.Value) Sides { return Sides{was, now, s.Before, s.After} }

// Explains tells whether the edits after a revision account for its difference in the plan.
func (s *Setting) Explains(revision *Revision) Answer {
	was, now := s.At(revision).Value, s.Now().Value
	explains := s.Sides(was, now).Explains()
	if explains == Maybe && Differs(was, now) == Maybe {
		return s.EditedSince(revision)
	}
	return explains
}

// EditedSince tells whether an edit after a revision changed it.
func (s *Setting) EditedSince(revision *Revision) Answer {
	return s.DiffersBetween(revision, s.Object.Scene.today)
}

// DiffersBetween compares values, and what cannot be evaluated by what it is made of.
func (s *Setting) DiffersBetween(one, other *Revision) Answer {
	a, b := s.At(one), s.At(other)
	switch differs := Differs(a.Value, b.Value); {
	case differs != Maybe:
		return differs
	case CallsDiffer(a, b):
		return Yes
	case s.rewritten(s.Object.In(one.Config), s.Object.In(other.Config)):
		return Maybe
	}
	return No
}

// CallsDiffer reports whether two values come from pure functions that were given
// other arguments, and from nothing else that is not known.
func CallsDiffer(a, b config.Argument) bool {
	calls, others := a.Reads.Of(config.ReadsFunction), b.Reads.Of(config.ReadsFunction)
	followed := !a.Reads.Has(config.ReadsOpaque) && !b.Reads.Has(config.ReadsOpaque)
	return followed && len(calls) > 0 && len(others) > 0 && !slices.Equal(calls, others)
}

func (s *Setting) rewritten(old, now *config.Instance) bool {
	if s.fingerprint != nil {
		return s.fingerprint(old) != s.fingerprint(now)
	}
	return !slices.EqualFunc(s.definitions(old), s.definitions(now), config.Definition.Same)
}

// Locate returns the first line of it that differs from a revision.
func (s *Setting) Locate(revision *Revision) config.Location {
	location, _ := firstEdited(s.definitions(s.Object.Now), s.definitions(s.Object.In(revision.Config)))
	return location
}

// files lists the files that it is written in or reads, in one version.
func (s *Setting) files(version *config.Evaluator) (names []string) {
	for _, definition := range s.definitions(s.Object.In(version)) {
		names = append(names, definition.Expr.Location().File)
	}
	for _, read := range s.in(version).Reads.Of(config.ReadsFile) {
		names = append(names, read.Name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
