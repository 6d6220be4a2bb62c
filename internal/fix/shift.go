package fix

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

// Shift is the moves in the state that give numbered instances their new indexes.
type Shift struct {
	// Moves holds the arguments of `state mv`, in the order to run them.
	Moves []Move
	// Kept holds the new address of each instance that keeps its item.
	Kept []plan.Address
	// Lists holds the resources and calls whose instances move.
	Lists []plan.Address
}

// Reaches reports whether an address belongs to an instance of one of the Lists.
func (s *Shift) Reaches(address plan.Address) bool {
	return s != nil && slices.ContainsFunc(s.Lists, func(list plan.Address) bool { return strings.HasPrefix(string(address.Canonical()), string(list)+"[") })
}

// numbered is one instance of a resource or a call that has a count.
type numbered struct {
	list  string
	index int
}

func (n numbered) String() string { return n.list + plan.IndexKey(n.index).String() }

// numberedAlong returns each numbered instance on the way to an object, outermost first.
func numberedAlong(address plan.Address) (found []numbered) {
	instance, _ := address.Parse()
	for depth, call := range instance.Module {
		if index, ok := call.Key.Index(); ok {
			found = append(found, numbered{instance.Module[:depth].Prefix() + "module." + call.Name, index})
		}
	}
	if index, ok := instance.Key.Index(); ok {
		found = append(found, numbered{instance.Module.Prefix() + instance.Resource(), index})
	}
	return found
}

// takesOver returns the instance whose values a change takes, and its own, if both are of one list.
func takesOver(address, other plan.Address) (giver, taker numbered, ok bool) {
	givers, takers := numberedAlong(other), numberedAlong(address)
	for i := range min(len(givers), len(takers)) {
		if givers[i] != takers[i] {
			return givers[i], takers[i], givers[i].list == takers[i].list
		}
	}
	return giver, taker, false
}

// giverOf returns the object whose place in a list a change takes. Where the values
// hide that, the list that the count is the length of tells it.
func (s *Situation) giverOf(j *blame.Judgement) plan.Address {
	along := numberedAlong(j.Change.Address)
	if j.Other != "" || len(along) == 0 || j.Change.Action == plan.Delete {
		return j.Other
	}
	o, own := s.Object(j.Change), along[len(along)-1]
	for _, revision := range o.Base.Readable() {
		was, now := o.In(revision.Config).CountedLists(), o.Now.CountedLists()
		if len(was) == 0 || len(was) != len(now) {
			continue
		}
		items, item := was[len(was)-1].List.Items(), now[len(now)-1].List.At(plan.Path{plan.Index(own.index)})
		if at := slices.IndexFunc(items, item.Equal); at >= 0 && at != own.index && !slices.ContainsFunc(items[at+1:], item.Equal) {
			return plan.Address(strings.Replace(string(o.Address), own.String(), numbered{own.list, at}.String(), 1))
		}
	}
	return ""
}

// shiftedIn returns the outermost list on the way to a target in which an instance
// takes another one's values, or "".
func (s *Situation) shiftedIn(t Target) string {
	if s.shifted == nil {
		s.shifted = map[string]bool{}
		for _, j := range s.Judgements {
			if j.Change.Before.IsNull() || j.Change.After.IsNull() || j.Likeliest().Remedy != cause.Move {
				continue
			}
			if _, taker, ok := takesOver(j.Change.Address, s.giverOf(j)); ok {
				s.shifted[taker.list] = true
			}
		}
	}
	for _, one := range numberedAlong(t.Change.Address) {
		if s.shifted[one.list] {
			return one.list
		}
	}
	return ""
}

func (s *Situation) isShifted(t Target) bool { return s.shiftedIn(t) != "" }

// shiftGroup is the same for the lists that shift together: those of one module.
func (s *Situation) shiftGroup(t Target) string {
	if list, ok := s.countedOn(t.Change.Address); ok && s.owns(list.module) {
		return list.key()
	}
	instance, _ := plan.Address(s.shiftedIn(t)).Parse()
	return instance.Module.Prefix()
}

// unshift proposes keys where the count is the user's to edit, and else moves in the state.
func (s *Situation) unshift(targets []Target) (candidates []*Candidate) {
	if list, ok := s.countedOn(targets[0].Change.Address); ok && s.owns(list.module) {
		rekeyed := s.rekey(targets)
		if name := s.sharedFile(rekeyed.Edits); name != "" {
			rekeyed.attempt(nil, errors.New("it would give new addresses to the objects of every configuration that uses "+name))
		}
		candidates = append(candidates, rekeyed)
	}
	return append(candidates, s.moveInState(targets))
}

// moveInState gives each object the index that its item has now. A moved block cannot:
// the engine reads 2 to 1 and 1 to 0 as one object's history.
func (s *Situation) moveInState(targets []Target) *Candidate {
	c := &Candidate{Summary: "move the objects to their new indexes with `state mv`", Moves: true, Shift: &Shift{}}
	c.Choice = "it changes the state, which planblame leaves to you"
	c.Caveat = "Run the commands just before you apply: in between, a plan of the earlier configuration shifts the objects back."
	// goes gives, for each list, the new index of each instance that has one.
	goes, isTarget := map[string]map[int]int{}, map[plan.Address]bool{}
	for _, t := range targets {
		isTarget[t.Change.Address.Canonical()] = true
		if giver, taker, ok := takesOver(t.Change.Address, s.giverOf(t.Judgement)); ok && t.Change.Action != plan.Delete {
			if goes[giver.list] == nil {
				goes[giver.list] = map[int]int{}
			}
			goes[giver.list][giver.index] = taker.index
		}
	}
	stored, declared, highest := s.indexes()
	// What is counted alongside, as a subnet's route is, goes the same way.
	for _, j := range s.Judgements {
		own, roots := numberedAlong(j.Change.Address), numberedAlong(j.Root)
		if !isTarget[j.Root.Canonical()] || len(own) == 0 || len(roots) == 0 {
			continue
		}
		if list, root := own[len(own)-1].list, roots[len(roots)-1].list; goes[list] == nil && goes[root] != nil && maps.Equal(stored[list], stored[root]) {
			goes[list] = goes[root]
		}
	}
	for _, list := range slices.Sorted(maps.Keys(goes)) {
		c.Shift.add(list, maps.Clone(goes[list]), maps.Clone(stored[list]), declared[list], highest[list]+1)
	}
	if c.Shift.Moves == nil {
		return c.attempt(nil, errors.New("the values do not show which object belongs at which index"))
	}
	return c
}

// indexes returns, for each list, the indexes in the state, those in the configuration, and the highest of all.
func (s *Situation) indexes() (stored, declared map[string]map[int]bool, highest map[string]int) {
	stored, declared, highest = map[string]map[int]bool{}, map[string]map[int]bool{}, map[string]int{}
	note := func(address plan.Address, isStored, isDeclared bool) {
		for _, one := range numberedAlong(address) {
			if stored[one.list] == nil {
				stored[one.list], declared[one.list] = map[int]bool{}, map[int]bool{}
			}
			if highest[one.list] = max(highest[one.list], one.index); isStored {
				stored[one.list][one.index] = true
			}
			if isDeclared {
				declared[one.list][one.index] = true
			}
		}
	}
	for _, address := range s.Plan.Unchanged {
		note(address, true, true)
	}
	for _, change := range s.Plan.Changes {
		note(change.Address, change.Action != plan.Create, change.Action != plan.Delete)
	}
	return stored, declared, highest
}

// add orders one list's moves so that each goes to a free index. What is in the way
// goes past the end, from spare on, where it waits its turn or is left to be deleted.
func (s *Shift) add(list string, goes map[int]int, taken, declared map[int]bool, spare int) {
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(taken)), func(index int) bool { return declared[index] })
	var leaving []int
	s.Lists = append(s.Lists, plan.Address(list))
	move := func(from, to int) {
		s.Moves = append(s.Moves, Move{numbered{list, from}.String(), numbered{list, to}.String()})
		taken[from], taken[to] = false, true
	}
	wantedBy := map[int]int{}
	for from, to := range goes {
		wantedBy[to] = from
	}
	waits := func(index int) bool { _, has := goes[index]; return has }
	// Each move frees the index that the next one wants.
	advance := func(from int) {
		for wanted := true; wanted && waits(from) && !taken[goes[from]]; from, wanted = wantedBy[from] {
			move(from, goes[from])
			s.Kept = append(s.Kept, plan.Address(numbered{list, goes[from]}.String()))
			delete(goes, from)
		}
	}
	makeRoom := func(from int) {
		blocker := goes[from]
		move(blocker, spare)
		if waits(blocker) {
			goes[spare], wantedBy[goes[blocker]] = goes[blocker], spare
			delete(goes, blocker)
		} else {
			leaving = append(leaving, spare)
		}
		spare++
		advance(from)
	}
	order := slices.Sorted(maps.Keys(goes))
	for _, from := range order {
		advance(from)
	}
	// One whose item has left the list makes room for good. What remains then goes round in circles.
	for _, from := range order {
		if waits(from) && !waits(goes[from]) {
			makeRoom(from)
		}
	}
	for _, from := range order {
		if waits(from) {
			makeRoom(from)
		}
	}
	// At an index that the edit took away, the gate sees who asked for the deletion.
	lost = slices.DeleteFunc(lost, func(index int) bool { return taken[index] })
	for i := range min(len(leaving), len(lost)) {
		move(leaving[i], lost[i])
	}
}
