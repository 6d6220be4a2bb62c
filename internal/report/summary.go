package report

import (
	"fmt"
	"slices"
	"strings"
)

// This file words a whole report once for every format. What it returns is hostile.

// fewFingerprints is the most that one --approve line spells out.
const fewFingerprints = 20

// summary is what a report comes to.
type summary struct {
	Report
	items, blocked []item
	enforcing      bool
}

func newSummary(r Report, o Options) summary {
	items := r.items(changesOf)
	return summary{r, items, filter(items, func(it item) bool { return it.Blocked }), o.Enforcing}
}

func filter(items []item, keep func(item) bool) []item {
	var kept []item
	for _, it := range items {
		if keep(it) {
			kept = append(kept, it)
		}
	}
	return kept
}

// byVerdict splits changes into unrequested, unknown and requested ones.
func byVerdict(items []item) (unasked, open, asked []item) {
	return filter(items, func(it item) bool { return it.Verdict == unrequested }),
		filter(items, func(it item) bool { return it.Verdict != unrequested && it.Verdict != requested }),
		filter(items, func(it item) bool { return it.Verdict == requested })
}

// tally counts every change.
func (s summary) tally() string {
	where := ""
	if len(s.Plans) > 1 {
		where = " in " + count(len(s.Plans), "plan")
	}
	if len(s.upgrades()) > 0 {
		where += " from the upgrade"
	}
	switch {
	case len(s.items) == 0 && (s.Failed() || s.Blocked()):
		// A version that rejects the configuration made no plan.
		return ""
	case len(s.items) == 0:
		return "No changes" + where + "."
	}
	unasked, open, asked := byVerdict(s.items)
	var parts []string
	add := func(items []item, phrase string) {
		if len(items) > 0 {
			parts = append(parts, number(len(items))+phrase)
		}
	}
	add(unasked, " that nobody asked for")
	add(open, " unknown")
	add(asked, " asked for")
	return count(len(s.items), "change") + where + ": " + strings.Join(parts, ", ") + "."
}

// failure says how many plans could not be checked, or is empty.
func (s summary) failure() string {
	failed := 0
	for _, p := range s.Plans {
		if p.Error != "" {
			failed++
		}
	}
	switch {
	case failed == 0:
		return ""
	case len(s.Plans) == 1:
		return "Failed: this plan cannot pass the check."
	}
	return fmt.Sprintf("Failed: %s of %s cannot pass the check.", number(failed), count(len(s.Plans), "plan"))
}

// blockage says what is blocked, or is empty.
func (s summary) blockage() string {
	var parts []string
	add := func(items []item, phrase string) {
		if len(items) > 0 {
			parts = append(parts, byAction(items)+phrase)
		}
	}
	unasked, open, asked := byVerdict(s.blocked)
	add(unasked, " that nobody asked for")
	add(open, " that nobody is known to have asked for")
	add(asked, " that the policy forbids")
	if n := len(s.rejections()); n > 0 {
		parts = append(parts, "an upgrade that raises "+count(n, "error"))
	}
	switch {
	case len(parts) == 0:
		return ""
	case s.enforcing:
		return "Blocked: " + strings.Join(parts, "; ") + "."
	}
	return "`planblame check` would block " + strings.Join(parts, "; ") + "."
}

// clearance says that the gate is open, or is empty.
func (s summary) clearance() string {
	switch {
	case s.Blocked(), s.Failed():
		return ""
	case s.enforcing:
		return "Nothing is blocked."
	}
	return "`planblame check` would block nothing."
}

// way is one way on from a blocked plan. Its command is there to be copied.
type way struct{ purpose, command string }

func (s summary) ways() []way {
	var ways []way
	if slices.ContainsFunc(s.blocked, func(it item) bool { return it.Verdict != requested }) && len(s.upgrades()) == 0 {
		ways = append(ways, way{"To find and prove a fix", "planblame fix"})
	}
	switch prints := distinct(s.blocked, func(it item) string { return it.Fingerprint }); {
	case len(prints) > fewFingerprints:
		ways = append(ways, way{"To list the fingerprints for --approve", "--format json"})
	case len(prints) > 0 && len(s.blocked) == 1:
		ways = append(ways, way{"To let it through", "--approve " + prints[0]})
	case len(prints) > 0:
		ways = append(ways, way{"To let them through", "--approve " + strings.Join(prints, ",")})
	}
	excluding := slices.DeleteFunc(slices.Clone(s.Plans), func(p Plan) bool { return p.Exclude == "" })
	if len(excluding) > shownMembers {
		return append(ways, way{"To list the commands that apply the rest", "--format json"})
	}
	for _, p := range excluding {
		ways = append(ways, way{joinNonEmpty(" of ", "To apply the rest", s.stackName(&p)), p.Exclude})
	}
	return ways
}

// gather says once what several plans say, and names them unless all do.
func (r Report) gather(say func(*Plan) []string) []string {
	var texts []string
	stacks := map[string][]string{}
	for i := range r.Plans {
		for _, text := range say(&r.Plans[i]) {
			if stacks[text] == nil {
				texts = append(texts, text)
			}
			stacks[text] = append(stacks[text], r.Plans[i].Name)
		}
	}
	for i, text := range texts {
		if len(stacks[text]) < len(r.Plans) {
			texts[i] = inStack(someOf(stacks[text]), text)
		}
	}
	return texts
}

// capped keeps the first n texts and counts the rest.
func capped(texts []string, n int) []string {
	shown, rest := head(texts, n)
	if len(rest) == 0 {
		return shown
	}
	return append(slices.Clone(shown), andMore(number(len(rest))))
}

func andMore(what string) string { return "… and " + what + " more" }

func (r Report) errors() []string {
	var texts []string
	for _, p := range r.Plans {
		if p.Error != "" && strings.HasPrefix(p.Error, p.Name) {
			texts = append(texts, p.Error)
		} else if p.Error != "" {
			texts = append(texts, inStack(p.Name, p.Error))
		}
	}
	return texts
}

func (r Report) unread() []string {
	var lines []string
	for _, p := range r.Plans {
		for _, line := range p.Unread {
			lines = append(lines, inStack(r.stackName(&p), line))
		}
	}
	return lines
}

// notes says what the verdicts rest on and what limits them.
func (r Report) notes() []string {
	bases := r.gather(func(p *Plan) []string {
		if p.Base == nil {
			return nil
		}
		return []string{"Compared with " + strings.TrimSuffix(p.Base.Description, ".") + "."}
	})
	partial := r.gather(func(p *Plan) []string {
		if !p.Partial {
			return nil
		}
		return []string{"The plan is partial: the objects that it leaves out were not checked."}
	})
	notes := r.gather(func(p *Plan) []string { return p.Notes })
	return slices.Concat(partial, capped(bases, shownNames), capped(notes, fewEntries))
}

func (r Report) upgrades() []string {
	return r.gather(func(p *Plan) []string {
		if p.Upgrade == nil {
			return nil
		}
		return []string{fmt.Sprintf("Upgrading %s from %s to %s.", p.Upgrade.Provider, p.Upgrade.From, p.Upgrade.To)}
	})
}

func (r Report) rejections() []string {
	var texts []string
	for _, p := range r.Plans {
		if p.Upgrade != nil {
			for _, rejection := range p.Upgrade.Rejections {
				texts = append(texts, inStack(r.stackName(&p), joinNonEmpty(": ", rejection.Location.String(), rejection.Message)))
			}
		}
	}
	return texts
}

// aside is a list of changes that an upgrade does not add.
type aside struct {
	heading string
	entries []*entry
}

func (r Report) asides() []aside {
	var asides []aside
	add := func(heading string, pick func(*Upgrade) []Change) {
		o := newOutline(r.items(func(p *Plan) []Change {
			if p.Upgrade == nil {
				return nil
			}
			return pick(p.Upgrade)
		}))
		if entries := slices.Concat(o.findings, o.asked); len(entries) > 0 {
			asides = append(asides, aside{heading, entries})
		}
	}
	add("Cured by the upgrade", func(u *Upgrade) []Change { return u.Cured })
	add("In the plan with either version", func(u *Upgrade) []Change { return u.Existing })
	return asides
}
