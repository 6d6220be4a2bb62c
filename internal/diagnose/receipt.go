package diagnose

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/planblame/planblame/internal/engine"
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
func (c *Case) ReceiptPath() string { return c.receiptPath(c.Config().Options().Workspace) }

func (c *Case) receiptPath(workspace string) string {
	name := url.PathEscape(workspace) + ".receipt.json"
	given := c.session.Receipt
	if paths.IsDir(given) {
		return filepath.Join(given, c.Unit, name)
	}
	if given != "" {
		return given
	}
	return filepath.Join(c.Dir, ".planblame", name)
}

// readReceipt sets Receipt if there is one of the plan's state. Where a flag names
// the base, nothing is said of it.
func (c *Case) readReceipt(workspace string) (err error) {
	notes := c.Notes
	c.Receipt, err = c.matchingReceipt(workspace)
	switch {
	case c.session.Base != "" || c.session.BaseDir != "":
		c.Notes = notes
	case err != nil && !c.session.Recording:
		return err
	}
	return nil
}

// matchingReceipt takes the state's receipt, unless the file's is of a later apply.
func (c *Case) matchingReceipt(workspace string) (*receipt.Receipt, error) {
	c.findEntry()
	r, err := c.receiptInState(workspace)
	if err != nil {
		return nil, err
	}
	if r == nil || !r.IsCurrent() {
		filed, err := c.receiptInFile(workspace)
		switch {
		case err != nil:
			return r, err
		case r == nil, filed != nil && filed.Serial > r.Serial:
			r = filed
		}
	}
	if r == nil {
		c.noteUnseenEntry()
		return nil, nil
	}
	if !r.KnowsContent() && !r.IsCurrent() {
		c.Note("Plan JSON has no serial to check the receipt by, so it counts as a guess. Give the saved plan too, with --saved-plan.")
	}
	if r.LacksKey() {
		c.Note("The receipt has digests of secrets, which need the same %s as when it was written.", KeyVariable)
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
func (c *Case) findEntry() {
	if c.entry = receipt.TakeFrom(c.Plan.State); c.Saved != nil {
		c.entry = c.Saved.Receipt
	}
}

func (c *Case) noteUnseenEntry() {
	if c.Saved != nil || c.session.Planned || len(c.Plan.Changes) == 0 {
		return
	}
	if g, _, _ := c.session.Gate(c.Dir); g.Policy.Receipt == gate.ReceiptInState {
		c.Note("The receipt is kept in the state, and only a saved plan shows it. Give that as the PLAN, or with --saved-plan.")
	}
}

func (c *Case) receiptInState(workspace string) (*receipt.Receipt, error) {
	if c.entry == "" {
		return nil, nil
	}
	r, err := c.entry.Unpack(c.session.Env.Get(KeyVariable))
	if err != nil {
		return nil, fmt.Errorf("the receipt in the state cannot be used: %w", err)
	}
	return c.ifMatching(r, "in the state", workspace), nil
}

func (c *Case) receiptInFile(workspace string) (*receipt.Receipt, error) {
	path := c.receiptPath(workspace)
	shown := path
	if c.session.Receipt == "" {
		shown = paths.Name(c.Dir, path)
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if c.session.Receipt != "" && c.entry == "" {
			c.Note("There is no receipt at %s yet. `planblame apply` and `planblame record` write one.", shown)
		}
		return nil, nil
	}
	var r *receipt.Receipt
	if err == nil {
		r, err = receipt.Parse(content, c.session.Env.Get(KeyVariable))
	}
	if err != nil {
		return nil, fmt.Errorf("the receipt %s cannot be used: %w", shown, err)
	}
	return c.ifMatching(r, shown, workspace), nil
}

// ifMatching returns the receipt if it is of the plan's state, and else notes why not.
func (c *Case) ifMatching(r *receipt.Receipt, shown, workspace string) *receipt.Receipt {
	c.identifyLocalState()
	if mismatch := r.Match(c.Plan, workspace); mismatch != "" {
		c.Note("The receipt %s %s. It was not used; `planblame record` after an apply writes a new one.", shown, mismatch)
		return nil
	}
	return r
}

// noteStaleReceipt is for when the receipt does not speak for some object in the plan.
func (c *Case) noteStaleReceipt() {
	if c.Receipt != nil && !c.Receipt.IsCurrent() {
		c.Note("The receipt is stale for some objects: something else has written them since. For those, the base is a guess; `planblame record` after an apply writes a new receipt.")
	}
}

// identifyLocalState takes the lineage and serial that plan JSON lacks from the
// state file, where the backend is the default one.
func (c *Case) identifyLocalState() {
	layout := engine.LayoutOf(c.Dir, c.session.Env)
	if c.Plan.State == nil || c.Plan.State.Lineage != "" || paths.Exists(filepath.Join(layout.DataDir, "terraform.tfstate")) {
		return
	}
	dir := layout.WorkDir
	if layout.Workspace != "default" {
		dir = filepath.Join(dir, "terraform.tfstate.d", layout.Workspace)
	}
	content, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if state, err := planjson.ReadState(content); err == nil {
		c.Plan.State.Lineage, c.Plan.State.Serial = state.Lineage, state.Serial
	}
}
