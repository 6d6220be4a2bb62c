package report

import (
	"cmp"
	"slices"
	"time"
)

// Since is what a plan's changes do not say of the comparison with an earlier report.
type Since struct {
	// Gone holds the earlier findings on objects that have none now.
	Gone []Earlier `json:"gone"`
	// Unchecked holds those that a failed or partial plan could not show. They are carried on.
	Unchecked []Earlier `json:"unchecked,omitzero"`
	// Absent names the earlier report's stacks that this one lacks. Only the first plan has it.
	Absent []string `json:"absent,omitzero"`
}

// Earlier is a finding of an earlier report.
type Earlier struct {
	Address     string `json:"address"`
	Deposed     string `json:"deposed,omitzero"`
	Action      string `json:"action"`
	Cause       string `json:"cause"`
	Fingerprint string `json:"fingerprint"`
	FirstSeen   string `json:"first_seen"`
}

// Compare marks each finding in r as new or not, and notes what went away. A finding
// is the same while its fingerprint is. written stands for when one was first
// seen if the earlier report does not say.
func (r Report) Compare(earlier Report, written, now time.Time) {
	partners := pairStacks(r.Plans, earlier.Plans)
	for i := range r.Plans {
		var known []Earlier
		if partners[i] != nil {
			known = partners[i].findings(stamp(written))
		}
		r.Plans[i].compare(known, stamp(now))
	}
	for i := range earlier.Plans {
		if p := &earlier.Plans[i]; len(r.Plans) > 0 && !slices.Contains(partners, p) {
			r.Plans[0].Since.Absent = append(r.Plans[0].Since.Absent, p.Name)
		}
	}
}

func stamp(when time.Time) string { return when.UTC().Format(time.RFC3339) }

// needsTelling reports whether the change, or a part of it, is blocked or was not asked for.
func (c *Change) needsTelling() bool { return c.isFinding() || len(c.unasked()) > 0 }

func (c *Change) isNew() bool { return c.New != nil && *c.New }

func (p *Plan) findings(written string) (findings []Earlier) {
	for _, c := range p.Changes {
		if c.needsTelling() {
			findings = append(findings, Earlier{c.Address, c.Deposed, c.Action, c.Cause, c.Fingerprint, cmp.Or(c.FirstSeen, written)})
		}
	}
	if p.Since != nil {
		findings = append(findings, p.Since.Unchecked...)
	}
	return findings
}

func (p *Plan) compare(known []Earlier, now string) {
	type object struct{ address, deposed string }
	firstSeen, found := map[string]string{}, map[object]bool{}
	for _, f := range known {
		firstSeen[f.Fingerprint] = f.FirstSeen
	}
	delete(firstSeen, "")
	planned := map[object]bool{}
	for i := range p.Changes {
		c := &p.Changes[i]
		c.New, c.FirstSeen = nil, ""
		planned[object{c.Address, c.Deposed}] = true
		if c.needsTelling() {
			seen, remains := firstSeen[c.Fingerprint]
			c.New, c.FirstSeen = new(!remains), cmp.Or(seen, now)
			found[object{c.Address, c.Deposed}] = true
		}
	}
	p.Since = &Since{}
	for _, f := range known {
		switch o := (object{f.Address, f.Deposed}); {
		case found[o]:
		case planned[o], p.isWhole():
			p.Since.Gone = append(p.Since.Gone, f)
		default:
			p.Since.Unchecked = append(p.Since.Unchecked, f)
		}
	}
}

// isWhole reports whether an object that the plan does not change has nothing to change.
func (p *Plan) isWhole() bool { return !p.isRefused() && !p.Partial && len(p.Unread) == 0 }
