package clearance

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// ApprovalsHome returns the folder that holds a stack's approvals, as seen from the
// repository's top: its own, or the nearest around it that git does not ignore.
func ApprovalsHome(checkout *baseline.Checkout) string {
	home := checkout.Dir
	for home != "." && checkout.Repo.Excludes(home) {
		home = path.Dir(home)
	}
	return home
}

// Approval is one file of approvals, as it bears on this stack and workspace.
type Approval struct {
	// Approval is this stack's and workspace's if the file has one, and else its first.
	gate.Approval
	// File is as seen from the repository's top, and name from the configuration's folder.
	File, name string
	// Commit brought it as it stands. It is nil if the clone ends before that.
	Commit *git.Commit
	// unreadable is set when nothing else is known.
	unreadable error
	// change is the one that it names, or nil.
	change *blame.Judgement
	// objection completes "It does not count:", and is empty if it does.
	objection string
}

func (a *Approval) phrase() string {
	if a.Commit == nil {
		return fmt.Sprintf("approved in %s: %s", a.File, a.Reason)
	}
	return fmt.Sprintf("approved by %s in commit %s: %s", a.Commit.Author, baseline.Short(a.Commit.Hash), a.Reason)
}

// keptApprovals reads the files on disk.
func keptApprovals(c *diagnose.Case) (kept []*Approval) {
	if c.Dir == "" {
		return nil
	}
	stack, dir := ".", gate.ApprovalsDir
	if c.Checkout != nil {
		stack = c.Checkout.Dir
		dir = path.Join(paths.Name(stack, ApprovalsHome(c.Checkout)), dir)
	}
	names, _ := config.Dir(c.Dir).ReadDir(dir)
	for _, name := range names {
		if path.Ext(name) != ".hcl" {
			continue
		}
		a := &Approval{name: path.Join(dir, name), File: path.Join(stack, dir, name)}
		var approvals []gate.Approval
		if approvals, a.unreadable = readApprovals(config.Dir(c.Dir), a.name); a.unreadable == nil {
			a.Approval = approvals[max(0, slices.IndexFunc(approvals, func(a gate.Approval) bool { return a.IsFor(stack, c.Workspace()) }))]
		}
		kept = append(kept, a)
	}
	return kept
}

func readApprovals(files config.Files, name string) ([]gate.Approval, error) {
	content, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return gate.ParseApprovals(name, textfile.Decode(content))
}

// isIn reports whether a version of the configuration's folder has the approval.
func (a *Approval) isIn(files config.Files) bool {
	approvals, _ := readApprovals(files, a.name)
	return slices.ContainsFunc(approvals, func(other gate.Approval) bool { return other.ID() == a.ID() })
}

// isCommittedAt is stricter than isIn: the reason must be the same too.
func (a *Approval) isCommittedAt(repo *git.Repo, commit string) bool {
	approvals, _ := readApprovals(git.Tree{Repo: repo, Commit: commit}, a.File)
	return slices.Contains(approvals, a.Approval)
}

// matchApprovals finds the change that each approval names, and whether it counts.
func (g *Clearance) matchApprovals() {
	c := g.c
	if len(c.Judgements) > 0 {
		g.approvals = keptApprovals(c)
	}
	if len(g.approvals) == 0 {
		return
	}
	named := map[string]*blame.Judgement{}
	for _, j := range c.Judgements {
		for _, fingerprint := range append(gate.Aliases(j), g.Fingerprint(j)) {
			named[fingerprint] = j
		}
	}
	for _, finding := range g.findings {
		named[finding.Fingerprint(g.Fingerprint)] = finding.Members[0]
	}
	guess := sync.OnceValue(c.BaseWithoutReceipt)
	for _, a := range g.approvals {
		if a.unreadable != nil {
			continue
		}
		a.change = named[a.Fingerprint]
		if a.objection = objectionTo(c, a, guess); a.objection != "" || a.change == nil {
			continue
		}
		a.Commit, g.direct[a.change] = commitOfApproval(c, a), a
		// Approving what only follows from a rename does not approve the rename.
		if finding := g.findings[a.change]; finding != nil && a.change.Root == "" {
			g.whole[finding] = a
		}
	}
}

func objectionTo(c *diagnose.Case, a *Approval, guess func() *baseline.Baseline) string {
	switch {
	case c.Checkout == nil:
		return "an approval has to be committed, and git does not hold this folder"
	case a.Stack != c.Checkout.Dir:
		return fmt.Sprintf("it is for the stack %s, and this is %s", plan.Quote(a.Stack), plan.Quote(c.Checkout.Dir))
	case a.Workspace != c.Workspace():
		return fmt.Sprintf("it is for the workspace %s, and this is %s", plan.Quote(a.Workspace), plan.Quote(c.Workspace()))
	case a.Expired(c.Gate.Now):
		return "it expired after " + a.Expires.Format(time.DateOnly)
	case !a.isCommittedAt(c.Checkout.Repo, "HEAD"):
		return "it is not committed as it stands"
	}
	return appliedPast(c, a, guess)
}

// commitOfApproval returns the commit that brought the approval as it stands, or
// nil if the clone ends there.
func commitOfApproval(c *diagnose.Case, a *Approval) (found *git.Commit) {
	repo := c.Checkout.Repo
	for _, commit := range repo.Graph([]string{a.File}) {
		if !a.isCommittedAt(repo, commit.Hash) {
			break
		}
		if repo.IsCut(commit.Hash) {
			return nil
		}
		found = &commit
	}
	return found
}

// approvalNotes says why the approvals that are there leave something blocked.
func (g *Clearance) approvalNotes() (notes []string) {
	awaitsApproval := func(j *blame.Judgement) bool {
		decision := g.Decide(j)
		return decision.Blocked && !decision.Final
	}
	if len(g.approvals) == 0 || !slices.ContainsFunc(g.c.Judgements, awaitsApproval) {
		return nil
	}
	for _, a := range g.approvals {
		switch {
		case a.unreadable != nil:
			notes = append(notes, fmt.Sprintf("An approval cannot be read, so it does not count: %s. Delete it, and approve again.", strings.TrimSuffix(a.unreadable.Error(), ".")))
		case a.change != nil && a.objection != "":
			notes = append(notes, fmt.Sprintf("The approval %s does not count: %s.", a.name, a.objection))
		case a.change == nil && a.objection == "":
			notes = append(notes, fmt.Sprintf("The approval %s names no change of this plan. A change that differs in any value has another fingerprint.", a.name))
		}
	}
	return notes
}
