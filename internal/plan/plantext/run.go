package plantext

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/planblame/planblame/internal/plan"
)

// run gathers one plan: what an engine printed from its refresh to its summary and beyond.
type run struct {
	plan plan.Plan
	// started means that a refresh or a project's heading promised a plan.
	started bool
	// announced means that the line which opens the list of changes was seen.
	announced bool
	// modern means that an object was printed in the format of 0.12 and later.
	modern bool
	// summary is the closing line's account, or nil.
	summary *counts
	// applying means that later errors are the apply's and not the plan's.
	applying bool
	// doubtful means that something was seen that could hide an object.
	doubtful bool
	// destroyPrompt means that the engine asked whether to destroy everything.
	destroyPrompt bool

	imports int
	// loose gives the lines of each change that has no address.
	loose map[*plan.Change][]line
}

type counts struct{ add, change, destroy, imports int }

var summaryPart = regexp.MustCompile(`(\d+) to (\w+)`)

func (r *run) conclude(text string) {
	r.summary = new(parseCounts(text))
	for _, part := range summaryPart.FindAllStringSubmatch(text, -1) {
		if part[2] == "invoke" {
			r.plan.Invocations, _ = strconv.Atoi(part[1]) // out of range gives the largest number
		}
	}
}

func parseCounts(text string) counts {
	var c counts
	fields := map[string]*int{"add": &c.add, "change": &c.change, "destroy": &c.destroy, "import": &c.imports}
	for _, part := range summaryPart.FindAllStringSubmatch(text, -1) {
		if field := fields[part[2]]; field != nil {
			*field, _ = strconv.Atoi(part[1]) // out of range gives the largest number, which agrees with nothing
		}
	}
	return c
}

func (r *run) hasObjects() bool {
	p := &r.plan
	return len(p.Changes)+len(p.Reads)+len(p.Drift)+len(p.Unchanged) > 0
}

func (r *run) looksLikePlan() bool {
	return r.started || r.announced || r.summary != nil || r.hasObjects()
}

// isTitleOf reports whether r only repeats, above it, the summary of the next run.
func (r *run) isTitleOf(next *run) bool {
	if r.hasObjects() || r.announced || r.doubtful || r.plan.Errored {
		return false
	}
	return r.summary != nil && next.summary != nil && *r.summary == *next.summary
}

func (r *run) add(e *entry, c *plan.Change) {
	p := &r.plan
	if e.movedFrom != "" {
		p.MovedFrom = with(p.MovedFrom, c.Address.Canonical(), e.movedFrom.Canonical())
	}
	if c.Importing {
		r.imports++
	}
	switch {
	case e.role == drifted:
		p.Drift = with(p.Drift, c.Address.Canonical(), c)
	case e.role == unchanged:
		if p.Unchanged = append(p.Unchanged, c.Address); c.Importing {
			p.Imported = with(p.Imported, c.Address.Canonical(), true)
		}
	case c.Action == plan.Read:
		p.Reads = append(p.Reads, c)
	case c.Address == "":
		p.Changes = append(p.Changes, c)
		r.loose = with(r.loose, c, changedLines(e.tokens))
		e.tokens = e.tokens[:0:0] // a later change of this entry must not list them again
	default:
		p.Changes = append(p.Changes, c)
		cutOff := !e.legacy && !e.closed
		r.doubtful = r.doubtful || !e.named || cutOff
	}
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

func changedLines(tokens []*token) (lines []line) {
	for _, t := range tokens {
		if t.showsChange() {
			lines = append(lines, t.source)
		}
	}
	return lines
}

func (r *run) unread(l line) {
	text := r.plan.Text
	if n := len(text.Unread); n == 0 || text.Unread[n-1].Number != l.number {
		text.Unread = append(text.Unread, plan.Line{Number: l.number, Text: l.text})
		r.doubtful = r.doubtful || mayHideObject.MatchString(l.text)
	}
}

var mayHideObject = regexp.MustCompile(`forces? (?:replacement|new resource)|-/\+|\+/-|\bresource "|be (?:replaced|destroyed)`)

// agrees reports whether the summary counts exactly the changes that have an address.
func (r *run) agrees() bool {
	found, successors := counts{imports: r.imports}, 0
	seen := map[[2]string]bool{}
	for _, c := range r.plan.Changes {
		key := [2]string{string(c.Address), c.Deposed}
		if c.Address == "" {
			continue
		}
		if seen[key] && c.Deposed == "" {
			return false
		}
		seen[key] = true
		if c.Action == plan.Create || c.Action == plan.Replace {
			found.add++
		}
		if c.Action == plan.Update {
			found.change++
		}
		if c.Action.Destroys() {
			found.destroy++
		}
		if c.ForgetsAndCreates() {
			successors++
		}
	}
	// An engine may leave the successor of a forgotten object out of its count.
	withSuccessors := found
	withSuccessors.add += successors
	return r.summary != nil && slices.Contains([]counts{found, withSuccessors}, *r.summary)
}

func (r *run) result() *plan.Plan {
	p := &r.plan
	agrees := r.agrees()
	if agrees && r.announced {
		r.dropLoose()
	}
	slices.SortStableFunc(p.Text.Unread, func(a, b plan.Line) int { return a.Number - b.Number })
	p.Text.Whole = agrees && len(r.loose) == 0 && !r.doubtful && !p.Errored
	p.Destroy = r.destroyPrompt && p.Text.Whole && r.summary.add+r.summary.change == 0
	return p
}

// dropLoose takes the lines without an address for the diff of something
// else, such as `fmt -diff`, because the summary has no room for them.
func (r *run) dropLoose() {
	r.plan.Changes = slices.DeleteFunc(r.plan.Changes, func(c *plan.Change) bool {
		for _, l := range r.loose[c] {
			r.unread(l)
		}
		return c.Address == ""
	})
	r.loose = nil
}
