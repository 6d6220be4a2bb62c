package provider

import (
	"errors"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/provider/plugin"
	"github.com/planblame/planblame/internal/provider/sandbox"
)

// values holds some arguments of one block.
type values map[*plugin.Field]plan.Value

// scene is the smallest configuration in which one block is present. The
// top level's scene has no blocks.
type scene struct {
	*study
	samples *sampler
	parent  *scene
	// blocks leads from the resource to the block.
	blocks []*plugin.Field
	// extras are optional arguments, at any depth, without which no plan succeeds.
	extras []*plugin.Field

	config plan.Value
	// created is the plan that creates config, and state what applying it might store.
	created plugin.Planned
	state   plan.Value
	// noise holds what is replaced even when nothing changes, once noiseKnown.
	noise      []plan.Path
	noiseErr   error
	noiseKnown bool
}

func (s *scene) body() *plugin.Type {
	if len(s.blocks) == 0 {
		return s.schema
	}
	return s.blocks[len(s.blocks)-1].Body()
}

func (s *scene) name() (name string) {
	for _, block := range s.blocks {
		name = facts.Join(name, block.Name)
	}
	return name
}

// path leads to an argument of the block. Every collection on the way holds
// the block as its first element.
func (s *scene) path(field *plugin.Field) plan.Path {
	var path plan.Path
	for _, block := range s.blocks {
		path = append(path, plan.Attr(block.Name))
		if block.Type.Kind == plugin.Map {
			path = append(path, plan.Attr(sandbox.Marker))
		} else if block.Type.Element != nil {
			path = append(path, plan.Index(0))
		}
	}
	return append(path, plan.Attr(field.Name))
}

func (s *scene) inSet() bool {
	return slices.ContainsFunc(s.blocks, func(block *plugin.Field) bool { return block.Type.Kind == plugin.Set })
}

// arguments leaves out what cannot be set, and the id and timeouts that the
// SDKs add to every type.
func (s *scene) arguments() []*plugin.Field {
	return slices.DeleteFunc(slices.Clone(s.body().Fields), func(field *plugin.Field) bool {
		added := len(s.blocks) == 0 && isFromSDK(field)
		return added || !field.CanBeSet()
	})
}

func isFromSDK(field *plugin.Field) bool {
	switch field.Name {
	case "id":
		return field.Computed
	case "timeouts":
		return field.Nested && field.Type.Kind == plugin.Object
	}
	return false
}

// children returns the scenes of the blocks among fields.
func (s *scene) children(fields []*plugin.Field) []*scene {
	var children []*scene
	for _, field := range fields {
		if field.Nested {
			blocks := append(slices.Clone(s.blocks), field)
			children = append(children, &scene{study: s.study, samples: s.samples, parent: s, blocks: blocks, extras: s.extras})
		}
	}
	return children
}

// build returns the scene's part of the configuration from that depth on.
func (s *scene) build(t *plugin.Type, depth int) plan.Value {
	object := s.samples.minimal(t, 0)
	for _, field := range s.extras {
		if t.Field(field.Name) == field {
			object = with(object, field.Name, s.samples.value(field, 0))
		}
	}
	if depth < len(s.blocks) {
		block := s.blocks[depth]
		object = with(object, block.Name, s.samples.nested(block, s.build(block.Body(), depth+1)))
	}
	return object
}

// set returns a whole object with some of the block's arguments replaced.
func (s *scene) set(object plan.Value, changes values) plan.Value {
	for field, value := range changes {
		object = put(object, s.path(field), value)
	}
	return object
}

func put(v plan.Value, path plan.Path, value plan.Value) plan.Value {
	if len(path) == 0 {
		return value
	}
	inner := put(v.At(path[:1]), path[1:], value)
	if !path[0].IsIndex {
		return with(v, path[0].Name, inner)
	}
	return plan.List(append([]plan.Value{inner}, v.Items()[min(1, len(v.Items())):]...)...)
}

// declared returns what the schema alone says of the fields.
func declared(fields []*plugin.Field) map[*plugin.Field]*facts.Argument {
	answers := map[*plugin.Field]*facts.Argument{}
	for _, field := range fields {
		answers[field] = &facts.Argument{
			Type: string(field.Type.Kind), Required: field.Required, Optional: field.Optional, Computed: field.Computed,
			Sensitive: field.Sensitive, Block: field.Block, Nested: field.Nested,
			Replacement: facts.ReplacementUndecided, DefaultKind: facts.DefaultNone,
		}
	}
	return answers
}

func (s *scene) probe() map[*plugin.Field]*facts.Argument {
	fields := s.arguments()
	answers := declared(fields)
	if len(answers) == 0 {
		return answers
	}
	err := s.stage()
	s.findReplacements(fields, answers)
	s.findHiddenDefaults(s.findDefaults(fields, answers, err), answers)
	if len(s.blocks) == 0 && costly(err) && costly(s.noiseErr) {
		s.hopeless = err
	}
	return answers
}

// stage finds a configuration that the provider will plan to create. Failing
// that, updates are still worth a try: some providers check only new objects.
func (s *scene) stage() error {
	err := s.create()
	if err != nil && s.teach(err, s.config) != nil {
		err = s.create()
	}
	if err != nil && !costly(err) {
		err = s.addExtras(err)
	}
	if err != nil {
		s.created = plugin.Planned{State: s.config, Legacy: true}
	}
	s.state = s.stored(s.created.State, s.schema)
	if id := s.schema.Field("id"); id != nil && id.Type.Kind == plugin.String && s.state.Field("id").IsEmpty() {
		s.state = with(s.state, "id", plan.String(sandbox.Marker))
	}
	return err
}

func (s *scene) create() (err error) {
	s.config = s.build(s.schema, 0)
	s.created, err = s.plan(plan.Value{}, s.config)
	return err
}

// teach improves the samples from a failed plan and from validating config.
func (s *scene) teach(err error, config plan.Value) []*plugin.Field {
	rejection, _ := errors.AsType[plugin.Rejection](err)
	return s.samples.learn(s.schema, append(s.complaints(config), rejection...))
}

// addExtras tries the optional arguments that the provider's complaints name,
// as in "one of a, b must be specified".
func (s *scene) addExtras(err error) error {
	const maxTries = 4
	rejection, _ := errors.AsType[plugin.Rejection](err)
	inherited := s.extras
	named := namedIn(append(rejection, s.complaints(s.config)...).Error(), s.arguments())
	for _, field := range named[:min(len(named), maxTries)] {
		s.extras = append(slices.Clone(inherited), field)
		s.teach(nil, s.build(s.schema, 0))
		if s.create() == nil {
			return nil
		}
	}
	s.extras = inherited
	s.config = s.build(s.schema, 0)
	return err
}

// stored stands in for applying a planned value. The older SDK would plan a
// null computed attribute again, so there it becomes zero.
func (s *scene) stored(v plan.Value, t *plugin.Type) plan.Value {
	switch {
	case v.Kind() == plan.KindUnknown && s.created.Legacy:
		return zeros[t.Kind]
	case v.Kind() == plan.KindUnknown:
		return plan.Value{}
	case t.Kind == plugin.Dynamic:
		return v
	}
	return v.Map(func(step plan.Step, item plan.Value) plan.Value {
		if field := t.Field(step.Name); field != nil {
			return s.stored(item, field.Type)
		}
		return s.stored(item, t.Element)
	})
}

var zeros = map[plugin.Kind]plan.Value{
	plugin.String: plan.String(""), plugin.Number: plan.Number("0"), plugin.Bool: plan.Bool(false),
	plugin.List: plan.List(), plugin.Set: plan.List(), plugin.Map: plan.Object(nil),
}

var word = regexp.MustCompile(`[a-z0-9_]+`)

// namedIn returns the optional arguments that text mentions.
func namedIn(text string, fields []*plugin.Field) []*plugin.Field {
	mentioned := word.FindAllString(text, -1)
	return slices.DeleteFunc(fields, func(field *plugin.Field) bool {
		return field.Required || !slices.Contains(mentioned, field.Name)
	})
}
