package provider

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/provider/plugin"
)

// findDefaults reads what the create plan gave each unset argument, and returns
// those whose default it may have hidden.
func (s *scene) findDefaults(fields []*plugin.Field, answers map[*plugin.Field]*facts.Argument, createErr error) (hidden []*plugin.Field) {
	for _, field := range fields {
		answer, path := answers[field], s.path(field)
		switch {
		case !canHaveDefault(field):
			continue
		case createErr != nil:
			answer.DefaultKind, answer.Undecided = facts.DefaultUndecided, reason(createErr)
		case !s.config.At(path).IsNull():
			answer.DefaultKind, answer.Undecided = facts.DefaultUndecided, "the provider plans nothing without it"
		default:
			s.judgeDefault(field, s.created.State.At(path), answer)
		}
		open := answer.DefaultKind == facts.DefaultNone || answer.DefaultKind == facts.DefaultUndecided
		if open && s.mayHideDefault(field) {
			hidden = append(hidden, field)
		}
	}
	return hidden
}

func canHaveDefault(field *plugin.Field) bool {
	return !field.Required && !field.Block && !field.WriteOnly
}

func (s *scene) mayHideDefault(field *plugin.Field) bool {
	plainString := field.Type.Kind == plugin.String && !field.Computed
	return plainString && s.created.Legacy && !s.inSet()
}

// findHiddenDefaults plans the removal of strings. The older SDK keeps a default
// out of a create plan when it is "", or when the provider takes it for the
// same as no value.
func (s *scene) findHiddenDefaults(fields []*plugin.Field, answers map[*plugin.Field]*facts.Argument) {
	// A replacement is planned as a create, which would hide the default again.
	fields = slices.DeleteFunc(fields, func(field *plugin.Field) bool { return answers[field].Replacement != facts.ReplacementInPlace })
	if len(fields) == 0 {
		return
	}
	before, after := values{}, values{}
	for _, field := range fields {
		before[field], after[field] = s.samples.value(field, 1), plan.Value{}
	}
	planned, err := s.plan(s.set(s.state, before), s.set(s.config, after))
	if err != nil || len(planned.Replace) > 0 {
		return
	}
	for _, field := range fields {
		if value := planned.State.At(s.path(field)); !value.Equal(before[field]) {
			s.judgeDefault(field, value, answers[field])
		}
	}
}

func (s *scene) judgeDefault(field *plugin.Field, value plan.Value, answer *facts.Argument) {
	settings := s.worker.settings
	inherited := field.Computed && len(s.blocks) == 0 && settings.schema.Field(field.Name) != nil
	if answer.Replacement != facts.ReplacementUndecided {
		answer.Undecided = ""
	}
	switch {
	case value.IsNull(), value.Has(plan.KindUnknown), s.created.Legacy && !value.IsScalar() && value.IsEmpty():
		answer.DefaultKind = facts.DefaultNone
	case s.created.Legacy && s.inSet() && value.IsZero():
		answer.DefaultKind = facts.DefaultNoneOrZero
	case inherited, settings.shaped(value):
		answer.DefaultKind = facts.DefaultDerived
	default:
		answer.DefaultKind, answer.Default = facts.DefaultValue, value
	}
}
