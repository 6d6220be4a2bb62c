package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

// pulledState is the state at one moment.
type pulledState struct {
	*plan.State
	file []byte
	// entry is the receipt in it, which State lacks.
	entry receipt.Packed
}

func (r *Recorder) pull(ctx context.Context) (*pulledState, error) {
	file, err := r.workspace.PullState(ctx, r.Options.PlanFlags...)
	if err != nil {
		return nil, fmt.Errorf("cannot pull the state: %s", r.Secrets.Redact(err.Error()))
	}
	if len(file) == 0 {
		return nil, errors.New("the workspace has no state, so there is nothing to record; apply first")
	}
	state, err := planjson.ReadState(file)
	return &pulledState{state, file, receipt.TakeFrom(state)}, err
}

// Keep writes the receipt for the state that the apply left, and says where it went.
func (r *Recorder) Keep(ctx context.Context, outcome func(*plan.State, *plan.Change) Outcome, progress func(string, ...any)) error {
	state, err := r.pull(ctx)
	if err != nil {
		return err
	}
	if planned := r.Plan.State; planned.Lineage != "" && planned.Serial > 0 && planned.Lineage != state.Lineage {
		return errors.New("the plan was made for another state than this workspace's; give the plan that was applied here")
	}
	outcomeOf := func(change *plan.Change) Outcome { return outcome(state.State, change) }
	if r.keepsReceiptInState() {
		err := r.checkPush(state)
		if err == nil {
			err = r.push(ctx, state, r.receipt(state.State, outcomeOf, inState))
		}
		if err == nil {
			progress("Wrote the receipt into the state")
			return nil
		}
		progress("The receipt goes to a file, not into the state: %s", r.Secrets.Redact(err.Error()))
	} else if r.Receipt != nil && r.Receipt.InState {
		progress("The last receipt was in the state, and this one goes to a file. To keep it there, give --receipt-in-state.")
	}
	content, err := r.receipt(state.State, outcomeOf, inFile).Marshal()
	if err == nil {
		err = atomicfile.Write(r.ReceiptPath(), content)
	}
	if err == nil {
		progress("Wrote the receipt %s", r.ReceiptPath())
	}
	return err
}

func (r *Recorder) keepsReceiptInState() bool {
	return r.Options.ReceiptInState || r.Gate.Policy.Receipt == gate.ReceiptInState
}

var errSecondWriter = errors.New("something else has written the state since the apply")

// checkPush says why the state must be left alone, or returns nil.
func (r *Recorder) checkPush(state *pulledState) error {
	switch {
	case !hasManagedObjects(state.State):
		// The engines would take a push over it whatever the serial.
		return errors.New("the state holds no resources, and stays empty")
	case r.Plan.EngineVersion != r.workspace.Version:
		return fmt.Errorf("the plan is of version %s, and %s %s would rewrite the state in its own way", r.Plan.EngineVersion, r.workspace.Name, r.workspace.Version)
	case len(r.writtenByOthers(state.State)) > 0, r.isLaterEntry(state.entry):
		return errSecondWriter
	}
	return r.workspace.CheckPush(r.Options.PlanFlags)
}

// isLaterEntry reports whether another run has put its receipt there since the plan.
func (r *Recorder) isLaterEntry(entry receipt.Packed) bool {
	return entry != "" && entry != r.Entry && !r.Options.Recording
}

func hasManagedObjects(state *plan.State) bool {
	for _, object := range state.Objects {
		if !object.Data {
			return true
		}
	}
	return false
}

// push stores the receipt, which has to name the serial that storing it leaves. Most
// backends add one to the pushed serial; where the first push shows otherwise, a second follows.
func (r *Recorder) push(ctx context.Context, state *pulledState, out *receipt.Receipt) error {
	out.Serial = state.Serial + 2
	entry, err := r.pushOver(ctx, state, out)
	if err != nil {
		return err
	}
	// From here on the receipt is stored. With a lower serial than the state's, it is held against each object.
	stored, err := r.pull(ctx)
	if err != nil || stored.Serial == out.Serial {
		return nil
	}
	if writtenSince := stored.entry != entry || !sameObjects(state.State, stored.State); writtenSince {
		return nil
	}
	out.Serial = stored.Serial + (stored.Serial - state.Serial)
	_, _ = r.pushOver(ctx, stored, out)
	return nil
}

// lockTries bounds the wait for a lock that a plan holds.
const (
	lockTries = 5
	lockPause = time.Second
)

var lockHeld = regexp.MustCompile(`(?i)acquiring the state lock|locking state`)

// pushOver writes over that very state or not at all.
func (r *Recorder) pushOver(ctx context.Context, state *pulledState, out *receipt.Receipt) (receipt.Packed, error) {
	entry, err := out.Pack()
	if err != nil {
		return "", err
	}
	file, err := entry.Into(state.file, state.Serial+1)
	if err != nil {
		return "", err
	}
	for try := 1; ; try++ {
		switch now, err := r.workspace.PullState(ctx, r.Options.PlanFlags...); {
		case err != nil:
			return "", err
		case !bytes.Equal(now, state.file):
			return "", errSecondWriter
		}
		err := r.workspace.PushState(ctx, file, r.Options.PlanFlags)
		if failure, ok := errors.AsType[*engine.Error](err); !ok || !failure.Mentions(lockHeld) || try == lockTries {
			return entry, err
		}
		time.Sleep(lockPause)
	}
}

func sameObjects(one, other *plan.State) bool {
	for address, object := range one.Objects {
		if !sameObject(object, other.Object(address)) {
			return false
		}
	}
	return len(one.Objects) == len(other.Objects)
}

func sameObject(one, other *plan.StateObject) bool {
	if one == nil || other == nil {
		return one == other
	}
	return one.Source.Values().Reveal().Equivalent(other.Source.Values().Reveal())
}

// writtenByOthers returns the managed objects that the plan left alone and that are
// no longer as it found them. No engine tells the serial that an apply leaves, so this is
// how a second writer shows. An apply that something else ran may have refreshed again.
func (r *Recorder) writtenByOthers(state *plan.State) map[plan.Address]bool {
	written := map[plan.Address]bool{}
	check := func(address plan.Address, object *plan.StateObject) {
		if object.Data || r.Evidence.Worlds.Change(address) != nil || r.Plan.Imported[address] {
			return
		}
		now := state.Object(address)
		switch {
		case (now == nil) != (r.Plan.State.Object(address) == nil):
			written[address] = true
		case r.Saved == nil, r.Saved.Refreshed == nil:
		case !sameObject(now, r.Saved.Refreshed.Object(address)) && !sameObject(now, r.Saved.Stored.Object(address)):
			written[address] = true
		}
	}
	if r.Options.Recording {
		return nil
	}
	for address, object := range state.Objects {
		check(address, object)
	}
	for address, object := range r.Plan.State.Objects {
		if state.Object(address) == nil {
			check(address, object)
		}
	}
	return written
}
