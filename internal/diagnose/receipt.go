package diagnose

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

// KeyVariable names the environment variable with the key that guards the
// digests of secrets in a receipt.
const KeyVariable = "PLANBLAME_KEY"

// ReceiptPath returns where the workspace's receipt is, or would be.
func (c *Case) ReceiptPath() string {
	name := url.PathEscape(c.Config().Options().Workspace) + ".receipt.json"
	given := c.session.Receipt
	if paths.IsDir(given) {
		return filepath.Join(given, c.Unit, name)
	}
	if given != "" {
		return given
	}
	return filepath.Join(c.Dir, ".planblame", name)
}

// matchingReceipt returns the receipt if it is that of the plan's state.
func (c *Case) matchingReceipt() (*receipt.Receipt, error) {
	path := c.ReceiptPath()
	shown := path
	if c.session.Receipt == "" {
		shown = paths.Name(c.Dir, path)
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if c.session.Receipt != "" {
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
	c.identifyLocalState()
	if mismatch := r.Mismatch(c.Plan, c.Config().Options().Workspace); mismatch != "" {
		c.Note("The receipt %s %s. It was not used; `planblame record` after an apply writes a new one.", shown, mismatch)
		return nil, nil
	}
	if c.Plan.State.Lineage == "" {
		// An update that was applied and not recorded would pass for a pending edit.
		r.Dirty = true
		c.Note("Plan JSON has no serial to check the receipt by, so it counts as a guess. Give the saved plan too, with --saved-plan.")
	}
	if r.LacksKey() {
		c.Note("The receipt has digests of secrets, which need the same %s as when it was written.", KeyVariable)
	}
	return r, nil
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

// ReceiptInUse returns the receipt that matches the plan's state, whatever the base is.
func (c *Case) ReceiptInUse() *receipt.Receipt {
	notes := c.Notes
	r, _ := c.matchingReceipt()
	c.Notes = notes
	return r
}
