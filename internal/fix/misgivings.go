package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// This file knows when the object may be right and the plan wrong: it was made
// from other files or variables than the last apply. An edit would prove, and do harm.

// choice is Target.Choice, with the misgivings about the plan.
func (s *Situation) choice(t Target) string {
	switch {
	case s.VariableStep(t) != "":
		return cmp.Or(t.Choice(), "the plan may have other variables than the last apply had")
	case s.isUnexplained(t):
		return cmp.Or(t.Choice(), "the object may have been applied from other files or variables")
	}
	return t.Choice()
}

// isUnexplained reports whether no cause accounts for a value, or only one that needs an API where there is none.
func (s *Situation) isUnexplained(t Target) bool {
	o := s.Object(t.Change)
	return slices.ContainsFunc(t.Unwanted, func(a blame.Attribute) bool {
		why := a.Likeliest()
		switch {
		case why == cause.Unknown:
			return true
		case !o.HasNoAPI(), !why.BlamesRead(), a.Recurring, holdsNothing(a.Before) && holdsNothing(a.After):
			return false
		}
		// A new provider version may have rewritten the state.
		return o.Attribute(a.Difference).RefreshMoved != facts.Yes && o.LastUpgrade().Moved != facts.Yes
	})
}

// holdsNothing reports whether a value is empty, or has only null in it.
func holdsNothing(value plan.Value) bool {
	isSet := func(item plan.Value) bool { return !item.IsNull() }
	return value.IsEmpty() || len(value.Items()) > 0 && !slices.ContainsFunc(value.Items(), isSet)
}

// VariableStep says what to pass, if the target reads a variable that may have
// been forgotten or wrong. Otherwise it is "".
func (s *Situation) VariableStep(t Target) string {
	o := s.Object(t.Change)
	if gone := s.changeAt(t.Other); t.Change.Action == plan.Create && gone != nil {
		// Only the half that goes has values to go by.
		o = s.Object(gone)
	}
	if o.Change.Action == plan.Delete {
		return s.stepFor(o.Presence(), func(other *config.Instance) bool {
			return other.Presence == config.Present && likeness.Fits(other.Arguments().Value, o.Change.Before.Reveal())
		})
	}
	for _, unwanted := range t.Unwanted {
		a, why := o.Attribute(unwanted.Difference), unwanted.Likeliest()
		if why.Presumed && a.RefreshMoved == facts.Yes {
			// The plan shows that the object moved.
			continue
		}
		givesObject := func(other *config.Instance) bool {
			return gives(other.Argument(a.Place).Value, a.Argument.Before) && !fitsWorse(other, o)
		}
		if step := s.stepFor(a.Argument, givesObject); step != "" {
			return step
		}
		if doubted := cause.Hear(a, false).DoubtedVariable(); doubted != nil && why.Presumed && unwanted.Verdict == verdict.Unrequested {
			return passAsBefore(doubted.Name)
		}
	}
	return ""
}

// gives is Fits, less what fits anything.
func gives(written, actual plan.Value) bool {
	if written.IsNull() {
		return actual.IsZero()
	}
	return !written.Has(plan.KindUnknown) && !actual.Has(plan.KindSensitive) && likeness.FitsExactly(written, actual)
}

// fitsWorse reports whether other variables spoil an argument that fits the object now, as another environment's do.
func fitsWorse(other *config.Instance, o *facts.Object) bool {
	return slices.ContainsFunc(o.Now.Names(), func(name string) bool {
		path, has := plan.Path{plan.Attr(name)}, o.Change.Before.Field(name).Reveal()
		return likeness.Fits(o.Now.Argument(path).Value, has) && !likeness.Fits(other.Argument(path).Value, has)
	})
}

func passAsBefore(variable string) string {
	return fmt.Sprintf("Plan again with the value of var.%s that the last apply had, by -var or -var-file.", variable)
}

// stepFor prefers a file under which the configuration fits the object.
func (s *Situation) stepFor(setting *facts.Setting, fits func(*config.Instance) bool) (step string) {
	for _, source := range setting.Sources() {
		arrival := s.Arrivals[source.Name]
		switch {
		case source.Kind != config.ReadsVariable, source.Course == facts.Asked:
			continue
		case arrival.Route.Way == receipt.ByLookup, arrival.Handed != nil:
			// Another unit gives it, and nobody passes it.
			continue
		case source.Course == facts.Moved:
			step = cmp.Or(step, passAsBefore(source.Name))
		case s.wasEdited(setting, source.Name):
			continue
		}
		for _, file := range s.spareVarFiles() {
			if !file.alters[source.Name] {
				continue
			}
			pass := fmt.Sprintf("Plan again with the variable file %s, which sets var.%s.", file.name, source.Name)
			if fits(file.with.Instance(setting.Object.Instance)) {
				return pass
			}
			if s.VarFiles == nil && arrival.Route.Way == receipt.ByDefault && !leadsOut(file.name) {
				step = cmp.Or(step, pass)
			}
		}
	}
	return step
}

// wasEdited reports whether an edit gave a variable its value, which other files may still lack.
func (s *Situation) wasEdited(setting *facts.Setting, variable string) bool {
	return slices.ContainsFunc(setting.Footing().Since, func(since *facts.Revision) bool {
		return s.edited.Of(variableSince{variable, since}, func() bool {
			was, declared := since.Config.Inputs[variable]
			return declared && !was.Value().Equal(s.Now.Inputs[variable].Value())
		})
	})
}

type variableSince struct {
	name  string
	since *facts.Revision
}

// spareFile is a variable file that the plan was not given.
type spareFile struct {
	name string
	// alters holds the variables to which it gives other values, and with evaluates with those.
	alters map[string]bool
	with   *config.Evaluator
}

func (s *Situation) spareVarFiles() []spareFile {
	if s.spare != nil || s.SpareVarFiles == nil {
		return s.spare
	}
	s.spare = []spareFile{}
	for _, name := range s.SpareVarFiles() {
		assigned, _ := s.Now.Config.ReadVarFile(name)
		inputs, alters := maps.Clone(s.Now.Inputs), map[string]bool{}
		for variable, input := range assigned {
			inputs[variable], alters[variable] = input, !input.Value().Equal(inputs[variable].Value())
		}
		s.spare = append(s.spare, spareFile{name, alters, config.NewEvaluator(s.Now.Config, inputs, s.Worlds.At(config.Refreshed))})
	}
	return s.spare
}
