package provider

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/provider/plugin"
)

// Defaults probes only the arguments of one type that hold the values at a plan's
// paths. Its cost follows their depth, not the type's size. Of every other argument
// the result has only what the schema says.
func (p *Prober) Defaults(ctx context.Context, name string, paths []plan.Path) (facts.Resource, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.Has(name) {
		return nil, p.unknownType(name)
	}
	var resource facts.Resource
	entry := narrowEntry(name, paths)
	if p.cache.load(entry, &resource) {
		return resource, nil
	}
	defer context.AfterFunc(ctx, p.end)()
	p.hire(1)
	s, err := newStudy(ctx, p.workers[0], name)
	if err == nil {
		resource = s.defaultsAt(paths)
		err = s.fatal
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), p.lifetime.Err(), err)
	}
	if !s.slow {
		p.cache.store(entry, resource)
		p.cache.store(latestNarrowEntry(name), resource)
	}
	return resource, nil
}

// narrowEntry is the cache's name for a question, which no type can have.
func narrowEntry(name string, paths []plan.Path) string {
	spelled := map[string]bool{}
	for _, path := range paths {
		spelled[path.String()] = true
	}
	return name + "\n" + strings.Join(slices.Sorted(maps.Keys(spelled)), "\n")
}

// latestNarrowEntry is the cache's name for the last answer to any question about a type.
func latestNarrowEntry(name string) string { return "\n" + name }

// inquiry is the fields at the ends of some paths, and the blocks around them.
type inquiry struct{ asked, around map[*plugin.Field]bool }

func newInquiry(schema *plugin.Type, paths []plan.Path) inquiry {
	q := inquiry{asked: map[*plugin.Field]bool{}, around: map[*plugin.Field]bool{}}
	for _, path := range paths {
		fields := fieldsAlong(schema, path)
		for i, field := range fields {
			if i < len(fields)-1 {
				q.around[field] = true
			} else {
				q.asked[field] = true
			}
		}
	}
	return q
}

func (s *study) defaultsAt(paths []plan.Path) facts.Resource {
	q, resource, large := newInquiry(s.schema, paths), facts.Resource{}, countFields(s.schema) > largeSchema
	for queue := []*scene{{study: s, samples: newSampler()}}; len(queue) > 0 && s.fatal == nil; queue = queue[1:] {
		scene := queue[0]
		answers := scene.probeDefaults(q.asked)
		for field, argument := range answers {
			argument.Truncated = large && field.Nested && !q.around[field]
			resource[facts.Join(scene.name(), field.Name)] = *argument
		}
		entered := slices.DeleteFunc(scene.arguments(), func(field *plugin.Field) bool { return answers[field].Truncated })
		queue = append(queue, scene.children(entered)...)
	}
	return resource
}

// fieldsAlong returns the argument that holds the value at path, after the blocks around it.
func fieldsAlong(t *plugin.Type, path plan.Path) (fields []*plugin.Field) {
	for _, step := range path {
		if t.Element != nil {
			t = t.Element
			continue
		}
		field := t.Field(step.Name)
		if field == nil {
			break
		}
		if fields, t = append(fields, field), field.Type; !field.Nested {
			break
		}
	}
	return fields
}

// probeDefaults plans nothing unless one of the block's own arguments is asked for.
func (s *scene) probeDefaults(asked map[*plugin.Field]bool) map[*plugin.Field]*facts.Argument {
	answers := declared(s.arguments())
	var fields []*plugin.Field
	for _, field := range s.arguments() {
		switch {
		case !canHaveDefault(field):
		case asked[field]:
			fields = append(fields, field)
		default:
			answers[field].DefaultKind = facts.DefaultUndecided
		}
	}
	if len(fields) > 0 {
		hidden := s.findDefaults(fields, answers, s.stageOutwards())
		s.findReplacements(hidden, answers)
		s.findHiddenDefaults(hidden, answers)
	}
	return answers
}

// stageOutwards stages the scene. Only if that fails does it stage the blocks
// around it, since one of those may be what needs an extra.
func (s *scene) stageOutwards() error {
	err := s.stage()
	if err == nil || costly(err) || s.parent == nil {
		return err
	}
	if !s.parent.isStaged() {
		_ = s.parent.stageOutwards() // Its failure shows in this scene's.
	}
	s.extras = s.parent.extras
	return s.stage()
}

func (s *scene) isStaged() bool { return !s.state.IsNull() }
