package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
)

func (j *judge) variableIsAsApplied(name string) bool {
	if j.receipt() == nil {
		return false
	}
	changed, known := j.receipt().VariableChanged(name, j.Now.Inputs[name].Value())
	return known && !changed
}

// changedVariable returns a variable among reads that the receipt shows changed.
func (j *judge) changedVariable(reads config.Reads) string {
	for _, read := range reads.Of(config.ReadsVariable) {
		if changed, _ := j.receipt().VariableChanged(read.Name, j.Now.Inputs[read.Name].Value()); changed {
			return read.Name
		}
	}
	return ""
}

const forgottenSentence = "var.%s had a value at the last apply and is now empty or at its default, as when a file or a secret is missing."

// forgottenVariable returns a variable among reads that had a value at the last
// apply, and is now empty or at its default with no edit of a file to say so.
func (j *judge) forgottenVariable(reads config.Reads) string {
	if j.receipt() == nil {
		return ""
	}
	for _, read := range reads.Of(config.ReadsVariable) {
		applied, input := j.receipt().Variables[read.Name], j.Now.Inputs[read.Name]
		if applied.Given && (input.IsDefault || input.Value().IsEmpty()) && !j.variableIsAsApplied(read.Name) && !j.editedAway(read.Name) {
			return read.Name
		}
	}
	return ""
}

// editedAway reports whether the files that are in use gave the variable its
// applied value at the receipt's commit, so that an edit took it away.
func (j *judge) editedAway(name string) bool {
	if j.receipt().Variables[name].Outside || j.Now.Inputs[name].Outside {
		return false
	}
	for _, revision := range j.revisions() {
		input := revision.Config.Inputs[name]
		if changed, _ := j.receipt().VariableChanged(name, input.Value()); !changed && !input.IsDefault && input.Expr != nil && !input.Value().IsEmpty() {
			return true
		}
	}
	return false
}

func (j *judge) readsOutsideVariable(reads config.Reads) bool {
	return slices.ContainsFunc(reads.Of(config.ReadsVariable), func(read config.Read) bool { return j.Now.Inputs[read.Name].Outside })
}

// namedVariable returns a variable that the argument reads from a file which has
// to be named with -var-file. The last apply may have been given another.
func (a *attribute) namedVariable() string {
	for _, read := range a.written.Reads.Of(config.ReadsVariable) {
		if expr := a.Now.Inputs[read.Name].Expr; expr != nil && config.NeedsNaming(expr.Location().File) {
			return read.Name
		}
	}
	return ""
}

// variableHint asks about variables when an unedited value differs and no refresh moved it.
func (a *attribute) variableHint() []string {
	if a.refreshMoved == yes || a.shape() != likeness.Swapped || a.receipt() != nil || !a.hasSources() {
		return nil
	}
	if name := a.namedVariable(); name != "" {
		return []string{fmt.Sprintf("It reads var.%s from %s. Was the last apply given another variable file?", name, a.Now.Inputs[name].Expr.Location().File)}
	}
	for _, read := range a.written.Reads.Of(config.ReadsVariable) {
		if a.Now.Inputs[read.Name].IsDefault {
			return []string{fmt.Sprintf("It reads var.%s, which is at its default. Was a -var or -var-file forgotten?", read.Name)}
		}
	}
	return nil
}
