package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/textfile"
)

// EnforceVariable names the environment variable that --enforce adds to.
const EnforceVariable = "PLANBLAME_ENFORCE"

// Gate returns the gate for a folder, and the repository's policy file: the one
// named, or the nearest up to the repository's top.
func (s *Session) Gate(dir string) (g gate.Gate, file string, err error) {
	g = gate.Gate{Approved: s.Approve, Now: s.Now}
	if file = cmp.Or(s.Policy, findPolicy(dir, gate.PolicyFile)); file != "" {
		if g.Policy, err = readPolicy(file); err != nil {
			return g, file, err
		}
	}
	g.Policy.FailOn = cmp.Or(s.FailOn, g.Policy.FailOn)
	// All count, since a pull request may be able to edit the command line.
	files := slices.Clone(s.Enforce)
	if inherited := s.Env.Get(EnforceVariable); inherited != "" {
		files = append(files, inherited)
	}
	for _, enforced := range slices.Compact(files) {
		if enforced == "" {
			return g, file, errors.New("--enforce is empty, as when a variable is not set; name the policy's file, or leave the flag out")
		}
		policy, err := readEnforced(enforced, dir)
		if err != nil {
			return g, file, err
		}
		g.Enforced, g.Policy.Receipt = append(g.Enforced, policy), cmp.Or(policy.Receipt, g.Policy.Receipt)
	}
	return g, file, nil
}

func readPolicy(file string) (gate.Policy, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return gate.Policy{}, fmt.Errorf("cannot read the policy: %w; check the path, which starts from the current folder", err)
	}
	return gate.ParsePolicy(file, textfile.Decode(content))
}

// readEnforced refuses a file that lies in the repository around dir, or is reached through it.
func readEnforced(file, dir string) (gate.Policy, error) {
	top := paths.Repository(realPath(dir))
	if top != "" && slices.ContainsFunc(waypoints(file), func(step string) bool { return step != top && paths.Within(top, step) }) {
		return gate.Policy{}, fmt.Errorf("the enforced policy %s is inside the repository, where a pull request can edit it; keep it outside %s", file, top)
	}
	return readPolicy(file)
}

// realPath returns the absolute path past every link, as far as it exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// waypoints returns where a file really is, and where each name on the way to it
// is. One of those may be a link.
func waypoints(file string) []string {
	steps := []string{realPath(file)}
	for path, _ := filepath.Abs(file); path != filepath.Dir(path); path = filepath.Dir(path) {
		steps = append(steps, filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path)))
	}
	return steps
}

// findPolicy goes up only inside a repository, so that a stray file in a home
// or temporary folder cannot open the gate.
func findPolicy(dir, name string) string {
	dir, _ = filepath.Abs(dir)
	for top := cmp.Or(paths.Repository(dir), dir); ; dir = filepath.Dir(dir) {
		if file := filepath.Join(dir, name); paths.Exists(file) {
			return file
		}
		if dir == top {
			return ""
		}
	}
}

func loadGate(_ context.Context, d *Dossier) (err error) {
	dir := cmp.Or(d.Dir, d.Options.Dir, ".")
	if d.Gate, d.PolicyFile, err = d.session.Gate(dir); err != nil {
		return err
	}
	if d.PolicyFile != "" {
		d.PolicyFile, _ = filepath.Abs(d.PolicyFile)
	} else if undotted := strings.TrimPrefix(gate.PolicyFile, "."); findPolicy(dir, undotted) != "" {
		d.notes.add("%s is not read. Rename it to %s, or name it with --policy.", undotted, gate.PolicyFile)
	}
	d.Evidence = d.Under(d.Gate, d.PolicyFile)
	if own := d.Gate.Policy; len(d.Gate.Enforced) > 0 && len(d.Plan.Changes) > 0 && len(own.OwnModules)+len(own.BuildOutputs) > 0 {
		d.notes.add("A policy is enforced, so own_modules and build_outputs count only there, and not in the repository's.")
	}
	if d.Receipt != nil && d.Gate.RefusesCommittedReceipts() && isCommitted(d, d.ReceiptPath()) {
		return refuseReceiptFile(d)
	}
	return nil
}

// refuseReceiptFile leaves only the receipt in the state, if there is one.
func refuseReceiptFile(d *Dossier) (err error) {
	d.notes.add("The receipt %s was not used: git holds it, and the policy refuses such receipts. Keep it in the state, with --receipt-in-state.", paths.Name(d.Dir, d.ReceiptPath()))
	if d.Receipt, err = (receiptSearch{d, d.Config().Options().Workspace}).inState(); err != nil && !d.Options.Recording {
		return err
	}
	// The variable files were inferred with the receipt's help.
	d.VarFiles, d.rivalVarFiles = nil, nil
	loaded, mismatch := d.loader().loadFolder(d.Dir)
	if loaded == nil {
		return fmt.Errorf("the folder changed while it was read; run the command again. %s", mismatch)
	}
	return evaluateFolder(d, loaded)
}

// isCommitted reports whether a commit can decide what a path holds: git has the
// file, a link on the way to it, or a submodule around it. If git fails, it may.
func isCommitted(d *Dossier, file string) bool {
	if d.Checkout == nil {
		return d.GitFailure != nil && paths.Exists(file)
	}
	steps := waypoints(file)
	for name := range d.Checkout.Repo.Tracked {
		if slices.Contains(steps, paths.Resolve(d.Checkout.Repo.Top, name)) {
			return true
		}
	}
	return false
}

// Under returns the evidence with the requests that a gate's policy file grants. Its build outputs
// are named from the configuration's folder and from the file's: for an enforced policy, the repository's top.
func (d *Dossier) Under(g gate.Gate, file string) facts.Evidence {
	home := filepath.Dir(file)
	if len(g.Enforced) > 0 {
		home = cmp.Or(paths.Repository(d.Dir), d.Dir)
	}
	evidence := d.Evidence
	evidence.OwnsModule = g.OwnsModule
	evidence.IsBuildOutput = func(name string) bool { return g.IsBuildOutput(name, paths.Name(home, paths.Resolve(d.Dir, name))) }
	return evidence
}
