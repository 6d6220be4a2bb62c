// Package record writes the receipt of an apply, into a file or into the state.
package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

// Recorder writes down what an apply did. Make it before the apply, which may
// change the files and the state that it needs.
type Recorder struct {
	*diagnose.Case
	workspace              *engine.Workspace
	commit                 string
	ancestors, uncommitted []string
}

// Prepare gets ready to record an apply of the case's plan.
func Prepare(c *diagnose.Case, workspace *engine.Workspace) (*Recorder, error) {
	switch {
	case c.Dir == "":
		return nil, fmt.Errorf("a receipt needs the configuration that was planned. %s", strings.Join(c.Notes(), " "))
	case c.GitFailure != nil:
		return nil, fmt.Errorf("a receipt needs the commit, and git cannot read this repository. It says: %w", c.GitFailure)
	}
	r := &Recorder{Case: c, workspace: workspace}
	if c.Checkout != nil {
		r.commit = c.Checkout.Repo.Resolve("HEAD")
	}
	if r.commit != "" {
		scope := c.Scope()
		r.ancestors, r.uncommitted = c.Checkout.Ancestors(scope), c.Checkout.Uncommitted(scope)
	}
	return r, nil
}

// Outcome is what became of one planned change.
type Outcome uint8

// The outcomes.
const (
	Applied Outcome = iota + 1
	NotApplied
	// Lingers is for a plan made after the apply: its change was left out, or came back.
	Lingers
)

// recording is one receipt in the making.
type recording struct {
	*Recorder
	out     *receipt.Receipt
	state   *plan.State
	outcome func(*plan.Change) Outcome
	// evaluator has the objects as the apply left them.
	evaluator *config.Evaluator
	// secretSources holds the variables and files that feed a secret argument.
	secretSources map[config.Read]bool
	// heldSources holds those whose text the state has, if the receipt goes there.
	heldSources map[config.Read]bool
	// marked remembers each object's arguments.
	marked map[*plan.StateObject]plan.Value
}

// home is where a receipt is kept.
type home uint8

const (
	inFile home = iota + 1
	inState
)

// receipt returns the receipt for the state that the apply left.
func (r *Recorder) receipt(state *plan.State, outcome func(*plan.Change) Outcome, home home) *receipt.Receipt {
	out := receipt.New(state, r.Options.Env.Get(gather.KeyVariable))
	out.InState = home == inState
	out.Commit, out.Ancestors, out.Dirty = r.commit, r.ancestors, len(r.uncommitted) > 0
	out.Workspace, out.VarFiles = r.Config().Options().Workspace, r.VarFiles
	out.Engine, out.Providers = strings.TrimSpace(r.Plan.Engine+" "+r.Plan.EngineVersion), r.Config().Providers
	if r.commit != "" {
		out.Stack = r.Checkout.Dir
	}
	for _, source := range r.Config().Sources() {
		out.Modules[source.Key] = receipt.Module{Source: secret.WithoutCredentials(source.Address), Constraint: source.Constraint, Version: source.Version}
	}
	after := &plan.Plan{State: state}
	r.Secrets.Conceal(after)
	rec := &recording{
		Recorder: r, out: out, state: state, outcome: outcome, evaluator: r.Evidence.Now.In(config.WorldsOf(after).At(config.Refreshed)),
		secretSources: map[config.Read]bool{}, heldSources: map[config.Read]bool{}, marked: map[*plan.StateObject]plan.Value{},
	}
	rec.addObjects()
	rec.addHalfReplaced()
	rec.addVariables()
	rec.addFiles()
	clearance.AddApprovals(r.Case, out)
	return out
}

func (r *recording) addObjects() {
	reached, partial := map[plan.Address]bool{}, r.Plan.Partial
	for _, address := range r.Plan.Unchanged {
		reached[address] = true
	}
	for _, j := range r.Judgements {
		if j.Change.Deposed == "" {
			reached[j.Change.Key()] = r.isSettled(j)
			partial = partial || !reached[j.Change.Key()]
		}
	}
	left, written := map[plan.Address]*receipt.Receipt{}, r.writtenByOthers(r.state)
	for address, object := range r.state.Objects {
		parsed, _ := address.Parse()
		switch instance := r.evaluator.Instance(parsed); {
		case object.Data && instance.Block != nil:
			r.out.AddLookup(address, r.values(object), r.arguments(object, instance))
		case object.Data:
		case written[address]:
			left[address] = nil
		case reached[address] && instance.Block != nil:
			r.addObject(object, instance)
		default:
			left[address] = r.earlierApply(address)
			r.addFollowers(object, instance)
		}
	}
	if partial || len(left) > 0 {
		r.out.LeaveOut(left, r.Receipt)
	}
}

// isSettled reports whether today's arguments count as applied to the object.
func (r *recording) isSettled(j *blame.Judgement) bool {
	if outcome := r.outcome(j.Change); outcome != Lingers {
		return outcome == Applied
	}
	// A value that the object lacks may be one that reads drop, which no edit must excuse again.
	lacksValue := slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool { return a.Decides && a.Before.IsZero() })
	mayHaveComeBack := lacksValue || !j.Verdict.Requested()
	stays := !j.Change.Before.IsNull() && !j.Change.After.IsNull()
	return stays && mayHaveComeBack && r.earlierApply(j.Change.Key()) == nil
}

// earlierApply returns the apply that spoke for an object when it was planned, or nil.
func (r *recording) earlierApply(address plan.Address) *receipt.Receipt {
	if r.Receipt == nil {
		return nil
	}
	return r.Receipt.For(address, r.Plan.StoredValues(address))
}

func (r *recording) addObject(object *plan.StateObject, instance *config.Instance) {
	r.out.AddObject(object.Address, r.values(object), r.arguments(object, instance))
	change := r.Evidence.Worlds.Change(object.Address)
	if change == nil || r.outcome(change) != Applied {
		return
	}
	for _, difference := range change.Differences() {
		if !difference.Before.Equivalent(difference.After) {
			r.out.AddApplied(object.Address, difference)
		}
	}
}

// addHalfReplaced notes the requested replacements that stopped between their two steps.
func (r *recording) addHalfReplaced() {
	judged := map[plan.Address]bool{}
	for _, j := range r.Judgements {
		address := j.Change.Address.Canonical()
		if judged[address] = true; !j.Verdict.Requested() {
			continue
		}
		switch object := r.state.Object(address); {
		case j.Change.CreateFirst, j.Change.Deposed != "":
			if r.state.Deposed[address] {
				r.out.AddUnfinished(address, *j.Request).Deposed = true
			}
		case object == nil && !j.Change.After.IsNull():
			r.out.AddUnfinished(address, *j.Request).Missing = true
		}
	}
	if r.Receipt == nil || !r.Receipt.IsCurrent() {
		return
	}
	// What this apply did not reach is as unfinished as it was.
	for address, earlier := range r.Receipt.Unfinished {
		if reached := r.out.Objects[address] != nil && !r.state.Deposed[address]; !reached && r.out.Unfinished[address] == nil {
			carried := r.out.AddUnfinished(address, earlier.Request)
			if *carried = *earlier; r.Receipt.InState && !r.out.InState {
				carried.Arguments = nil
			}
		}
	}
}

// addFollowers notes the arguments of an object that was left out, and that read
// what a request has now changed.
func (r *recording) addFollowers(object *plan.StateObject, instance *config.Instance) {
	for name, value := range r.arguments(object, instance).Fields() {
		var request *receipt.Request
		reads := r.Evidence.Now.Instance(instance.Address).Argument(plan.Path{plan.Attr(name)}).Reads
		for _, read := range r.Scene.RootsOf(reads) {
			root := r.JudgementAt(read.Address)
			if request = root.RequestFor(read.Name); request == nil || r.outcome(root.Change) != Applied {
				request = nil
				break
			}
		}
		if request != nil {
			r.out.AddFollower(object.Address, *request, name, value)
		}
	}
}

func (r *recording) addVariables() {
	for name, in := range r.evaluator.Inputs {
		value := r.Secrets.Hide(secret.ByName(in.Value(), secret.Name))
		switch read := (config.Read{Kind: config.ReadsVariable, Name: name}); {
		case r.heldSources[read]:
			value = value.Reveal()
		case in.Sensitive, secret.Name(name), r.secretSources[read]:
			value = plan.Sensitive(value)
		}
		arrival := r.Scene.Arrivals[name]
		r.out.AddVariable(name, value, arrival.Given, arrival.Route)
	}
}

// addFiles takes the sources as they were parsed, whatever happened to them during the apply.
func (r *recording) addFiles() {
	files := &config.Overlay{Contents: map[string][]byte{}, Below: r.Config().Files}
	for _, file := range r.Config().OwnFiles() {
		files.Contents[file.Name] = file.Source
	}
	names := slices.Concat(slices.Collect(maps.Keys(files.Contents)), r.Config().AutoVarFiles(), r.VarFiles, r.evaluator.FilesRead())
	for _, name := range names {
		_, errBelow := files.Below.ReadFile(name)
		generated := files.Contents[name] != nil && errBelow != nil
		if generated || folders.Through(name, folders.Data) {
			continue
		}
		file := receipt.File{Unheld: r.IsUnheld(name), Uncommitted: slices.Contains(r.uncommitted, name)}
		inRepository := r.commit != "" && !file.Unheld && !file.Uncommitted
		r.out.AddFile(files, name, file, !inRepository && r.mayHoldSecret(files, name))
	}
}
