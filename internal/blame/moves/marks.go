package moves

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// mark is a value at its place, with no list index in that.
type mark struct{ argument, place, text string }

// side is an object on one side of the plan, or as another configuration declares it.
type side struct {
	resourceType, name string
	values             plan.Value
	// written holds the arguments that its block has, or nil if that is not known.
	written []string
	// marks holds the values that set it apart from its siblings.
	marks map[mark]bool
	// alone means that it has no siblings to show which values those are.
	alone bool
}

func (s *side) wrote(name string) bool { return s.written == nil || slices.Contains(s.written, name) }

func (s *side) sortedMarks() []mark {
	return slices.SortedFunc(maps.Keys(s.marks), func(a, b mark) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.text, b.text)) })
}

// tally counts, on one side of the plan, a type's objects and those that have each value.
type tally struct {
	objects int
	marks   map[mark]int
	places  map[string]int
}

func (t *tally) add(has map[mark]plan.Value) {
	places := map[string]bool{}
	for m := range has {
		t.marks[m]++
		places[m.place] = true
	}
	for place := range places {
		t.places[place]++
	}
	t.objects++
}

// census tallies each type when it is first asked about.
type census struct {
	scene           *facts.Scene
	old, fresh      map[string]*tally
	befores, afters map[*facts.Object]*side
}

func newCensus(scene *facts.Scene) census {
	return census{scene, map[string]*tally{}, map[string]*tally{}, map[*facts.Object]*side{}, map[*facts.Object]*side{}}
}

func (c census) count(resourceType string) {
	if c.old[resourceType] != nil {
		return
	}
	old, fresh := &tally{0, map[mark]int{}, map[string]int{}}, &tally{0, map[mark]int{}, map[string]int{}}
	c.old[resourceType], c.fresh[resourceType] = old, fresh
	for _, change := range c.scene.Plan.Changes {
		if c.scene.Object(change).Type() != resourceType || change.Deposed != "" {
			continue
		}
		if !change.Before.IsNull() {
			old.add(leaves(change.Before))
		}
		if !change.After.IsNull() {
			fresh.add(leaves(change.After))
		}
	}
	if c.scene.Plan.State == nil {
		return
	}
	for _, object := range c.scene.ByType()[resourceType] {
		if c.scene.Worlds.Change(object.Address) == nil {
			has := leaves(object.Source.Values())
			old.add(has)
			fresh.add(has)
		}
	}
}

func (c census) before(o *facts.Object) *side {
	if c.befores[o] == nil {
		c.count(o.Type())
		var written *config.Instance
		for _, revision := range o.Base.Readable() {
			if old := o.In(revision.Config); old.Block != nil && old.Presence != config.Absent {
				written = old
			}
		}
		c.befores[o] = newSide(o.Instance, o.Change.Before, written, c.old[o.Type()])
	}
	return c.befores[o]
}

func (c census) after(o *facts.Object) *side {
	if c.afters[o] == nil {
		c.count(o.Type())
		s := newSide(o.Instance, o.Change.After, o.Now, c.fresh[o.Type()])
		// What is copied from another object sets that one apart, not this.
		maps.DeleteFunc(s.marks, func(m mark, _ bool) bool { return s.alone && c.isCopied(o, m) })
		c.afters[o] = s
	}
	return c.afters[o]
}

func (c census) isCopied(o *facts.Object, m mark) bool {
	return slices.ContainsFunc(o.Now.Argument(plan.Path{plan.Attr(m.argument)}).Reads.Of(config.ReadsObject), func(read config.Read) bool {
		values, _ := c.scene.Worlds.At(config.Refreshed).Object(read.Address)
		return textOf(values.Field(read.Name)) == m.text
	})
}

var describes = regexp.MustCompile(`(^|[._])(description|comment|tags|tags_all|labels|annotations)($|\.)`)

// newSide takes block, which may be nil, for what wrote the values.
func newSide(address plan.Instance, values plan.Value, block *config.Instance, siblings *tally) *side {
	s := &side{resourceType: address.Type, name: address.Name, values: values.Reveal(), marks: map[mark]bool{}, alone: siblings.objects <= 1}
	if block != nil && block.Block != nil {
		s.written = append([]string{}, block.Names()...)
	}
	for m, value := range leaves(s.values) {
		// A number, a constant or a label has to be seen to differ between siblings.
		needsSiblings := value.Kind() != plan.KindString || facts.IsEnum(value) || describes.MatchString(m.place)
		unproved := needsSiblings && siblings.places[m.place] <= 1
		if s.wrote(m.argument) && siblings.marks[m] <= 1 && !unproved {
			s.marks[m] = true
		}
	}
	return s
}

// leaves returns an object's numbers and texts.
func leaves(values plan.Value) map[mark]plan.Value {
	return leavesIn(values, func(string) bool { return true })
}

func leavesIn(values plan.Value, wanted func(argument string) bool) map[mark]plan.Value {
	found := map[mark]plan.Value{}
	var visit func(argument, place string, value plan.Value)
	visit = func(argument, place string, value plan.Value) {
		if value.IsScalar() && !value.IsZero() && value.Kind() != plan.KindBool {
			found[mark{argument, place, textOf(value)}] = value
		}
		for i, item := range value.Items() {
			if value.Kind() == plan.KindObject {
				visit(argument, place+"."+value.Keys()[i], item)
			} else {
				visit(argument, place, item)
			}
		}
	}
	if values.Kind() == plan.KindSensitive {
		values = values.Reveal()
	}
	for name, value := range values.Fields() {
		if wanted(name) {
			visit(name, name, value.Reveal())
		}
	}
	return found
}

func textOf(value plan.Value) string { return strings.ToLower(value.Text()) }
