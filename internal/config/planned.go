package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// gap is a part of an input that the files leave unknown.
type gap struct {
	at plan.Path
	pattern
	// filled is the plan's value there, once Planned has found that the rest agrees.
	filled *cty.Value
}

// pattern describes an unknown by its known ends, if it is a template, and the
// spelling of what lies between.
type pattern struct{ prefix, middle, suffix string }

func (p pattern) hasEnds() bool { return p.prefix+p.suffix != "" }

// between returns value without the pattern's ends.
func (p pattern) between(value cty.Value) (cty.Value, bool) {
	if !p.hasEnds() {
		return value, true
	}
	text, hasPrefix := strings.CutPrefix(fromCty(value).Text(), p.prefix)
	text, hasSuffix := strings.CutSuffix(text, p.suffix)
	return cty.StringVal(text), hasPrefix && hasSuffix
}

func (i Input) patternAt(at plan.Path) pattern {
	for _, g := range i.gaps {
		if slices.Equal(g.at, at) {
			return g.pattern
		}
	}
	return pattern{}
}

// Planned returns inputs with the plan's own value, as from outside the files,
// for each variable on which the two disagree. A variable that has no value
// anywhere is from outside too. An input whose known parts agree with the plan
// takes only the others from it, and stays the files'.
func (c *Config) Planned(inputs Inputs, planned map[string]plan.Variable) Inputs {
	checked := maps.Clone(inputs)
	for name, input := range inputs {
		value := input.value
		variable, listed := planned[name]
		if listed {
			value = conformText(toCty(variable.Value), c.Root.Variables[name])
		}
		if fromCty(value).Equal(input.Value()) {
			continue
		}
		if filled, ok := input.filledFrom(toCty(variable.Value)); listed && ok && filled.Value().Equal(fromCty(value)) {
			checked[name] = filled
			continue
		}
		if !input.IsDefault {
			value = value.WithMarks(marksOf(input.value))
		}
		checked[name] = Input{Outside: true, Sensitive: input.Sensitive, value: value.WithMarks(input.unread)}
	}
	return checked
}

// filledFrom fills the gaps of an input of which something is known.
func (i Input) filledFrom(planned cty.Value) (filled Input, ok bool) {
	if len(i.gaps) == 0 {
		return i, false
	}
	if i.raw.IsKnown() && planned.Type() == cty.String {
		planned = parseValue(planned)
	}
	filled, ok = i, !isGap(i.raw) || i.patternAt(nil).hasEnds()
	filled.gaps = nil
	raw := mapUnknowns(i.raw, nil, func(at plan.Path, part cty.Value) cty.Value {
		value, shape := descend(planned, at), i.patternAt(at)
		_, fits := shape.between(value)
		ok = ok && fits
		filled.gaps = append(filled.gaps, gap{at, shape, &value})
		return value.WithMarks(marksOf(part))
	})
	return filled.with(raw), ok
}

// Holding returns in with the values and parts of values that other has from
// outside the files, so that they cannot pass for edits.
func (in Inputs) Holding(other Inputs) Inputs {
	held := maps.Clone(in)
	for name, now := range other {
		switch was, declared := in[name]; {
		case now.Outside:
			held[name] = now
		case !declared:
		case len(was.unread) > 0 && !maps.Equal(was.unread, now.unread):
			// Only the plan could show that the unread part did not set it.
			was.value = cty.DynamicVal.WithMarks(was.unread)
			held[name] = was
		case len(was.gaps) > 0:
			held[name] = was.with(mapUnknowns(was.raw, nil, func(at plan.Path, part cty.Value) cty.Value {
				return now.fill(at, was.patternAt(at)).WithMarks(marksOf(part))
			}))
		}
	}
	return held
}

// fill returns the plan's value for a gap of another version of the input: that of
// the gap which is spelled alike, between the other's ends, or else of the one in its place.
func (i Input) fill(at plan.Path, other pattern) cty.Value {
	inPlace := func(g gap) bool { return slices.Equal(g.at, at) }
	alike := func(g gap) bool { return g.middle == other.middle && g.middle != "" }
	for _, matches := range []func(gap) bool{func(g gap) bool { return inPlace(g) && alike(g) }, alike, inPlace} {
		found := slices.IndexFunc(i.gaps, matches)
		if found < 0 || i.gaps[found].filled == nil {
			continue
		}
		g := i.gaps[found]
		if !alike(g) {
			return *g.filled
		}
		middle, _ := g.between(*g.filled)
		if !other.hasEnds() {
			return middle
		}
		return cty.StringVal(other.prefix + fromCty(middle).Text() + other.suffix)
	}
	return cty.DynamicVal
}
