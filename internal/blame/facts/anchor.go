package facts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Reproduces reports whether a revision gives the setting what was last applied,
// by the receipt or else by the object. If so, nothing else that it reads has moved.
func (s *Setting) Reproduces(revision *Revision) bool {
	was := s.AloneAt(revision).Value
	if applied := s.WasApplied(was); applied != Maybe {
		return applied == Yes
	}
	return s.startsFrom(was)
}

// IsInPlace reports whether the object still has what the setting gave it: by
// the receipt, at the revision, which may be nil, or at any commit of a guess.
func (s *Setting) IsInPlace(revision *Revision) bool {
	o := s.Object
	if applied := s.Applied(); !applied.Has(plan.KindUnknown) {
		if s.startsFrom(applied) || o.Receipt().LeftAs(o.AppliedAddress(), o.Scene.Plan.StoredValues(o.Address)) {
			return true
		}
	}
	if revision != nil && s.startsFrom(s.AloneAt(revision).Value) {
		return true
	}
	for past := range o.Past {
		was := s.AloneAt(past).Value
		if !was.Has(plan.KindUnknown) && was.IsZero() == s.Before.IsZero() && likeness.Fits(was, s.Before) {
			return true
		}
	}
	return false
}

// startsFrom reports whether the object has a value, or what the API made of that
// rather than of today's, as an image family becomes an image.
func (s *Setting) startsFrom(value plan.Value) bool {
	leftToProvider := value.Kind() == plan.KindString && value.IsEmpty()
	if leftToProvider || likeness.Fits(value, s.Before) {
		return true
	}
	was, now, object := Words(value), Words(s.Now().Value), Words(s.Before)
	isMissing := func(word string) bool { return !slices.Contains(object, word) }
	expands := len(was) > 1 && len(object) > len(was) && !slices.ContainsFunc(was, isMissing)
	return expands && slices.ContainsFunc(now, isMissing)
}

// Words splits a text into its lower-case words and numbers.
func Words(value plan.Value) []string {
	return strings.FieldsFunc(strings.ToLower(value.Text()), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// WordsOnlyIn returns the words in one value's scalars that the other's lack.
func WordsOnlyIn(value, other plan.Value) (words []string) {
	others := map[string]bool{}
	for scalar := range other.Scalars() {
		for _, word := range Words(scalar) {
			others[word] = true
		}
	}
	for scalar := range value.Scalars() {
		words = append(words, slices.DeleteFunc(Words(scalar), func(word string) bool { return others[word] })...)
	}
	return words
}

// HasStrays reports whether the state has other instances of the object's block
// than a revision gives, so that it was applied from something else.
func (o *Object) HasStrays(revision *Revision) bool {
	s := o.Scene
	if s.strays[revision] == nil {
		s.strays[revision] = map[plan.Address]bool{}
		for _, change := range s.Plan.Changes {
			if other := s.Object(change); other.isStray(revision) {
				s.strays[revision][other.Instance.Block()] = true
			}
		}
	}
	return s.strays[revision][o.Instance.Block()]
}

func (o *Object) isStray(revision *Revision) bool {
	isCreated := o.Change.Action == plan.Create && o.Vanished() == nil
	isDeleted := o.Change.Action == plan.Delete && o.Change.Deposed == ""
	if !isCreated && !isDeleted {
		return false
	}
	presence := o.Presence()
	if Differs(presence.AloneAt(revision).Value, presence.Before) != Yes {
		return false
	}
	return isCreated || presence.OlderEdit() == ""
}

// OlderEdit names the edit before a guessed base that would explain the change,
// or returns "".
func (s *Setting) OlderEdit() string {
	newer := "an uncommitted edit"
	for revision := range s.Object.Base.Commits() {
		was := s.At(revision).Value
		switch {
		case s.Object.ComesOrGoes():
			if Differs(was, s.Before) == No {
				return newer
			}
		case s.Object.In(revision.Config).Presence == config.Absent:
			return ""
		case s.Explains(revision) != No && likeness.Fits(was, s.Before):
			return newer
		}
		newer = revision.String()
	}
	if s.Object.Change.Action == plan.Create && s.Object.Base.History != nil {
		return newer
	}
	return ""
}

// HasGrownSince reports whether the state holds an unchanged object whose block
// was added after the revision, so that a later commit has been applied.
func (s *Scene) HasGrownSince(revision *Revision) bool {
	return s.grown.Of(revision, func() bool {
		return slices.ContainsFunc(s.Plan.Unchanged, func(address plan.Address) bool {
			instance, ok := address.Parse()
			adopted := s.Plan.MovedFrom[address] != "" || s.Plan.Imported[address]
			key := instance.Module.Key()
			return ok && !adopted && len(s.Now.Config.SourcesOf(key)) == 0 && !declares(revision.Config.Config.Module(key), instance)
		})
	})
}

func declares(module *config.Module, instance plan.Instance) bool {
	return module != nil && module.Resources[instance.Resource()] != nil
}
