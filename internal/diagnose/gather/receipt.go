package gather

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

// KeyVariable names the environment variable with the key that guards the
// digests of secrets in a receipt.
const KeyVariable = "PLANBLAME_KEY"

// ReceiptPath returns where the workspace's receipt is, or would be.
func (d *Dossier) ReceiptPath() string {
	return receiptSearch{d, d.Config().Options().Workspace}.path()
}

// receiptSearch looks for the receipt of one workspace.
type receiptSearch struct {
	d         *Dossier
	workspace string
}

func (s receiptSearch) path() string {
	name := url.PathEscape(s.workspace) + ".receipt.json"
	given := s.d.Options.Receipt
	if paths.IsDir(given) {
		return filepath.Join(given, s.d.Unit, name)
	}
	if given != "" {
		return given
	}
	return filepath.Join(s.d.Dir, ".planblame", name)
}

// readReceipt sets Receipt if there is one of the plan's state. Where a flag names
// the base, nothing is said of it.
func readReceipt(d *Dossier, workspace string) (err error) {
	notes := d.notes
	d.Receipt, err = receiptSearch{d, workspace}.matching()
	switch {
	case d.Options.NamesBase():
		d.notes = notes
	case err != nil && !d.Options.Recording:
		return err
	}
	return nil
}

// matching takes the state's receipt, unless the file's is of a later apply.
func (s receiptSearch) matching() (*receipt.Receipt, error) {
	findEntry(s.d)
	r, err := s.inState()
	if err != nil {
		return nil, err
	}
	if r == nil || !r.IsCurrent() {
		filed, err := s.inFile()
		switch {
		case err != nil:
			return r, err
		case r == nil, filed != nil && filed.Serial > r.Serial:
			r = filed
		}
	}
	if r == nil {
		noteUnseenEntry(s.d)
		return nil, nil
	}
	if !r.KnowsContent() && !r.IsCurrent() {
		s.d.notes.add("Plan JSON has no serial to check the receipt by, so it counts as a guess. Give the saved plan too, with --saved-plan.")
	}
	if r.LacksKey() {
		s.d.notes.add("The receipt has digests of secrets, which need the same %s as when it was written.", KeyVariable)
	}
	return r, nil
}

// LendReceipt gives an encrypted or remote plan, whose own copy of the state cannot
// be read, the receipt in a pulled state.
func LendReceipt(p *plan.Plan, pulled []byte) {
	state, _ := planjson.ReadState(pulled)
	if entry := state.Object(receipt.EntryAddress); entry != nil && p.State != nil {
		p.State.Objects[entry.Address], p.State.Lineage, p.State.Serial = entry, state.Lineage, state.Serial
	}
}

// findEntry takes the receipt's entry out of the plan's state.
func findEntry(d *Dossier) {
	if d.Entry = receipt.TakeFrom(d.Plan.State); d.Saved != nil {
		d.Entry = d.Saved.Receipt
	}
}

func noteUnseenEntry(d *Dossier) {
	if d.Saved != nil || d.Options.Planned || len(d.Plan.Changes) == 0 {
		return
	}
	if g, _, _ := d.session.Gate(d.Dir); g.Policy.Receipt == gate.ReceiptInState {
		d.notes.add("The receipt is kept in the state, and only a saved plan shows it. Give that as the PLAN, or with --saved-plan.")
	}
}

func (s receiptSearch) inState() (*receipt.Receipt, error) {
	if s.d.Entry == "" {
		return nil, nil
	}
	r, err := s.d.Entry.Unpack(s.d.Options.Env.Get(KeyVariable))
	if err != nil {
		return nil, fmt.Errorf("the receipt in the state cannot be used: %w", err)
	}
	return s.ifMatching(r, "in the state"), nil
}

func (s receiptSearch) inFile() (*receipt.Receipt, error) {
	path := s.path()
	shown := path
	if s.d.Options.Receipt == "" {
		shown = paths.Name(s.d.Dir, path)
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if s.d.Options.Receipt != "" && s.d.Entry == "" {
			s.d.notes.add("There is no receipt at %s yet. `planblame apply` and `planblame record` write one.", shown)
		}
		return nil, nil
	}
	var r *receipt.Receipt
	if err == nil {
		r, err = receipt.Parse(content, s.d.Options.Env.Get(KeyVariable))
	}
	if err != nil {
		return nil, fmt.Errorf("the receipt %s cannot be used: %w", shown, err)
	}
	return s.ifMatching(r, shown), nil
}

// ifMatching returns the receipt if it is of the plan's state, and else notes why not.
func (s receiptSearch) ifMatching(r *receipt.Receipt, shown string) *receipt.Receipt {
	identifyLocalState(s.d)
	if mismatch := r.Match(s.d.Plan, s.workspace); mismatch != "" {
		s.d.notes.add("The receipt %s %s. It was not used; `planblame record` after an apply writes a new one.", shown, mismatch)
		return nil
	}
	return r
}

// noteStaleReceipt is for when the receipt does not speak for some object in the plan.
func noteStaleReceipt(d *Dossier) {
	if d.Receipt != nil && !d.Receipt.IsCurrent() {
		d.notes.add("The receipt is stale for some objects: something else has written them since. For those, the base is a guess; `planblame record` after an apply writes a new receipt.")
	}
}

// identifyLocalState takes the lineage and serial that plan JSON lacks from the
// state file, where the backend is the default one.
func identifyLocalState(d *Dossier) {
	layout := engine.LayoutOf(d.Dir, d.Options.Env)
	if d.Plan.State == nil || d.Plan.State.Lineage != "" || paths.Exists(filepath.Join(layout.DataDir, "terraform.tfstate")) {
		return
	}
	dir := layout.WorkDir
	if layout.Workspace != DefaultWorkspace {
		dir = filepath.Join(dir, folders.Workspaces, layout.Workspace)
	}
	content, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if state, err := planjson.ReadState(content); err == nil {
		d.Plan.State.Lineage, d.Plan.State.Serial = state.Lineage, state.Serial
	}
}
