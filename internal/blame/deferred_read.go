package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// deferredRead blames an unknown value on a data source that is read only at apply.
func (a *attribute) deferredRead() *Finding {
	if !a.to.Has(plan.KindUnknown) && !a.to.Has(plan.KindSensitive) {
		return nil
	}
	for _, read := range a.written.Reads.Of(config.ReadsObject) {
		deferred := a.Worlds.Change(read.Address)
		if deferred == nil || deferred.Action != plan.Read {
			continue
		}
		if value := deferred.After.Field(read.Name); value.IsNull() || value.Has(plan.KindUnknown) {
			return a.blameDeferred(deferred).involving(read.Address)
		}
	}
	return nil
}

func (a *attribute) blameDeferred(deferred *plan.Change) *Finding {
	data := a.judge.subject(deferred)
	why, location := "it refers to an object that has changes pending", data.now.Location
	if blocks := data.now.DependsOn(); deferred.Reason == plan.ConfigUnknown {
		why = "one of its arguments is not known yet"
	} else if len(blocks) > 0 {
		location = blocks[0].Arguments["depends_on"].Location()
		if why = "its depends_on names something with changes pending"; location.File != "" {
			why = fmt.Sprintf("depends_on at %s names something with changes pending", location)
		}
	}
	sentence := fmt.Sprintf("%s comes from %s, which is read only at apply because %s.", a.Path, deferred.Address, why)
	f := found(Unrequested, DeferredRead, OnPlan, sentence).at(location)

	// The read may well return something that was asked for.
	doubted := a.Base != nil && (data.argumentsEdited() || a.editSinceRevisions().state != unedited)
	if root := a.cascadeOf(a.changingReads(data.now.Reads(), yes), ""); root != nil && root.Verdict != Unrequested {
		doubted, f.Candidates = true, append(f.Candidates, Cascade)
	}
	if doubted {
		f.Verdict, f.Candidates, f.NextStep = Unknown, append(f.Candidates, ConfigEdit), "Apply what the data source waits for first (with -target), then plan again."
	}
	return f
}

// argumentsEdited reports whether any argument of the block may have been edited.
func (s *subject) argumentsEdited() bool {
	for _, revision := range s.revisions() {
		old := s.was(revision.Config)
		edited := differs(old.Arguments().Value, s.now.Arguments().Value)
		if old.Presence != config.Absent && (edited == yes || edited == maybe && old.Fingerprint(nil) != s.now.Fingerprint(nil)) {
			return true
		}
	}
	return false
}

func weighDeferredRead(a *attribute) weight {
	switch {
	case a.shape() != likeness.Pending || a.configured == no || a.hasSources():
		return ruledOut
	case len(a.Plan.Reads) > 0:
		return probable
	}
	// Only a fragment can leave the read out.
	return when(a.Plan.Text != nil && !a.Plan.Text.Whole, likely)
}
