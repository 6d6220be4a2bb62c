package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

// Finding is one rename or index shift, which is approved in one step.
type Finding struct {
	// Members holds the changes that it consists of, one that destroys first.
	Members []*blame.Judgement

	fingerprint string
}

// Findings returns the finding of each change that is part of a rename or an
// index shift, or that follows from one and from nothing else that is unasked.
func Findings(judgements []*blame.Judgement) map[*blame.Judgement]*Finding {
	moved := map[plan.Address]*blame.Judgement{}
	for _, j := range judgements {
		if j.Likeliest() == cause.AddressChanged && !j.Verdict.Requested() {
			moved[j.Change.Key()] = j
		}
	}
	sets := joinMoves(moved)
	findings, bySet := map[*blame.Judgement]*Finding{}, map[tie]*Finding{}
	for _, j := range judgements {
		if moved[j.Change.Key()] != j {
			continue
		}
		set := sets.find(tieOf(j))
		if bySet[set] == nil {
			bySet[set] = &Finding{}
		}
		findings[j] = bySet[set]
		findings[j].add(j)
	}
	for _, j := range judgements {
		f := findings[moved[j.Root.Canonical()]]
		hasOtherReason := func(a blame.Attribute) bool {
			return a.Decides && !a.Verdict.Requested() && findings[moved[a.Root.Canonical()]] != f
		}
		if f != nil && !slices.ContainsFunc(j.Attributes, hasOtherReason) {
			findings[j] = f
		}
	}
	return findings
}

// Fingerprint approves the whole finding. That of a shift covers all its changes, since a
// later edit or a look-up can draw more instances into it. of gives a change's own.
func (f *Finding) Fingerprint(of func(*blame.Judgement) string) string {
	if f.fingerprint != "" {
		return f.fingerprint
	}
	if len(f.Members) == 1 || !slices.ContainsFunc(f.Members, staysAtItsAddress) {
		f.fingerprint = of(f.Members[0])
		return f.fingerprint
	}
	var all []string
	for _, member := range f.Members {
		all = append(all, of(member))
	}
	slices.Sort(all)
	sum := sha256.Sum256([]byte(strings.Join(all, " ")))
	f.fingerprint = hex.EncodeToString(sum[:fingerprintBytes])
	return f.fingerprint
}

// staysAtItsAddress is false of every change of a rename.
func staysAtItsAddress(j *blame.Judgement) bool {
	return j.Change.Action == plan.Update || j.Change.Action == plan.Replace
}

func (f *Finding) add(j *blame.Judgement) {
	f.Members = append(f.Members, j)
	if last := len(f.Members) - 1; j.Change.Action.Destroys() && !f.Members[0].Change.Action.Destroys() {
		f.Members[0], f.Members[last] = j, f.Members[0]
	}
}

// tie is something that the changes of one finding share.
type tie struct {
	kind     tieKind
	from, to string
}

type tieKind uint8

const (
	sameChange tieKind = iota + 1
	sameRename
	sameShift
)

func tieOf(j *blame.Judgement) tie { return tie{kind: sameChange, from: string(j.Change.Key())} }

// ties is a forest of disjoint sets.
type ties map[tie]tie

func (t ties) find(x tie) tie {
	parent, has := t[x]
	if !has {
		return x
	}
	t[x] = t.find(parent)
	return t[x]
}

func (t ties) join(one, other tie) {
	if one, other = t.find(one), t.find(other); one != other {
		t[one] = other
	}
}

func joinMoves(moved map[plan.Address]*blame.Judgement) ties {
	sets, shiftedCalls := ties{}, map[string]bool{}
	var shifting []*blame.Judgement
	for _, j := range moved {
		instance, _ := j.Change.Address.Parse()
		other, certain := moved[j.Other.Canonical()], j.Cause == cause.AddressChanged
		mutual := other != nil && other.Other.Canonical() == j.Change.Key()
		switch {
		case mutual && j.Change.Action == plan.Create:
			// Its other half speaks for both.
		case mutual && j.Change.Action == plan.Delete:
			fresh, _ := other.Change.Address.Parse()
			sets.join(tieOf(j), tieOf(other))
			sets.join(tieOf(j), renameOf(instance, fresh))
		case certain:
			shifting = append(shifting, j)
			if other != nil {
				giver, _ := other.Change.Address.Parse()
				sets.join(tieOf(j), tieOf(other))
				shiftedCalls[partingCall(instance.Module, giver.Module)] = true
			}
		}
	}
	for _, j := range shifting {
		instance, _ := j.Change.Address.Parse()
		if isNumbered(instance.Key) {
			sets.join(tieOf(j), tie{kind: sameShift, from: instance.Module.Prefix() + instance.Resource()})
		}
		for depth, call := range instance.Module {
			name := instance.Module[:depth].Prefix() + call.Name
			// A shift that the values hide names no other half.
			hidden := j.Other == "" && instance.Key == ""
			shifted := shiftedCalls[name] || hidden
			if shifted && isNumbered(call.Key) {
				sets.join(tieOf(j), tie{kind: sameShift, to: name})
			}
		}
	}
	return sets
}

// renameOf is the same for all the objects that one edit of a name moves: those of
// a module, the instances of a block, or the numbered instances that get keys.
func renameOf(old, fresh plan.Instance) tie {
	from, to := steps(old), steps(fresh)
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if len(from) > 0 && len(to) > 0 {
		was, now := &from[len(from)-1], &to[len(to)-1]
		if was.Key == now.Key || isNumbered(was.Key) != isNumbered(now.Key) {
			was.Key, now.Key = "", ""
		}
	}
	return tie{sameRename, from.Prefix(), to.Prefix()}
}

func steps(instance plan.Instance) plan.ModulePath {
	return append(slices.Clone(instance.Module), plan.Call{Name: instance.Resource(), Key: instance.Key})
}

// partingCall names the first call in which two paths differ, or is empty.
func partingCall(one, other plan.ModulePath) string {
	for depth := range min(len(one), len(other)) {
		if one[depth] != other[depth] {
			return one[:depth].Prefix() + one[depth].Name
		}
	}
	return ""
}

func isNumbered(key plan.Key) bool {
	_, numbered := plan.Key(key.Name()).Index()
	return numbered
}
