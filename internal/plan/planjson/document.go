package planjson

import (
	"errors"
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// document gathers one plan, whose sections may come in any order.
type document struct {
	*walker
	plan          *plan.Plan
	formatVersion string
	// plansObjects means that planned_values has objects. The engine derives them from the changes.
	plansObjects bool
	// unchangedMasks holds before_sensitive for each of the plan's Unchanged, which older
	// engines fill more fully than the state's own masks.
	unchangedMasks []*mask
	sensitiveNames map[string]bool
	// outlines shares a module that is called many times.
	outlines map[string]*plan.Outline
	shelf    shelf
	// before and after hold the sides of one entry at a time.
	before, after []byte
}

func readDocument(w *walker) (*plan.Plan, error) {
	d := document{
		walker: w,
		plan: &plan.Plan{
			Drift: map[plan.Address]*plan.Change{}, MovedFrom: map[plan.Address]plan.Address{}, Imported: map[plan.Address]bool{},
			State: &plan.State{Objects: map[plan.Address]*plan.StateObject{}}, Variables: map[string]plan.Variable{},
		},
		sensitiveNames: map[string]bool{},
		outlines:       map[string]*plan.Outline{},
	}
	has := map[string]bool{}
	d.object(func(name []byte) {
		section := string(name)
		has[section] = true
		d.section(section)
	})
	if w.err != nil {
		return nil, describe(w)
	}
	if err := wrongKind(has); err != nil {
		return nil, err
	}
	if d.plansObjects && !has["resource_changes"] {
		return nil, errors.New("the plan has objects and no resource_changes, so something has cut those out; " + howToShow)
	}
	if major, _, _ := strings.Cut(d.formatVersion, "."); major != "" && major != "0" && major != "1" {
		return nil, fmt.Errorf("the plan's format_version is %.16q, and this planblame reads 0.x and 1.x; upgrade planblame", d.formatVersion)
	}
	d.finish()
	return d.plan, nil
}

func (d *document) section(name string) {
	p := d.plan
	switch name {
	case "format_version":
		d.formatVersion = d.text()
	case "terraform_version":
		p.EngineVersion = d.text()
	case "variables":
		d.object(func(name []byte) {
			variable := string(name)
			d.member("value", func() { p.Variables[variable] = plan.Variable{Value: d.value()} })
		})
	case "resource_changes":
		d.array(d.plannedChange)
	case "resource_drift":
		d.array(func() {
			if e := d.entry(); e.Action != noOp {
				p.Drift[e.Address.Canonical()] = e.decode()
			}
		})
	case "output_changes":
		d.object(func([]byte) { d.output() })
	case "prior_state":
		// The changes come first, and name nearly every object.
		p.State.Objects = make(map[plan.Address]*plan.StateObject, len(p.Unchanged)+len(p.Changes))
		d.member("values", func() { d.member("root_module", func() { d.stateModule("") }) })
	case "planned_values":
		d.plansObjects = d.passOver()
	case "configuration":
		d.configuration()
	case "errored":
		p.Errored = d.isTrue()
	case "complete":
		p.Partial = string(d.raw()) == "false" || p.Partial
	case "deferred_changes":
		d.array(func() { d.skip(); p.Partial = true })
	case "action_invocations":
		d.array(func() { d.skip(); p.Invocations++ })
	default:
		d.skipLarge(1)
	}
}

func (d *document) output() {
	var e entry
	d.change(&e)
	if e.beforeSensitive != nil || e.afterSensitive != nil {
		change := e.decode()
		d.plan.Marked = append(d.plan.Marked, change.Before, change.After)
	}
}

func (d *document) finish() {
	p := d.plan
	for name := range d.sensitiveNames {
		if variable, ok := p.Variables[name]; ok {
			p.Variables[name] = plan.Variable{Value: variable.Value, Sensitive: true}
		}
	}
	for i, m := range d.unchangedMasks {
		if m == nil {
			continue
		}
		if object := p.State.Object(p.Unchanged[i]); object != nil {
			object.Source.(*storedObject).hide(m)
		}
	}
	for _, change := range p.Changes {
		// Before 0.15 only the state says so.
		if object := p.State.Object(change.Address.Canonical()); change.Action == plan.Replace && change.Reason == "" && object != nil && object.Tainted {
			change.Reason = plan.Tainted
		}
	}
	if p.Errored {
		// The error is why objects are missing.
		p.Partial = false
	} else {
		p.Partial = p.Partial || leavesObjectsOut(p)
	}
	p.Destroy = isDestroy(p)
}
