package generator

import (
	"encoding/json"
	"fmt"
	"slices"
)

// drawWorld gives a block one change that nobody at this checkout asked for.
//
// It leaves out what no evidence could tell from a request: -var in place of
// TF_VAR_, a -var for a variable that the edit brings, and changes that leave
// a moved object no value to be known by.
func (s *story) drawWorld(b *block, edit draft) {
	switch {
	case edit.shifts:
	case edit.intent == unmeant && b.upstream != nil:
	case s.hasColleague && s.chance(50):
		s.drawColleague(b, edit)
	case edit.removes, s.chance(20):
		s.drawDrift(b)
	default:
		s.moveInput(b, edit)
	}
}

// movable lists the inputs that the world may move beside an edit.
func movable(b *block, edit draft) []*input {
	if edit.intent == unmeant {
		return b.keepers.inputs
	}
	return b.inputs()
}

func (s *story) drawColleague(b *block, edit draft) {
	// Once such a block is gone, git cannot tell which instances it had.
	if edit.removes && slices.ContainsFunc(b.instances.inputs, func(in *input) bool { return !in.source.in(alwaysRead) }) {
		return
	}
	if in := pick(s, movable(b, edit)...); in.source.in(trackedSources) {
		change := s.drawChange(in)
		s.happen(colleague, b, in.String()+" "+change.text, func() { in.value = change.apply(in.value) })
	}
}

func (s *story) moveInput(b *block, edit draft) {
	in := pick(s, movable(b, edit)...)
	untracked := b.inputsFrom(worldSources, outsideVariables)
	switch {
	case edit.intent == unmeant:
	case edit.touches != nil && s.chance(50):
		in = edit.touches
	case b.reads(ignoredFileset):
		in = b.inputsFrom([]source{ignoredFileset})[0]
	case len(untracked) > 0 && s.chance(75):
		in = pick(s, untracked...)
	case len(b.instances.inputs) > 0 && s.chance(30):
		in = pick(s, b.instances.inputs...)
	}
	if in == edit.touches && edit.reroutes {
		return
	}
	change := s.drawChange(in)
	switch {
	case survivesLoss(in, edit) && s.chance(45):
		s.happen(world, b, in.String()+" is missing", func() { in.lost = true })
	case in.source.in(worldSources):
		s.happen(world, b, in.String()+" "+change.text, func() { in.value = change.apply(in.value) })
	case in.source.in(trackedVariables):
		s.happen(world, b, in.String()+" is overridden by -var and "+change.text, func() { in.override = change.apply(in.value) })
	case in.source.in(outsideVariables):
		route := ignoredVars
		if in.source == ignoredVars {
			route = pick(s, varFlag, environment)
		}
		s.happen(world, b, fmt.Sprintf("%s arrives by %s and %s", in, route, change.text), func() { in.source, in.value = route, change.apply(in.value) })
	default:
		s.drawDrift(b)
	}
}

// survivesLoss tells whether the world alone can take the input away, and the engine still plan.
func survivesLoss(in *input, edit draft) bool {
	switch {
	case in.source == ignoredFileset:
		return true
	case in.source == varFile, !in.canBeLost():
		return false
	case in == edit.touches && edit.guards:
		return true
	}
	return in.guarded
}

// A drift alters one attribute of one instance in the state.
type drift struct {
	block     *block
	instance  int
	inKeepers bool
	value     string
}

func (s *story) drawDrift(b *block) {
	s.drifts = append(s.drifts, drift{block: b, instance: s.rng.IntN(6), inKeepers: s.chance(50), value: s.fresh()})
}

// alterState applies the story's drifts, and says by address what it did.
func (s *story) alterState(text []byte) (altered string, drifted map[string]string, err error) {
	var state map[string]any
	if err := json.Unmarshal(text, &state); err != nil {
		return "", nil, err
	}
	drifted = map[string]string{}
	addresses, attributes := managedInstances(state)
	for _, d := range s.drifts {
		candidates := addresses[d.block.name]
		address := candidates[d.instance%len(candidates)]
		name, value := "prefix", any(d.value)
		if d.inKeepers {
			name, value = "keepers", map[string]string{"revision": d.value}
		}
		attributes[address][name] = value
		drifted[address] = fmt.Sprintf("%s of %s drifts to %s", name, address, d.value)
	}
	if s.stateRewritten {
		state["serial"] = state["serial"].(float64) + 1
	}
	return encode(state), drifted, nil
}

// managedInstances gives the addresses in a state by block, and the attributes by address.
func managedInstances(state map[string]any) (addresses map[string][]string, attributes map[string]map[string]any) {
	addresses, attributes = map[string][]string{}, map[string]map[string]any{}
	for _, r := range state["resources"].([]any) {
		resource := r.(map[string]any)
		if resource["mode"] != "managed" {
			continue
		}
		for _, i := range resource["instances"].([]any) {
			instance := i.(map[string]any)
			address := fmt.Sprintf("%s.%s", resource["type"], resource["name"])
			if module, ok := resource["module"]; ok {
				address = fmt.Sprintf("%s.%s", module, address)
			}
			if key, ok := instance["index_key"]; ok {
				address += "[" + encode(key) + "]"
			}
			addresses[blockName(address)] = append(addresses[blockName(address)], address)
			attributes[address] = instance["attributes"].(map[string]any)
		}
	}
	return addresses, attributes
}
