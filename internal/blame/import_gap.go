package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// importGap blames what an import could not recover.
func (a *attribute) importGap() *Finding {
	if !a.change.Importing && !a.isAdopted() || a.shape() == likeness.Pending {
		return nil
	}
	basis := OnBase
	if a.change.Importing {
		basis = OnPlan
	}
	if a.isGap() {
		f := found(Unrequested, ImportGap, basis, explainImportGap(a))
		f.Candidates = append(f.Candidates, DroppedOnRead)
		return f
	}
	if !a.change.Importing {
		return nil
	}
	if a.edit = (edit{state: unedited}); a.relation.Alike() {
		return a.unasked()
	}
	return undecided(basis, fmt.Sprintf("The object being imported has another %s than the configuration gives it.", a.Path), stepReview, ImportGap, ConfigEdit)
}

// isGap reports whether the object lacks a value, or has only what an import
// fills in for an argument that it cannot read and that forces replacement.
func (a *attribute) isGap() bool {
	guessed := a.Base != nil && a.Base.Guessed && !a.change.Importing
	filledIn := a.Forces && a.configured == yes && !a.relation.Alike() && !guessed && a.after.Kind() != plan.KindString
	return a.refreshMoved != yes && (a.before.IsZero() || filledIn)
}

// isAdopted reports whether the object is in the state although its block is
// new, as after the import command. A first commit proves nothing of the kind.
func (s *subject) isAdopted() bool {
	if s.receipt() != nil || s.now.Block == nil {
		return false
	}
	revisions := s.revisions()
	return len(revisions) > 0 && !slices.ContainsFunc(revisions, func(r *Revision) bool {
		return s.was(r.Config).Presence != config.Absent || s.Base.Guessed && len(r.Config.Config.Root.Files) == 0
	})
}

func weighImportGap(a *attribute) weight {
	if a.hasNoAPI() && a.refreshMoved != yes && a.shape() != likeness.Pending && a.isAdopted() {
		return likely
	}
	if a.shape() != likeness.Gained || a.configured == no || a.refreshMoved == yes || !a.before.IsZero() {
		return ruledOut
	}
	if a.Forces {
		return max(plausible, when(!looksLikeDefault(a.after) && a.Base == nil, likely))
	}
	return remote
}

func explainImportGap(a *attribute) string {
	return fmt.Sprintf("The object was imported, and the import did not recover %s.", a.Path)
}
