package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Lookup is a data source that was read while planning, as one setting reads it.
type Lookup struct {
	*Object
	// Question is all its arguments.
	Question *Setting
	reader   *Setting
}

type lookupKey struct {
	address plan.Address
	base    *Base
}

// DataSource returns the facts of a data source, against the object's own base.
func (o *Object) DataSource(address plan.Address) *Object {
	return o.Scene.lookups.Of(lookupKey{address, o.Base}, func() *Object {
		return o.Scene.newObject(&plan.Change{Address: address, Action: plan.Read}, o.Base)
	})
}

// Lookups lists the data sources behind the setting whose result may be new, over
// any number of hops.
func (s *Setting) Lookups() []*Lookup {
	if s.lookups == nil {
		s.lookups = new(s.findLookups())
	}
	return *s.lookups
}

func (s *Setting) findLookups() (found []*Lookup) {
	scene, seen := s.Object.Scene, map[plan.Address]bool{}
	var visit func(reads config.Reads)
	visit = func(reads config.Reads) {
		for _, read := range reads.Of(config.ReadsObject) {
			stored := scene.Plan.Stored.Object(read.Address)
			unmoved := stored != nil && len(scene.MovedInputs(config.Reads{read})) == 0
			if !IsData(read.Address) || unmoved || seen[read.Address] || scene.Worlds.Change(read.Address) != nil {
				continue
			}
			seen[read.Address] = true
			lookup := &Lookup{Object: s.Object.DataSource(read.Address), reader: s}
			if lookup.Question = lookup.Arguments(); stored != nil {
				lookup.Question.Before = stored.Source.Values().Reveal()
			}
			found = append(found, lookup)
			visit(lookup.Question.Now().Reads)
		}
	}
	// A look-up may have moved in a part that the setting does not use.
	recorded := !slices.ContainsFunc(s.Now().Reads, func(read config.Read) bool {
		return IsData(read.Address) && scene.Plan.Stored.Object(read.Address) == nil
	})
	if !recorded || Differs(s.Alone().Value, s.Now().Value) != No {
		visit(s.Now().Reads)
	}
	return found
}

func (l *Lookup) today() plan.Value {
	values, _ := l.Scene.Worlds.At(config.Refreshed).Object(l.Address)
	return values
}

// LastAsked returns today's arguments as the stored result has them, or unknown.
func (l *Lookup) LastAsked() plan.Value {
	return l.Question.Now().Value.Map(func(step plan.Step, _ plan.Value) plan.Value { return l.Question.Before.Field(step.Name) })
}

// WasAsked reports whether the stored result answers today's question already, and not was.
func (l *Lookup) WasAsked(was plan.Value) bool {
	now, asked := l.Question.Now().Value, l.Question.Before
	// What an edit only removed fits either way.
	removedOnly := likeness.FitsExactly(was, asked) && likeness.Relate(was, now).Shape == likeness.Lost
	return asked.Kind() != plan.KindUnknown && likeness.FitsExactly(now, asked) && !removedOnly
}

// asksNothing matches the arguments that say how to ask, or where to put the answer.
var asksNothing = regexp.MustCompile(`^(retry|retries|output_path)$|(^|_)timeouts?(_|$)`)

func withoutPlumbing(arguments plan.Value) plan.Value {
	return arguments.Map(func(step plan.Step, value plan.Value) plan.Value {
		if asksNothing.MatchString(step.Name) {
			return plan.Value{}
		}
		return value
	})
}

// Answers reports whether the new result is known to come from the step between
// two questions, and not from something that moved at the same time.
func (l *Lookup) Answers(was, now plan.Value) bool {
	was, now = withoutPlumbing(was), withoutPlumbing(now)
	if Differs(was, now) != Yes {
		return false
	}
	removed, added := likeness.Unmatched(slices.Collect(was.Scalars()), slices.Collect(now.Scalars()))
	leavesTrace := func(before, after plan.Value) bool {
		return Carries(after, before, literalParts(added)) || Carries(before, after, literalParts(removed))
	}
	switch {
	case l.onlyComputes(), leavesTrace(l.reader.Before, l.reader.After):
		return true
	case l.Question.Before.Kind() == plan.KindUnknown:
		return false
	}
	answerIn := func(values plan.Value) plan.Value {
		return values.Map(func(step plan.Step, value plan.Value) plan.Value {
			if slices.Contains(plan.UnionKeys(was, now), step.Name) {
				return plan.Value{}
			}
			return value
		})
	}
	return leavesTrace(answerIn(l.Question.Before), answerIn(l.today()))
}

// onlyComputes reports whether the provider's data sources ask no API.
func (l *Lookup) onlyComputes() bool {
	return slices.Contains([]string{"null", "template", "cloudinit", "archive", "ct", "ignition"}, l.ProviderName())
}

// literalParts splits patterns at their wildcards. A switch leaves no trace.
func literalParts(patterns []plan.Value) plan.Value {
	var parts []plan.Value
	for _, pattern := range patterns {
		for part := range strings.FieldsFuncSeq(pattern.Text(), func(r rune) bool { return strings.ContainsRune("*?^$", r) }) {
			if pattern.Kind() != plan.KindBool {
				parts = append(parts, plan.String(part))
			}
		}
	}
	return plan.List(parts...)
}

// EditedFile returns a file that one of the object's arguments names, itself or by
// its folder, and that was edited after a revision. It is not certain of a new one.
func (o *Object) EditedFile(revision *Revision) (file string, certain bool) {
	for value := range withoutPlumbing(o.Now.Arguments().Value).Scalars() {
		if edited, sure := o.Scene.Now.EditedFile(revision.Config, value.Text()); edited != "" && !o.Base.isUnheld(edited) {
			if file, certain = edited, sure; certain {
				break
			}
		}
	}
	return file, certain
}

// ReadsRenamedLookup reports whether the setting read a data source that is gone,
// and now reads another of that type with the same arguments. The revision then has
// the earlier result and today's configuration the new one, with no edit of either.
func (s *Setting) ReadsRenamedLookup(revision *Revision) bool {
	scene := s.Object.Scene
	for _, was := range s.At(revision).Reads.Of(config.ReadsObject) {
		gone, _ := was.Address.Parse()
		if !gone.Data || scene.Plan.State.Object(was.Address) != nil {
			continue
		}
		asked := withoutPlumbing(revision.Config.Instance(gone).Arguments().Value)
		for _, now := range s.Now().Reads.Of(config.ReadsObject) {
			fresh, _ := now.Address.Parse()
			// One that is read only at apply has no result yet.
			answered := fresh.Data && scene.Worlds.Change(now.Address) == nil
			if answered && fresh.Type == gone.Type && Differs(asked, withoutPlumbing(scene.Now.Instance(fresh).Arguments().Value)) != Yes {
				return true
			}
		}
	}
	return false
}

// Carries reports whether text from part is in value and not in other.
func Carries(value, other, part plan.Value) bool {
	for piece := range part.Reveal().Scalars() {
		if HoldsText(value, piece.Text()) && !HoldsText(other, piece.Text()) {
			return true
		}
	}
	return false
}

// HoldsText reports whether any scalar in value has the text inside.
func HoldsText(value plan.Value, text string) bool {
	for scalar := range value.Scalars() {
		if text != "" && strings.Contains(scalar.Text(), text) {
			return true
		}
	}
	return false
}
