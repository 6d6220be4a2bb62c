package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Totals count the findings of a comparison, or of several reports.
type Totals struct {
	Plans int `json:"plans"`
	// BlockedPlans have a blocked change; FailedPlans cannot pass whatever their changes.
	BlockedPlans int `json:"blocked_plans"`
	FailedPlans  int `json:"failed_plans"`
	// ByCause and ByStack have the most new findings first, then the most findings.
	ByCause []Total `json:"by_cause"`
	ByStack []Total `json:"by_stack"`
}

// Total counts the findings of one cause or stack.
type Total struct {
	Name     string `json:"name"`
	Findings int    `json:"findings"`
	New      int    `json:"new"`
	Blocked  int    `json:"blocked"`
}

// Count returns the report's totals.
func (r Report) Count() *Totals {
	t := &Totals{Plans: len(r.Plans)}
	for _, p := range r.Plans {
		if p.isRefused() {
			t.FailedPlans++
		}
		if (Report{Plans: []Plan{p}}).Blocked() {
			t.BlockedPlans++
		}
	}
	findings := r.findings()
	t.ByCause = totalsBy(findings, item.toldCause)
	t.ByStack = totalsBy(findings, func(it item) string { return it.plan.stackLabel() })
	return t
}

func (r Report) findings() []item { return filter(r.items(changesOf), item.needsTelling) }

// toldCause is, for a requested change, the cause of what came along with it.
func (c *Change) toldCause() string {
	if !c.isFinding() {
		return cmp.Or(c.unasked()[0].Cause, unknown)
	}
	return cmp.Or(c.Cause, unknown)
}

// stackLabel adds the folder where the name does not hold it, as tfplan does not.
func (p *Plan) stackLabel() string {
	if p.Dir == "" || p.Dir == "." || strings.Contains(filepath.ToSlash(p.Name), p.Dir) {
		return p.Name
	}
	return p.Dir + " (" + p.Name + ")"
}

func totalsBy(findings []item, name func(item) string) (totals []Total) {
	places := map[string]int{}
	for _, it := range findings {
		i, known := places[name(it)]
		if !known {
			i, places[name(it)] = len(totals), len(totals)
			totals = append(totals, Total{Name: name(it)})
		}
		totals[i].Findings++
		if it.isNew() {
			totals[i].New++
		}
		if it.Blocked {
			totals[i].Blocked++
		}
	}
	slices.SortFunc(totals, func(a, b Total) int {
		return cmp.Or(cmp.Compare(b.New, a.New), cmp.Compare(b.Findings, a.Findings), cmp.Compare(a.Name, b.Name))
	})
	return totals
}
