package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Two of the verdicts, as a report spells them.
const (
	Requested   = "requested"
	Unrequested = "unrequested"
)

const (
	// unknown is the third verdict, and a cause.
	unknown        = "unknown"
	addressChanged = "address-changed"
	drift          = "drift"
)

// fewEntries is the most entries that a reader takes in. Beyond it, blocks of
// one resource type are folded as the instances of one block are.
const fewEntries = 20

// item is a change and the plan that holds it.
type item struct {
	*Change
	plan *Plan
	// stack is the plan's name when the report has several.
	stack string
}

// entry is a set of changes that one explanation serves, with what follows
// from them. The first member stands for all.
type entry struct {
	item
	members  []item
	cascades []*entry
	// severity is that of the worst change here, cascades included.
	severity int
}

// outline is a report's changes in reading order.
type outline struct {
	// findings need an explanation; asked were requested and pass.
	findings, asked []*entry
}

func (it item) alone() *entry { return &entry{item: it, members: []item{it}} }

func (e *entry) isBlocked() bool {
	return slices.ContainsFunc(all(e), func(it item) bool { return it.Blocked })
}

func changesOf(p *Plan) []Change { return p.Changes }

// items lists the changes that pick selects from each plan.
func (r Report) items(pick func(*Plan) []Change) []item {
	var items []item
	for i := range r.Plans {
		p := &r.Plans[i]
		changes, stack := pick(p), r.stackName(p)
		for j := range changes {
			items = append(items, item{Change: &changes[j], plan: p, stack: stack})
		}
	}
	return items
}

func (r Report) stackName(p *Plan) string {
	if len(r.Plans) == 1 {
		return ""
	}
	return r.label(p)
}

func (c *Change) destroys() bool { return plan.Action(c.Action).Destroys() }

func (c *Change) isFinding() bool { return c.Verdict != Requested || c.Blocked || c.Approval != nil }

// unasked returns the attributes that came along with a requested change.
func (c *Change) unasked() []Attribute {
	var attributes []Attribute
	for _, a := range c.Attributes {
		switch {
		case c.Verdict != Requested:
		case a.UndoesDrift:
			a.Cause = "drift"
			attributes = append(attributes, a)
		case a.Verdict != Requested && !c.isNoise(a):
			attributes = append(attributes, a)
		}
	}
	return attributes
}

// isNoise reports whether a only turns unknown because its object changes.
func (c *Change) isNoise(a Attribute) bool {
	switch {
	case a.ForcesReplacement, a.After != plan.Unknown().String(), a.Verdict == Requested:
		return false
	case c.destroys():
		return true
	}
	return a.Cause == "provider-unknowns" && c.Cause != a.Cause
}

func newOutline(items []item) outline {
	roots := findRoots(items)
	o := fold(items, roots, blockOf)
	if len(o.findings) > fewEntries || len(o.asked) > 2*fewEntries {
		coarse := fold(items, roots, typeOf)
		if len(o.findings) > fewEntries {
			o.findings = coarse.findings
		}
		if len(o.asked) > 2*fewEntries {
			o.asked = coarse.asked
		}
	}
	return o
}

func blockOf(address string) string { return string(plan.Address(address).Block()) }

func typeOf(address string) string {
	if instance, ok := plan.Address(address).Parse(); ok {
		return instance.Type
	}
	return address
}

// findRoots gives, for each cascade, the change to show it beneath. A finding
// is never tucked beneath a change that was asked for.
func findRoots(items []item) map[*Change]*Change {
	type place struct {
		plan    *Plan
		address string
	}
	changes := make(map[place]*Change, len(items))
	for _, it := range items {
		if it.Deposed == "" && it.Address != "" {
			changes[place{it.plan, it.Address}] = it.Change
		}
	}
	moves := findMoves(items)
	roots := maps.Clone(moves)
	for _, it := range items {
		switch root := changes[place{it.plan, it.Root}]; {
		case root == nil:
		case root.Root != "":
			// That would make a chain or a loop.
		case it.isFinding() && !root.isFinding():
			// Beneath what was asked for, it would be overlooked.
		default:
			roots[it.Change] = cmp.Or(moves[root], root)
		}
	}
	maps.DeleteFunc(roots, (*Change).hasOwnApproval)
	return roots
}

// findMoves gives the changes of one rename or index shift, which have the same
// finding or else the same evidence, the worst of them as a root. Those that fold with it need none.
func findMoves(items []item) map[*Change]*Change {
	type move struct {
		plan                       *Plan
		finding, verdict, evidence string
	}
	moves := map[move][]*Change{}
	for _, it := range items {
		m := move{plan: it.plan, finding: it.Finding}
		switch {
		case it.Root != "":
			continue
		case it.Finding != "":
		case it.Cause == addressChanged && it.Verdict != Requested && len(it.Evidence) > 0:
			m.verdict, m.evidence = it.Verdict, strings.Join(it.Evidence, "\n")
		default:
			continue
		}
		moves[m] = append(moves[m], it.Change)
	}
	roots := map[*Change]*Change{}
	for m, changes := range moves {
		// A sentence that names none of them may fit other moves as well.
		named := m.finding != "" || slices.ContainsFunc(changes, func(c *Change) bool { return strings.Contains(m.evidence, c.Address) })
		worst := slices.MaxFunc(changes, func(a, b *Change) int { return cmp.Compare(a.severity(), b.severity()) })
		block, story := blockOf(worst.Address), worst.story()
		for _, c := range changes {
			switch sibling := blockOf(c.Address) == block; {
			case sibling && c.story() != story, !sibling && named:
				roots[c] = worst
			}
		}
	}
	return roots
}

func fold(items []item, roots map[*Change]*Change, family func(address string) string) outline {
	type key struct {
		parent        *entry
		family, story string
	}
	var top entry
	entries := map[key]*entry{}
	homes := map[*Change]*entry{}
	add := func(parent *entry, it item) {
		k := key{parent, family(it.Address), it.story()}
		e := entries[k]
		if e == nil {
			e = &entry{item: it, severity: it.severity()}
			entries[k], parent.cascades = e, append(parent.cascades, e)
			parent.severity = max(parent.severity, e.severity)
		}
		e.members, homes[it.Change] = append(e.members, it), e
	}
	for _, it := range items {
		if roots[it.Change] == nil {
			add(&top, it)
		}
	}
	for _, it := range items {
		if root := roots[it.Change]; root != nil {
			add(homes[root], it)
		}
	}
	var o outline
	for _, e := range worstFirst(top.cascades) {
		worstFirst(e.cascades)
		if e.isFinding() {
			o.findings = append(o.findings, e)
		} else {
			o.asked = append(o.asked, e)
		}
	}
	return o
}

func worstFirst(entries []*entry) []*entry {
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.severity, a.severity) })
	return entries
}

// story is equal for changes of which an entry can say the same things.
func (c *Change) story() string {
	const usualParts = 32
	parts := append(make([]string, 0, usualParts), c.symbol(), c.Action, c.Verdict, c.Cause, c.Gate, strconv.FormatBool(c.Blocked), strconv.FormatBool(c.Recurring))
	parts = append(append(parts, c.culprit(), strconv.FormatBool(c.isNew())), c.Candidates...)
	if c.Verdict == Requested {
		parts = append(parts, c.author())
	}
	for _, a := range c.Attributes {
		if !c.isNoise(a) {
			parts = append(parts, a.Path, a.Verdict, a.Cause)
		}
	}
	return strings.Join(parts, "\x00")
}

// all returns the members of the entries and of their cascades.
func all(entries ...*entry) []item {
	var items []item
	for _, e := range entries {
		items = append(append(items, e.members...), all(e.cascades...)...)
	}
	return items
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
