package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/blame/moves"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// byTheWay rules on what fails the fourth test, or may.
func byTheWay(o *facts.Object, sure facts.Answer) verdict.Ruling {
	return verdict.Decide(verdict.Question{Object: o, SideEffect: sure})
}

func moved(o *facts.Object, move *moves.Move) *Finding {
	f := found(byTheWay(o, move.Sure), cause.AddressChanged, move.Sentence).involving(move.Other).at(move.Location)
	if move.ByBase {
		f.Basis = verdict.OnBase
	}
	if move.Sure == facts.Maybe {
		f.Cause, f.Candidates, f.Step = cause.Unknown, append(f.Candidates, cause.ConfigEdit), verdict.AddMoved
	}
	return f
}

// sideEffect returns nil for a difference that is none.
func (j *judge) sideEffect(a *facts.Attribute, upstream facts.Upstream) *Finding {
	switch {
	case a.Shown.MarksOnly:
		return found(byTheWay(a.Object, facts.Yes), cause.SensitivityOnly, "The value stays as it is; only its sensitive mark changes.")
	case len(upstream.Waiting) > 0:
		return j.deferredRead(a, upstream)
	case a.Shape == likeness.Pending:
		return nil
	case a.Change.Importing, a.IsAdopted():
		return j.importGap(a)
	}
	return nil
}

// deferredRead blames an unknown value on a data source that only waits.
func (j *judge) deferredRead(a *facts.Attribute, upstream facts.Upstream) *Finding {
	deferred := upstream.Waiting[0]
	data := a.DataSource(deferred.Address.Canonical())
	why, location := "it refers to an object that has changes pending", data.Now.Location
	if blocks := data.Now.DependsOn(); deferred.Reason == plan.ConfigUnknown {
		why = "one of its arguments is not known yet"
	} else if len(blocks) > 0 {
		location = blocks[0].Arguments["depends_on"].Location()
		if why = "its depends_on names something with changes pending"; location.File != "" {
			why = fmt.Sprintf("depends_on at %s names something with changes pending", location)
		}
	}
	// The read may well return something that was asked for.
	var others []*cause.Cause
	if root := j.worstRoot(upstream.Roots); root != nil && root.Verdict != verdict.Unrequested {
		others = append(others, cause.Cascade)
	}
	question := data.Arguments()
	askedAnew := question.WasApplied(question.Alone().Value) == facts.No
	if isEdited(a.Argument) || isEdited(question) || askedAnew {
		others = append(others, cause.ConfigEdit)
	}
	sure := max(facts.Maybe, facts.AnswerOf(others == nil))
	sentence := fmt.Sprintf("%s comes from %s, which is read only at apply because %s.", a.Path, deferred.Address, why)
	f := found(byTheWay(a.Object, sure), cause.DeferredRead, sentence, others...).at(location).involving(data.Address)
	if sure == facts.Maybe {
		f.Step = verdict.ApplyFirst
	}
	return f
}

func isEdited(setting *facts.Setting) bool {
	return slices.ContainsFunc(setting.Footing().Since, func(since *facts.Revision) bool {
		return setting.Object.In(since.Config).Block != nil && setting.EditedSince(since) != facts.No
	})
}

// importGap blames what an import could not recover.
func (j *judge) importGap(a *facts.Attribute) *Finding {
	guessed := !a.Change.Importing && a.Base.Guessed
	// An import fills in a zero or a default for what it cannot read.
	filledIn := a.Shown.Forces && a.Configured == facts.Yes && !a.Alike() && !guessed && a.After.Kind() != plan.KindString
	lacking := a.Before.IsZero() || filledIn
	switch {
	case lacking && a.RefreshMoved != facts.Yes:
		sentence, _ := cause.Hear(a, false).Explain(cause.ImportGap)
		f := found(byTheWay(a.Object, facts.Yes), cause.ImportGap, sentence, cause.DroppedOnRead)
		if !a.Change.Importing {
			f.Basis = verdict.OnBase
		}
		return f
	case !a.Change.Importing:
		return nil
	case a.Alike():
		return j.withLikeliestCause(a, byTheWay(a.Object, facts.Yes))
	}
	sentence := fmt.Sprintf("The object being imported has another %s than the configuration gives it.", a.Path)
	if a.Shown.Forces {
		// Nobody imports an object to have it replaced.
		return found(byTheWay(a.Object, facts.Yes), cause.ImportGap, sentence)
	}
	ruling := byTheWay(a.Object, facts.Maybe)
	ruling.Evidence = []string{sentence}
	return open(ruling, cause.ImportGap, cause.ConfigEdit)
}
