package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// approvalDays is long enough for a review, and over before next month.
const approvalDays = 14

type approveRun struct {
	*app
	flags
	reason, expires, stack, workspaceName string
}

func (a *app) approveCommand() *cobra.Command {
	run := approveRun{app: a}
	cmd := &cobra.Command{
		Use:   "approve FINGERPRINT... --reason TEXT [flags]",
		Short: "Write an approval of a blocked change, to commit beside the edit",
		Long: "Write an approval of a blocked change into " + gate.ApprovalsDir + `. It counts once
it is committed, for one stack and workspace, until an apply has gone past it or
it expires. Expired approvals are removed on the way.`,
		Example: `  planblame approve 7c1e90d4a2b6 --reason "The outage is announced."`,
	}
	run.add(cmd, []string{"dir"})
	cmd.Flags().StringVar(&run.reason, "reason", "", "the `text` that the report shows beside your name; required")
	cmd.Flags().StringVar(&run.expires, "expires", "", fmt.Sprintf("the last `day`, in UTC, as in 2031-06-30 (default: in %d days)", approvalDays))
	cmd.Flags().StringVar(&run.stack, "stack", "", "the configuration's `folder` as seen from the repository's top, in place of --dir")
	cmd.Flags().StringVar(&run.workspaceName, "workspace", "", "the workspace's `name` (default: the selected one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run.Now = time.Now().UTC()
		return run.approve(cmd.Context(), strings.FieldsFunc(strings.Join(args, ","), func(c rune) bool { return c == ',' }))
	}
	return cmd
}

func (r *approveRun) approve(ctx context.Context, fingerprints []string) error {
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
	approval.Workspace = cmp.Or(r.workspaceName, engine.LayoutOf(paths.Resolve(top, checkout.Dir), r.env).Workspace)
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
		r.progress("Wrote %s.", paths.Name(here, paths.Resolve(files.dir, name)))
	}
	for _, name := range slices.Sorted(maps.Keys(files.held)) {
		if live := slices.DeleteFunc(slices.Clone(files.held[name]), func(a gate.Approval) bool { return a.Expired(r.Now) }); len(live) < len(files.held[name]) {
			if err := files.write(name, live); err != nil {
				return err
			}
			r.progress("Removed the expired approval %s.", files.fingerprint(name))
		}
	}
	r.progress("Commit it to approve the change in the stack %s, workspace %s, until %s.", plan.Quote(approval.Stack), plan.Quote(approval.Workspace), approval.Expires.Format(time.DateOnly))
	if checkout.Repo.Excludes(path.Join(home, gate.ApprovalFile(approval.Fingerprint))) {
		r.progress("git ignores it. Add it with `git add --force`, or let .gitignore leave %s alone.", gate.ApprovalsDir)
	}
	return nil
}

// draft checks the arguments, and returns what the approvals have in common.
func (r *approveRun) draft(fingerprints []string) (a gate.Approval, err error) {
	if at := slices.IndexFunc(fingerprints, func(text string) bool { return !gate.IsFingerprint(text) }); at >= 0 {
		return a, fmt.Errorf("%s is not a fingerprint; copy the command from the end of the blocked report", plan.Quote(fingerprints[at]))
	}
	a.Reason, a.Written = strings.ToValidUTF8(strings.TrimSpace(r.reason), "\uFFFD"), r.Now.Format("2006-01-02T15:04:05.000Z")
	a.Expires, err = time.Parse(time.DateOnly, cmp.Or(r.expires, r.Now.AddDate(0, 0, approvalDays).Format(time.DateOnly)))
	switch {
	case len(fingerprints) == 0:
		return a, errors.New("approve takes the fingerprints of blocked changes; copy the command from the end of the blocked report")
	case a.Reason == "":
		return a, errors.New("an approval needs a reason, which reviewers and the report see; add --reason TEXT")
	case err != nil:
		return a, fmt.Errorf("--expires %s is not a date; write it as in 2031-06-30", plan.Quote(r.expires))
	case a.Expired(r.Now):
		return a, fmt.Errorf("--expires %s is over already; give today or a later day", r.expires)
	}
	return a, nil
}

// checkout opens the stack that the flags name.
func (r *approveRun) checkout(ctx context.Context, checkouts *baseline.Checkouts) (*baseline.Checkout, error) {
	dir := realFolder(cmp.Or(r.Dir, "."))
	top := paths.Repository(dir)
	if top == "" {
		return nil, fmt.Errorf("%s is not in a git repository, and an approval counts only when committed; run this in the configuration's folder, or without git give `check` the flag --approve FINGERPRINT", dir)
	}
	if r.stack != "" {
		dir = paths.Resolve(top, r.stack)
	}
	names, _ := config.Dir(dir).ReadDir(".")
	// Terragrunt generates a stack's units, so this checkout may lack the folder.
	generated := folders.Through(r.stack, folders.TerragruntStack)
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

// approvalFiles is the approvals that one folder holds, by their file's name in it.
type approvalFiles struct {
	dir  string
	held map[string][]gate.Approval
}

func (f *approvalFiles) fingerprint(name string) string {
	return strings.TrimSuffix(path.Base(name), ".hcl")
}

// read passes over a file that it cannot read, unless that one is about to be written.
func (f *approvalFiles) read(writing []string) error {
	f.held = map[string][]gate.Approval{}
	names, err := config.Dir(f.dir).ReadDir(gate.ApprovalsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range names {
		name = path.Join(gate.ApprovalsDir, name)
		content, err := config.Dir(f.dir).ReadFile(name)
		if err == nil {
			f.held[name], err = gate.ParseApprovals(name, textfile.Decode(content))
		}
		if err != nil && slices.Contains(writing, f.fingerprint(name)) {
			return fmt.Errorf("%w; mend or delete that file, and approve again", err)
		}
	}
	return nil
}

func (f *approvalFiles) write(name string, approvals []gate.Approval) error {
	if f.held[name] = approvals; len(approvals) == 0 {
		return os.Remove(paths.Resolve(f.dir, name))
	}
	return atomicfile.Write(paths.Resolve(f.dir, name), gate.FormatApprovals(approvals))
}
