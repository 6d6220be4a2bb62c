package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

const (
	auditWidth = 80
	// shownBlocks is how many resources are told in full, and shownFolded how
	// many of the rest are named.
	shownBlocks, shownFolded = 5, 10
)

// riskyBlock is the risks of all instances of one block, the worst first.
type riskyBlock struct {
	block     plan.Address
	instances map[string]bool
	risks     []Risk
}

// auditPage is text that is laid out in paragraphs.
type auditPage struct {
	strings.Builder
	options Options
}

func (p *auditPage) say(indent int, format string, arguments ...any) {
	for _, line := range Wrap(p.options.complete(fmt.Sprintf(format, arguments...)), auditWidth-indent) {
		p.WriteString(strings.Repeat(" ", indent) + line + "\n")
	}
}

func (p *auditPage) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

// WriteAudit renders r as "json", or else as text. That tells the risks that call for
// action, the worst few in full, and counts the others; with all, every risk in full.
func WriteAudit(w io.Writer, r Audit, format string, all bool, o Options) error {
	if format == "json" {
		return WriteJSON(w, r)
	}
	p := auditPage{options: o}
	p.unlocked(r.Risks)
	entries := riskyBlocks(r.Risks)
	shown, found := len(entries), countArguments(entries)
	if !all {
		entries = riskyBlocks(slices.DeleteFunc(slices.Clone(r.Risks), func(risk Risk) bool { return !risk.CallsForAction }))
		shown = min(len(entries), shownBlocks)
	}
	for _, e := range entries[:shown] {
		p.entry(e)
	}
	p.folded(entries[shown:])
	p.advice(entries[:shown])
	p.pins(r)
	for _, note := range r.Notes {
		p.gap()
		p.say(0, "%s", note)
	}
	p.gap()
	p.tally(entries, found-countArguments(entries), len(r.Notes) > 0)
	_, err := io.WriteString(w, p.String())
	return err
}

func riskyBlocks(risks []Risk) (entries []*riskyBlock) {
	index := map[plan.Address]*riskyBlock{}
	for _, risk := range risks {
		if risk.Kind == RiskUnlockedProvider {
			continue
		}
		block := plan.Address(risk.Address).Block()
		if index[block] == nil {
			index[block] = &riskyBlock{block: block, instances: map[string]bool{}}
			entries = append(entries, index[block])
		}
		e := index[block]
		e.instances[risk.Address] = true
		if !slices.ContainsFunc(e.risks, func(r Risk) bool { return r.Argument == risk.Argument && r.Kind == risk.Kind && r.Value == risk.Value }) {
			e.risks = append(e.risks, risk)
		}
	}
	return entries
}

func (e *riskyBlock) name() string {
	if len(e.instances) == 1 {
		return e.risks[0].Address
	}
	return fmt.Sprintf("%s (%d instances)", e.block, len(e.instances))
}

func (p *auditPage) unlocked(risks []Risk) {
	for _, risk := range risks {
		if risk.Kind == RiskUnlockedProvider {
			p.gap()
			p.say(0, "%s", risk.Address)
			p.say(2, "%s %s", riskKinds[risk.Kind].heading, risk.Advice)
		}
	}
}

func (p *auditPage) entry(e *riskyBlock) {
	p.gap()
	p.say(0, "%s", e.name())
	p.say(2, "%s: %s.", e.risks[0].BlockLocation, e.risks[0].describe())
	for risks := e.risks; len(risks) > 0; {
		kind := risks[0].Kind
		p.say(2, "%s", riskKinds[kind].heading)
		var bare []string
		for _, risk := range risks {
			switch {
			case risk.Kind != kind:
			case risk.Source != "":
				p.say(4, "%s, from %s", risk.Argument, risk.Source)
			case risk.Default != "":
				p.say(4, "%s = %s, but the default is %s already; see `planblame fix`", risk.Argument, risk.Value, risk.Default)
			case risk.Value != "":
				p.say(4, "%s = %s", risk.Argument, risk.Value)
			default:
				bare = append(bare, risk.Argument)
			}
		}
		if len(bare) > 0 {
			p.say(4, "%s", strings.Join(bare, ", "))
		}
		risks = slices.DeleteFunc(slices.Clone(risks), func(r Risk) bool { return r.Kind == kind })
	}
}

func (h Stakes) describe() string {
	var parts []string
	if h.HoldsData {
		parts = append(parts, "likely holds data")
	}
	switch {
	case h.Protected:
		parts = append(parts, "prevent_destroy would stop the plan")
	case h.CreateFirst:
		parts = append(parts, "created before it is destroyed")
	default:
		parts = append(parts, "destroyed before it is created again")
	}
	if h.Dependents > 0 {
		parts = append(parts, words.Count(h.Dependents, "dependent"))
	}
	return strings.Join(parts, "; ")
}

func (p *auditPage) folded(entries []*riskyBlock) {
	if len(entries) == 0 {
		return
	}
	p.gap()
	p.say(0, "Less harmful (--all tells these in full):")
	for _, e := range entries[:min(len(entries), shownFolded)] {
		p.say(2, "%s: %s", e.name(), words.Count(len(e.risks), "argument"))
	}
	if rest := len(entries) - shownFolded; rest > 0 {
		p.say(2, "and %d more", rest)
	}
}

// advice says what to do once for each kind that was shown, likeliest first.
func (p *auditPage) advice(entries []*riskyBlock) {
	var shown []RiskKind
	for _, e := range entries {
		for _, risk := range e.risks {
			if !slices.Contains(shown, risk.Kind) {
				shown = append(shown, risk.Kind)
			}
		}
	}
	if len(shown) == 0 {
		return
	}
	slices.SortFunc(shown, func(a, b RiskKind) int { return cmp.Compare(riskKinds[b].likelihood, riskKinds[a].likelihood) })
	p.gap()
	p.say(0, "What to do:")
	for _, kind := range shown {
		p.WriteString("  - " + strings.Join(Wrap(p.options.complete(riskKinds[kind].advice), auditWidth-4), "\n    ") + "\n")
	}
}

func (p *auditPage) pins(r Audit) {
	if len(r.Pinned) > 0 {
		p.gap()
		p.say(0, "Written, and proved to leave the plan as it was:")
	}
	for i, pin := range r.Pinned {
		if i == 0 || pin.Address != r.Pinned[i-1].Address || pin.File != r.Pinned[i-1].File {
			p.say(2, "%s, in %s", pin.Address, pin.File)
		}
		p.say(4, "+ %s = %s", pin.Argument, pin.Value)
	}
	if len(r.NotPinned) > 0 {
		p.gap()
		p.say(0, "Not written:")
	}
	for _, pin := range r.NotPinned {
		p.say(2, "%s of %s", pin.Argument, pin.Address)
		p.say(4, "%s", pin.Reason)
	}
}

func countArguments(entries []*riskyBlock) (n int) {
	for _, e := range entries {
		n += len(e.risks)
	}
	return n
}

func (p *auditPage) tally(entries []*riskyBlock, remote int, limited bool) {
	switch arguments := countArguments(entries); {
	case arguments > 0:
		p.say(0, "%s of %s could force a replacement with no edit.", words.Count(arguments, "argument"), words.Count(len(entries), "resource"))
	case remote > 0:
		p.say(0, "No argument calls for action.")
	case limited:
		p.say(0, "In what was audited, no argument could force a replacement with no edit.")
	default:
		p.say(0, "No argument was found that could force a replacement with no edit.")
	}
	if remote > 0 {
		p.say(0, "--all also shows %s.", words.Count(remote, "remote risk"))
	}
}
