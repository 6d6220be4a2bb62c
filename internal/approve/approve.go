// Package approve writes the files of approvals. diagnose/clearance says which of them count.
package approve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

// DefaultDays is long enough for a review, and over before next month.
const DefaultDays = 14

// Request holds the command's flags as they were given.
type Request struct {
	Dir, Stack, Workspace string
	Reason, Expires       string
	Env                   process.Env
	// Now is in UTC.
	Now      time.Time
	Progress func(format string, arguments ...any)
}

// Run writes an approval of each fingerprint, and removes those that have expired.
func Run(ctx context.Context, r Request, fingerprints []string) error {
	approval, err := r.draft(fingerprints)
	if err != nil {
		return err
	}
	var checkouts baseline.Checkouts
	defer checkouts.Close()
	checkout, err := r.checkout(ctx, &checkouts)
	if err != nil {
		return err
	}
	top := checkout.Repo.Top
	approval.Stack = checkout.Dir
	approval.Workspace = cmp.Or(r.Workspace, engine.LayoutOf(paths.Resolve(top, checkout.Dir), r.Env).Workspace)
	home := clearance.ApprovalsHome(checkout)
	files := approvalFiles{dir: paths.Resolve(top, home)}
	if err := files.read(fingerprints); err != nil {
		return err
	}
	here := realFolder(".")
	for _, fingerprint := range slices.Compact(slices.Sorted(slices.Values(fingerprints))) {
		approval.Fingerprint = fingerprint
		name := gate.ApprovalFile(fingerprint)
		others := slices.DeleteFunc(files.held[name], func(a gate.Approval) bool { return a.IsFor(approval.Stack, approval.Workspace) })
		if err := files.write(name, append(others, approval)); err != nil {
			return err
		}
		r.Progress("Wrote %s.", paths.Name(here, paths.Resolve(files.dir, name)))
	}
	for _, name := range slices.Sorted(maps.Keys(files.held)) {
		if live := slices.DeleteFunc(slices.Clone(files.held[name]), func(a gate.Approval) bool { return a.Expired(r.Now) }); len(live) < len(files.held[name]) {
			if err := files.write(name, live); err != nil {
				return err
			}
			r.Progress("Removed the expired approval %s.", files.fingerprint(name))
		}
	}
	r.Progress("Commit it to approve the change in the stack %s, workspace %s, until %s.", plan.Quote(approval.Stack), plan.Quote(approval.Workspace), approval.Expires.Format(time.DateOnly))
	if checkout.Repo.Excludes(path.Join(home, gate.ApprovalFile(approval.Fingerprint))) {
		r.Progress("git ignores it. Add it with `git add --force`, or let .gitignore leave %s alone.", gate.ApprovalsDir)
	}
	return nil
}

// draft checks the arguments, and returns what the approvals have in common.
func (r Request) draft(fingerprints []string) (a gate.Approval, err error) {
	if at := slices.IndexFunc(fingerprints, func(text string) bool { return !gate.IsFingerprint(text) }); at >= 0 {
		return a, fmt.Errorf("%s is not a fingerprint; copy the command from the end of the blocked report", plan.Quote(fingerprints[at]))
	}
	a.Reason, a.Written = strings.ToValidUTF8(strings.TrimSpace(r.Reason), "\uFFFD"), r.Now.Format("2006-01-02T15:04:05.000Z")
	a.Expires, err = time.Parse(time.DateOnly, cmp.Or(r.Expires, r.Now.AddDate(0, 0, DefaultDays).Format(time.DateOnly)))
	switch {
	case len(fingerprints) == 0:
		return a, errors.New("approve takes the fingerprints of blocked changes; copy the command from the end of the blocked report")
	case a.Reason == "":
		return a, errors.New("an approval needs a reason, which reviewers and the report see; add --reason TEXT")
	case err != nil:
		return a, fmt.Errorf("--expires %s is not a date; write it as in 2031-06-30", plan.Quote(r.Expires))
	case a.Expired(r.Now):
		return a, fmt.Errorf("--expires %s is over already; give today or a later day", r.Expires)
	}
	return a, nil
}

// checkout opens the stack that the flags name.
func (r Request) checkout(ctx context.Context, checkouts *baseline.Checkouts) (*baseline.Checkout, error) {
	dir := realFolder(cmp.Or(r.Dir, "."))
	top := paths.Repository(dir)
	if top == "" {
		return nil, fmt.Errorf("%s is not in a git repository, and an approval counts only when committed; run this in the configuration's folder, or without git give `check` the flag --approve FINGERPRINT", dir)
	}
	if r.Stack != "" {
		dir = paths.Resolve(top, r.Stack)
	}
	names, _ := config.Dir(dir).ReadDir(".")
	// Terragrunt generates a stack's units, so this checkout may lack the folder.
	generated := folders.Through(r.Stack, folders.TerragruntStack)
	holdsStack := generated || engine.IsUnit(dir) || slices.ContainsFunc(names, config.IsSource)
	if !holdsStack || !paths.Within(top, dir) {
		return nil, fmt.Errorf("%s holds no configuration of this repository; run this in the configuration's folder, or give --dir", dir)
	}
	return checkouts.Open(ctx, dir)
}

func realFolder(dir string) string {
	dir, _ = filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir)
}
