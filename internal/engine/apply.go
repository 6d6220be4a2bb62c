package engine

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
)

// Completion is a step that the engine said it finished. A replacement has two.
type Completion struct {
	Address string
	// Step is "create", "update", "delete" or "import".
	Step string
	// Deposed marks the deletion of an object that was set aside by create_before_destroy.
	Deposed bool
}

// Apply applies a plan and streams the engine's text to output. It returns
// the completed steps, also beside an error. Cancelling ctx interrupts the
// engine once and waits for it: an apply is never killed.
func (w *Workspace) Apply(ctx context.Context, plan *Result, output io.Writer) ([]Completion, error) {
	if plan.Failure != nil {
		return nil, errors.New("planning failed, so this plan cannot be applied; fix its errors and plan again")
	}
	args := slices.Concat([]string{"apply", "-input=false"}, w.applyFlags(plan))
	if !w.color {
		args = append(args, "-no-color")
	}
	var progress completions
	command := w.command(w.env, append(args, plan.SavedPlan)...)
	command.Stdout, command.Stderr, command.Grace = tee(&progress, output), w.stderr, 0
	err := w.run(ctx, "apply", command)
	return progress.steps, err
}

// applyFlags returns the plan's flags that a saved plan does not carry.
// Ephemeral variables and encryption keys must be given again, but older
// engines refuse every variable.
func (w *Workspace) applyFlags(plan *Result) []string {
	given, _ := ParseFlags(plan.flags) // Planning has checked them.
	flags := Args(given, "parallelism", "lock", "lock-timeout", "compact-warnings", "state")
	encrypted := string(head(plan.SavedPlan, 1)) == "{"
	if w.Name == Terraform && w.AtLeast("1.10") || w.Name == Tofu && (w.AtLeast("1.11") || encrypted) {
		flags = append(flags, w.pick(plan.flags, "var", "var-file")...)
	}
	return flags
}

var (
	completedLine = regexp.MustCompile(`^((?:[^\s"]|"(?:[^"\\]|\\.)*")+)( \(deposed object \w+\))?: (Creation|Modifications|Destruction|Import) complete`)
	stepNames     = map[string]string{"Creation": "create", "Modifications": "update", "Destruction": "delete", "Import": "import"}
)

// completions picks the finished steps out of the engine's text.
type completions struct {
	steps   []Completion
	partial []byte
}

func (c *completions) Write(p []byte) (int, error) {
	c.partial = append(c.partial, p...)
	for {
		line, rest, whole := bytes.Cut(c.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		c.partial = rest
		if match := completedLine.FindSubmatch(escapeCode.ReplaceAll(line, nil)); match != nil {
			c.steps = append(c.steps, Completion{string(match[1]), stepNames[string(match[3])], match[2] != nil})
		}
	}
}
