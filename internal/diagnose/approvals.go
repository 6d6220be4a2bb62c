package diagnose

import (
	"cmp"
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
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/textfile"
)

const defaultWorkspace = "default"

func (c *Case) workspace() string { return cmp.Or(c.Config().Options().Workspace, defaultWorkspace) }

// ApprovalsHome returns the folder that holds a stack's approvals, as seen from the
// repository's top: its own, or the nearest around it that git does not ignore.
func ApprovalsHome(checkout *baseline.Checkout) string {
	home := checkout.Dir
	for home != "." && checkout.Repo.Excludes(home) {
		home = path.Dir(home)
	}
	return home
}

// keptApproval is one file of approvals, as it bears on this stack and workspace.
type keptApproval struct {
	// Approval is this stack's and workspace's if the file has one, and else its first.
	gate.Approval
	// name is as seen from the configuration's folder, and file from the repository's top.
	name, file string
	// unreadable is set when nothing else is known.
	unreadable error
	// change is the one that it names, or nil.
	change *blame.Judgement
	// objection completes "It does not count:", and is empty if it does.
	objection string
	commit    *report.Commit
}

func (a *keptApproval) phrase() string {
	if a.commit == nil {
		return fmt.Sprintf("approved in %s: %s", a.file, a.Reason)
	}
	return fmt.Sprintf("approved by %s in commit %s: %s", a.commit.Author, baseline.Short(a.commit.Hash), a.Reason)
}

func (a *keptApproval) published(secrets *secret.Set) *report.Approval {
	return &report.Approval{File: a.file, Reason: secrets.Redact(a.Reason), Expires: a.Expires.Format(time.DateOnly), Commit: a.commit}
}

// keptApprovals reads the files on disk.
func (c *Case) keptApprovals() (kept []*keptApproval) {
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
		a := &keptApproval{name: path.Join(dir, name), file: path.Join(stack, dir, name)}
		var approvals []gate.Approval
		if approvals, a.unreadable = readApprovals(config.Dir(c.Dir), a.name); a.unreadable == nil {
			a.Approval = approvals[max(0, slices.IndexFunc(approvals, func(a gate.Approval) bool { return a.IsFor(stack, c.workspace()) }))]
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
func (a *keptApproval) isIn(files config.Files) bool {
	approvals, _ := readApprovals(files, a.name)
	return slices.ContainsFunc(approvals, func(other gate.Approval) bool { return other.ID() == a.ID() })
}

// isCommittedAt is stricter than isIn: the reason must be the same too.
func (a *keptApproval) isCommittedAt(repo *git.Repo, commit string) bool {
	approvals, _ := readApprovals(git.Tree{Repo: repo, Commit: commit}, a.file)
	return slices.Contains(approvals, a.Approval)
}

// matchApprovals finds the change that each approval names, and whether it counts.
func (c *Case) matchApprovals() {
	g := c.gating
	if len(c.Judgements) > 0 {
		g.approvals = c.keptApprovals()
	}
	if len(g.approvals) == 0 {
		return
	}
	named := map[string]*blame.Judgement{}
	for _, j := range c.Judgements {
		for _, fingerprint := range append(gate.Aliases(j), c.fingerprint(j)) {
			named[fingerprint] = j
		}
	}
	guess := sync.OnceValue(c.baseWithoutReceipt)
	for _, a := range g.approvals {
		if a.unreadable != nil {
			continue
		}
		a.change = named[a.Fingerprint]
		if a.objection = c.objectionTo(a, guess); a.objection != "" || a.change == nil {
			continue
		}
		a.commit, g.direct[a.change] = c.commitOfApproval(a), a
		// Approving what only follows from a rename does not approve the rename.
		if finding := g.findings[a.change]; finding != nil && a.change.Root == "" {
			g.whole[finding] = a
		}
	}
}

func (c *Case) objectionTo(a *keptApproval, guess func() *baseline.Baseline) string {
	switch {
	case c.Checkout == nil:
		return "an approval has to be committed, and git does not hold this folder"
	case a.Stack != c.Checkout.Dir:
		return fmt.Sprintf("it is for the stack %s, and this is %s", plan.Quote(a.Stack), plan.Quote(c.Checkout.Dir))
	case a.Workspace != c.workspace():
		return fmt.Sprintf("it is for the workspace %s, and this is %s", plan.Quote(a.Workspace), plan.Quote(c.workspace()))
	case a.Expired(c.Gate.Now):
		return "it expired after " + a.Expires.Format(time.DateOnly)
	case !a.isCommittedAt(c.Checkout.Repo, "HEAD"):
		return "it is not committed as it stands"
	}
	return c.appliedPast(a, guess)
}

// commitOfApproval returns the commit that brought the approval as it stands, or
// nil if the clone ends there.
func (c *Case) commitOfApproval(a *keptApproval) (found *report.Commit) {
	repo := c.Checkout.Repo
	for _, commit := range repo.Graph([]string{a.file}) {
		if !a.isCommittedAt(repo, commit.Hash) {
			break
		}
		if repo.IsCut(commit.Hash) {
			return nil
		}
		found = &report.Commit{Hash: commit.Hash, Author: commit.Author}
	}
	return found
}

// approvalNotes says why the approvals that are there leave something blocked.
func (c *Case) approvalNotes(changes []report.Change) (notes []string) {
	if !slices.ContainsFunc(changes, func(change report.Change) bool { return change.Blocked && !change.Unapprovable }) {
		return nil
	}
	for _, a := range c.gathered().approvals {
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
