package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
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

// byVerdict splits changes into unrequested, unknown and requested ones.
func byVerdict(items []item) (unasked, open, asked []item) {
	return filter(items, func(it item) bool { return it.Verdict == Unrequested }),
		filter(items, func(it item) bool { return it.Verdict != Unrequested && it.Verdict != Requested }),
		filter(items, func(it item) bool { return it.Verdict == Requested })
}

// tally counts every change.
func (s summary) tally() string {
	where := ""
	if len(s.Plans) > 1 {
		where = " in " + words.Count(len(s.Plans), "plan")
	}
	if len(s.upgrades()) > 0 {
		where += " from the upgrade"
	}
	switch {
	case len(s.items) == 0 && s.Failed(), len(s.items) == 0 && s.Blocked():
		// A version that rejects the configuration made no plan.
		return ""
	case len(s.items) == 0:
		return "No changes" + where + "."
	case len(s.items) == len(s.blocked) && where == "":
		// The blockage has counted them.
		return ""
	}
	unasked, open, asked := byVerdict(s.items)
	var parts []string
	add := func(items []item, phrase string) {
		if len(items) > 0 {
			parts = append(parts, words.Number(len(items))+phrase)
		}
	}
	if len(unasked) == len(s.items) && where == "" {
		return words.Count(len(s.items), "change") + " that nobody asked for."
	}
	add(unasked, " that nobody asked for")
	add(open, " unknown")
	add(asked, " asked for")
	return words.Count(len(s.items), "change") + where + ": " + strings.Join(parts, ", ") + "."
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
	return fmt.Sprintf("Failed: %s of %s cannot pass the check.", words.Number(failed), words.Count(len(s.Plans), "plan"))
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
		parts = append(parts, "an upgrade that raises "+words.Count(n, "error"))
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
	case s.Blocked(), slices.ContainsFunc(s.Plans, func(p Plan) bool { return p.isRefused() }):
		return ""
	case s.enforcing:
		return "Nothing is blocked."
	}
	return "`planblame check` would block nothing."
}

// way is one way on from a blocked plan. Its command is there to be copied.
type way struct{ purpose, command string }

// fixWays gives each stack in which something unasked is blocked its command.
func (s summary) fixWays() (ways []way) {
	unasked := filter(s.blocked, func(it item) bool { return it.Verdict != Requested && it.plan.Upgrade == nil })
	commands := distinct(unasked, func(it item) string { return it.plan.fixCommand() })
	if len(commands) > shownMembers {
		return []way{{"To list the commands that find and prove fixes", "--format json"}}
	}
	purpose := "To find and prove a fix"
	for _, command := range commands {
		ways, purpose = append(ways, way{purpose, command}), "And"
	}
	return ways
}

// flagWays is for whoever runs the command. The reader of a pull request cannot pass a flag.
func (s summary) flagWays() []way {
	switch prints := distinct(s.blocked, item.approval); {
	case len(prints) > fewFingerprints:
		return nil
	case len(prints) > 0 && len(s.blocked) == 1:
		return []way{{"To let it through", "--approve " + prints[0]}}
	case len(prints) > 0:
		return []way{{"To let them through", "--approve " + strings.Join(prints, ",")}}
	}
	return nil
}

func (s summary) ways(byFlag []way) []way {
	ways := s.fixWays()
	if len(distinct(s.blocked, item.approval)) > fewFingerprints {
		ways = append(ways, way{"To list the fingerprints", "--format json"})
	}
	ways = append(ways, byFlag...)
	excluding := slices.DeleteFunc(slices.Clone(s.Plans), func(p Plan) bool { return p.Exclude == "" || p.isRefused() })
	if len(excluding) > shownMembers {
		ways, excluding = append(ways, way{"To list the commands that apply the rest", "--format json"}), nil
	}
	for _, p := range excluding {
		ways = append(ways, way{joinNonEmpty(" of ", "To apply the rest", s.stackName(&p)), p.Exclude})
	}
	return append(ways, s.approveWays()...)
}
