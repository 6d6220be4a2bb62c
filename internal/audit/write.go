package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/report"
)

// Write audits, and writes out the defaults that leave the plan as it is.
func Write(ctx context.Context, b *replan.Bench, open OpenProber) (r report.Audit, err error) {
	control, _, err := b.Control(ctx, 1)
	switch {
	case err != nil:
		return r, err
	case control.Failure != "", control.Plan.Partial, control.Plan.Destroy:
		return r, errors.New("today's plan is not a whole one (prevent_destroy, -target, -exclude or -destroy), so it can prove nothing; get a whole plan first")
	}
	evidence, notes, err := collect(ctx, control.Dossier, b.Workspace, b.State(), open)
	if err != nil {
		return r, err
	}
	risks := Find(evidence)
	pins, left := Pins(evidence, risks, control.Evidence.Worlds)
	p := &pinning{Bench: b, control: control, left: left, waiting: len(pins)}
	if err := p.readFiles(pins); err != nil {
		return r, err
	}
	if err := p.prove(ctx, pins); err != nil {
		return r, err
	}
	if len(pins) == 0 {
		notes = append(notes, "There is no default to write out, so no file was changed.")
	}
	return Outcome(Without(risks, p.proved), p.proved, p.left, notes), atomicfile.Replace(control.Dir, p.read, p.contents)
}

// pinning grows a set of pins that was planned as a whole.
type pinning struct {
	*replan.Bench
	control      *diagnose.Case
	proved, left []Pin
	waiting      int
	// read holds the files as they were, and contents as the proved pins leave them.
	read, contents map[string][]byte
}

// readFiles keeps the files to be edited as they were parsed.
func (p *pinning) readFiles(pins []Pin) (err error) {
	p.read = map[string][]byte{}
	for _, pin := range pins {
		for _, edit := range pin.Edits {
			if p.read[edit.File], err = p.control.Config().Files.ReadFile(edit.File); err != nil {
				return err
			}
		}
	}
	return nil
}

// prove plans the pins on top of those proved, and halves them if that fails.
func (p *pinning) prove(ctx context.Context, pins []Pin) error {
	if len(pins) == 0 {
		return nil
	}
	contents, reason, err := p.planPins(ctx, pins)
	switch {
	case err != nil:
		return err
	case reason == "":
		p.proved, p.contents = append(p.proved, pins...), contents
	case len(pins) == 1:
		pins[0].Reason, pins[0].File = reason, ""
		p.left = append(p.left, pins[0])
	default:
		if err := p.prove(ctx, pins[:len(pins)/2]); err != nil {
			return err
		}
		return p.prove(ctx, pins[len(pins)/2:])
	}
	p.waiting -= len(pins)
	return nil
}

// planPins returns the edited files, and why they will not do, if so.
func (p *pinning) planPins(ctx context.Context, pins []Pin) (contents map[string][]byte, reason string, err error) {
	var edits []fix.Edit
	for _, pin := range slices.Concat(p.proved, pins) {
		edits = append(edits, pin.Edits...)
	}
	if contents, err = fix.Apply(&config.Overlay{Contents: p.read}, edits); err != nil {
		return nil, err.Error(), nil
	}
	label := fmt.Sprintf("defaults written out: %d", len(p.proved)+len(pins))
	in, _, err := p.Run(ctx, scratch.Experiment{Label: label, Files: contents}, 2*(p.waiting-1))
	failure, failed := errors.AsType[*scratch.Failure](err)
	switch {
	case failed && len(failure.Diagnostics) > 0:
		return nil, "with it, planning fails: " + p.control.Secrets.RedactMessage(failure.Diagnostics[0].Summary), nil
	case err != nil:
		return nil, "", err
	case in.Failure != "" || !asControl(p.control.Judgements, in.Plan):
		return nil, "with it, the plan is not as it was", nil
	}
	return contents, "", nil
}

// asControl reports whether a plan has the control's changes and no other, to
// the same values, apart from those that differ on every run.
func asControl(control []*blame.Judgement, other *plan.Plan) bool {
	return slices.EqualFunc(control, other.Changes, func(j *blame.Judgement, now *plan.Change) bool {
		was := j.Change
		if was.Address != now.Address || was.Deposed != now.Deposed || was.Action != now.Action || len(was.Forcing) != len(now.Forcing) {
			return false
		}
		return !slices.ContainsFunc(plan.UnionKeys(was.After.Reveal(), now.After.Reveal()), func(name string) bool {
			unstable := slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool { return a.Path.Root() == name && a.Cause == cause.UnstableExpression })
			return !unstable && !replan.Comparable(was.After.Field(name)).Equal(replan.Comparable(now.After.Field(name)))
		})
	})
}
