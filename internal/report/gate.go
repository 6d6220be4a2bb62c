package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// Approval is a committed approval.
type Approval struct {
	// File is as seen from the repository's top.
	File   string `json:"file"`
	Reason string `json:"reason"`
	// Expires is the last day, in UTC.
	Expires string `json:"expires"`
	// Commit is the one that added it, when the clone shows that.
	Commit *Commit `json:"commit,omitzero"`
}

// Loosening is a pending edit of the policy without which changes would be blocked.
type Loosening struct {
	// File is relative to the plan's Dir.
	File      string   `json:"file"`
	Addresses []string `json:"addresses"`
}

// loosening says that pending edits of the policy let changes through, and then which.
func (r Report) loosening() []string {
	passed := 0
	details := r.gather(func(p *Plan) []string {
		if p.Loosened == nil {
			return nil
		}
		passed += len(p.Loosened.Addresses)
		return []string{fmt.Sprintf("Without the edit of %s, the gate would block %s.", p.Loosened.File, someOf(p.Loosened.Addresses))}
	})
	if passed == 0 {
		return nil
	}
	lead := "A pending edit loosens the policy, and lets " + words.Count(passed, "change") + " through."
	return append([]string{lead}, capped(details, shownNames)...)
}

// approveWays gives each stack and workspace the command that approves all that is blocked in it.
func (s summary) approveWays() (ways []way) {
	const reason = " --reason TEXT"
	purpose := "To commit an approval"
	approvable := filter(s.blocked, func(it item) bool { return it.approval() != "" })
	places := distinct(approvable, func(it item) string { return reason + it.plan.approveFlags() })
	if len(places) > shownMembers {
		return []way{{purpose, "planblame approve FINGERPRINT... --stack FOLDER" + reason}}
	}
	for _, place := range places {
		here := filter(approvable, func(it item) bool { return reason+it.plan.approveFlags() == place })
		prints := distinct(here, func(it item) string { return words.Shell(cmp.Or(it.Finding, it.Fingerprint)) })
		if len(prints) > fewFingerprints {
			prints = []string{"FINGERPRINT..."}
		}
		ways = append(ways, way{purpose, "planblame approve " + strings.Join(prints, " ") + here[0].plan.approveFlags() + reason})
		purpose = "And"
	}
	return ways
}

// approveFlags makes the command the same from any folder of the repository.
func (p *Plan) approveFlags() (flags string) {
	if p.Dir != "" && p.Dir != "." {
		flags += " --stack " + words.Shell(p.Dir)
	}
	if p.Workspace != "" {
		flags += " --workspace " + words.Shell(p.Workspace)
	}
	return flags
}

// hasOwnApproval reports whether showing c beneath root would hide who approved it.
func (c *Change) hasOwnApproval(root *Change) bool { return c.Approval != nil && c.Gate != root.Gate }
