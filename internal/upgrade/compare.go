package upgrade

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

// compare sorts the changes of two plans into added, existing and cured.
func compare(control, upgraded *diagnose.Case, upgrade *report.Upgrade) report.Plan {
	publisher := publish.For(upgraded)
	p := publisher.Report()
	p.Name, p.Base, p.Changes, p.Upgrade = upgrade.Provider+" "+upgrade.To, nil, nil, upgrade
	sorted := sortChanges(control.Judgements, upgraded.Judgements, upgrade.Provider+" "+upgrade.From)
	for _, j := range sorted.added {
		p.Changes = append(p.Changes, publisher.Change(j))
	}
	upgrade.Existing = ungated(control, sorted.existing)
	if !upgraded.Plan.Errored && upgraded.Failure == "" {
		upgrade.Cured = ungated(control, sorted.cured)
	} else {
		// What a stopped plan leaves out is not cured.
		p.Error = "prevent_destroy stopped the plan with this version, so changes may be missing; mend what would be destroyed and run this again"
	}
	switch {
	case upgrade.From == upgrade.To:
		p.Notes = append(p.Notes, fmt.Sprintf("%s is the version in use already.", p.Name))
	case control.Failure != "":
		p.Notes = append(p.Notes, "prevent_destroy stopped the plan with today's version, so a change that it left out counts as added.")
	}
	return p
}

// ungated publishes changes that have no say in whether the upgrade passes.
func ungated(c *diagnose.Case, judgements []*blame.Judgement) (changes []report.Change) {
	publisher := publish.For(c)
	for _, j := range judgements {
		change := publisher.Change(j)
		change.Blocked, change.Gate = false, ""
		changes = append(changes, change)
	}
	return changes
}

type sortedChanges struct{ added, existing, cured []*blame.Judgement }

// sortChanges compares today's judgements with another version's. A change that
// gets worse is added; a replacement that becomes an update is cured, and the
// update is sorted by itself. today names today's version.
func sortChanges(before, after []*blame.Judgement, today string) (sorted sortedChanges) {
	earlier, stays := replan.ByKey(before), map[*blame.Judgement]bool{}
	for _, j := range after {
		was := earlier[j.Change.Key()]
		if was == nil {
			sorted.added = append(sorted.added, j)
			continue
		}
		eased := was.Change.Action.Destroys() && !j.Change.Action.Destroys()
		stays[was] = !eased
		shown, gained := withEarlier(j, was)
		switch {
		case gained, !eased && j.Change.Action != was.Change.Action:
			shown.Evidence = append(slices.Clone(shown.Evidence), fmt.Sprintf("With %s its action is %s.", today, was.Change.Action))
			sorted.added = append(sorted.added, &shown)
		case eased:
			// What is left of it is there for the reason that today's plan gives.
			shown.Finding = was.Finding
			sorted.existing = append(sorted.existing, &shown)
		default:
			sorted.existing = append(sorted.existing, was)
		}
	}
	sorted.cured = slices.DeleteFunc(slices.Clone(before), func(j *blame.Judgement) bool { return stays[j] })
	return sorted
}

// withEarlier shows each attribute that differs in today's plan too with its finding
// from there, and reports whether a deciding one is new.
func withEarlier(j, was *blame.Judgement) (shown blame.Judgement, gained bool) {
	shown = *j
	shown.Attributes = slices.Clone(j.Attributes)
	for i, a := range shown.Attributes {
		same := func(d plan.Difference) bool {
			sameValue := a.Unstable || replan.Comparable(d.After).Equivalent(replan.Comparable(a.After))
			return sameValue && slices.Equal(d.Path, a.Path)
		}
		nowForces := a.Forces && was.Change.Action == plan.Update
		isNew := nowForces || !slices.ContainsFunc(was.Differences, same)
		if at := slices.IndexFunc(was.Attributes, func(old blame.Attribute) bool { return same(old.Difference) }); at >= 0 {
			shown.Attributes[i].Finding = was.Attributes[at].Finding
		} else if a.Decides && !gained && isNew {
			shown.Finding, gained = a.Finding, true
		}
	}
	return shown, gained
}
