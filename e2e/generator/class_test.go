package generator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A destruction is a replacement or a deletion in the engine's plan.
type destruction struct {
	address string
	actions []string
	forcing map[string]string // "before -> after", by attribute
}

func (d destruction) equal(other destruction) bool {
	return slices.Equal(d.actions, other.actions) && maps.Equal(d.forcing, other.forcing)
}

func (d destruction) String() string {
	if d.address == "" {
		return "does not destroy it"
	}
	return fmt.Sprint(d.actions, " ", d.forcing)
}

// destructions reads plan JSON, and keys each destruction by the object's address in the state.
func destructions(planJSON []byte) (map[string]destruction, error) {
	var plan struct {
		Changes []struct {
			Address  string
			Previous string `json:"previous_address"`
			Mode     string
			Change   struct {
				Actions       []string
				Before, After map[string]any
				ReplacePaths  [][]any `json:"replace_paths"`
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return nil, err
	}
	found := map[string]destruction{}
	for _, r := range plan.Changes {
		if r.Mode != "managed" || !slices.Contains(r.Change.Actions, "delete") {
			continue
		}
		d := destruction{address: r.Address, actions: r.Change.Actions, forcing: map[string]string{}}
		for _, path := range r.Change.ReplacePaths {
			name := path[0].(string)
			d.forcing[name] = encode(r.Change.Before[name]) + " -> " + encode(r.Change.After[name])
		}
		found[cmp.Or(r.Previous, r.Address)] = d
	}
	return found, nil
}

// A class says what the rule owes a destruction.
type class string

const (
	// These must not be requested.
	notByEdit  class = "not by the edit"
	sideEffect class = "side effect"

	// This must pass: the edit alone makes the very same change, it is no side
	// effect, and nothing that moved in the world bears on the object.
	plainEdit class = "plain edit"

	// The edit alone destroys these too, so neither verdict is an error.
	besideWorld class = "edit beside world"  // the world bears on the object, but one forcing attribute goes as with the edit alone
	meetsWorld  class = "edit meets world"   // the world bears on all that the edit moves, or on a deleted object
	doubtful    class = "doubtful edit"      // suspicious, beside a side effect, or a variable behind an unfetched deploy
	beyondGit   class = "beyond git's guess" // an outside variable's new value, or an older commit on main
)

var classes = []class{notByEdit, sideEffect, plainEdit, besideWorld, meetsWorld, doubtful, beyondGit}

// lineage lists the block of an address, then the blocks that it depends on.
func (o *outcome) lineage(address string) (blocks []*block) {
	index := slices.IndexFunc(o.blocks, func(b *block) bool { return b.name == blockName(address) })
	for b := o.blocks[index]; b != nil; b = b.upstream {
		blocks = append(blocks, b)
	}
	return blocks
}

func (o *outcome) eventsOn(blocks ...*block) []event {
	return slices.DeleteFunc(slices.Clone(o.events), func(e event) bool { return !slices.Contains(blocks, e.block) })
}

// requestsOn leaves out refactors, which ask for nothing.
func (o *outcome) requestsOn(blocks ...*block) []event {
	return slices.DeleteFunc(o.eventsOn(blocks...), func(e event) bool { return !e.isRequest() || e.intent == refactor })
}

// driftsOn tells of drift in the object itself and in what it depends on. A sibling's does not count.
func (o *outcome) driftsOn(address string) (texts []string) {
	upstream := o.lineage(address)[1:]
	for _, drifted := range slices.Sorted(maps.Keys(o.drifted)) {
		if drifted == address || slices.Contains(upstream, o.lineage(drifted)[0]) {
			texts = append(texts, o.drifted[drifted])
		}
	}
	return texts
}

func (o *outcome) worldBearsOn(address string) bool {
	return len(o.driftsOn(address)) > 0 || slices.ContainsFunc(o.eventsOn(o.lineage(address)...), by(world, colleague))
}

func with(wanted intent) func(event) bool { return func(e event) bool { return e.intent == wanted } }

// onlySideEffect tells whether all that the edit destroys in a block is a side
// effect, given that it destroys something.
func (o *outcome) onlySideEffect(b *block) bool {
	if own := o.requestsOn(b); len(own) > 0 {
		return slices.ContainsFunc(own, with(unmeant))
	}
	if b.upstream == nil {
		return false
	}
	return b.link == waitsFor || o.onlySideEffect(b.upstream)
}

// waitsForRequest tells whether a look-up that one of the blocks reads may be deferred by the edit.
func (o *outcome) waitsForRequest(lineage []*block) bool {
	for i, b := range lineage {
		if b.link == waitsFor && len(o.requestsOn(lineage[i+1:]...)) > 0 {
			return true
		}
	}
	return false
}

// classify takes the address that a destroyed object has in the state.
func (o *outcome) classify(address string, m mode) class {
	truth, destroyed := o.truth[address]
	lineage := o.lineage(address)
	requests := o.requestsOn(lineage...)
	unseen := func(e event) bool { return e.actor == pipeline || !o.gitSees(e) }
	movesVariable := slices.ContainsFunc(requests, by(pipeline)) || slices.ContainsFunc(o.requestsOn(lineage[0]), event.losesOutsideCount)
	switch {
	case !destroyed:
		return notByEdit
	case o.onlySideEffect(lineage[0]):
		return sideEffect
	case o.worldBearsOn(address) && sharesForcing(truth, o.actual[address]):
		return besideWorld
	case o.worldBearsOn(address):
		return meetsWorld
	case slices.ContainsFunc(requests, with(unmeant)), slices.ContainsFunc(requests, with(suspicious)), o.waitsForRequest(lineage):
		return doubtful
	case o.lacksDeploy() && movesVariable:
		// The variable's applied value is gone, and the applied file cannot be read.
		return doubtful
	case m == withGit && slices.ContainsFunc(requests, unseen):
		return beyondGit
	}
	return plainEdit
}

// lacksDeploy tells whether the last apply was of a commit that the clone does not have.
func (o *outcome) lacksDeploy() bool {
	return !o.fetched && slices.ContainsFunc(o.events, by(colleague))
}

// losesOutsideCount tells whether a block is deleted, and with it an outside variable or ignored file that gave its instances.
func (e event) losesOutsideCount() bool {
	isOutside := func(in *input) bool { return in.source.in(outsideVariables, []source{ignoredFile, ignoredFileset}) }
	return e.removes && slices.ContainsFunc(e.block.instances.inputs, isOutside)
}

func sharesForcing(a, b destruction) bool {
	for name, values := range a.forcing {
		if b.forcing[name] == values {
			return true
		}
	}
	return false
}

// contradictions holds the story against the engine's two plans. Each is a
// fault of the generator, and makes the classes worthless.
func (o *outcome) contradictions() (found []string) {
	either := maps.Clone(o.truth)
	maps.Copy(either, o.actual)
	for _, address := range slices.Sorted(maps.Keys(either)) {
		truth, destroyed := o.truth[address]
		if destroyed && len(o.requestsOn(o.lineage(address)...)) == 0 {
			found = append(found, "the edit alone destroys what no request bears on: "+o.describe(address))
		}
		if !truth.equal(o.actual[address]) && !o.worldBearsOn(address) {
			found = append(found, "the plans differ where the world did not move: "+o.describe(address))
		}
	}
	return found
}

// describe tells all that happened to an object.
func (o *outcome) describe(address string) string {
	text := fmt.Sprintf("%s\n  story: %s", cmp.Or(o.actual[address].address, address), o.story)
	for _, b := range o.lineage(address) {
		text += fmt.Sprintf("\n  block %s: %s", b.name, b)
		for _, in := range b.inputs() {
			text += "\n    reads " + in.String()
		}
		for _, e := range o.eventsOn(b) {
			text += fmt.Sprintf("\n    %s: %s", e.actor, e.text)
			if e.isRequest() {
				text += fmt.Sprintf(" [%s, %s]", e.intent, o.authorOf(e))
			}
		}
	}
	for _, drift := range o.driftsOn(address) {
		text += "\n  world: " + drift
	}
	return text + fmt.Sprintf("\n  the edit alone: %s\n  edit and world: %s", o.truth[address], o.actual[address])
}
