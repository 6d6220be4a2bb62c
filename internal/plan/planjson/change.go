package planjson

import (
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

const noOp plan.Action = "no-op"

// entry is one element of resource_changes or resource_drift, values undecoded.
// Decode them before the next is read.
type entry struct {
	plan.Change
	mode                                     string
	previous                                 plan.Address
	before, after                            []byte
	unknown, beforeSensitive, afterSensitive *mask
}

func (d *document) plannedChange() {
	e, p := d.entry(), d.plan
	if e.Address == "" && d.err == nil {
		d.err = errShape
	}
	address := e.Address.Canonical()
	if e.previous != "" {
		p.MovedFrom[address] = e.previous.Canonical()
	}
	switch {
	case e.mode == "data" && e.Action == plan.Read:
		p.Reads = append(p.Reads, e.decode())
	case e.mode == "data", e.mode == "ephemeral":
	case e.Action == noOp:
		p.Unchanged = append(p.Unchanged, address)
		if e.Importing {
			p.Imported[address] = true
		}
		d.unchangedMasks = append(d.unchangedMasks, e.beforeSensitive)
	default:
		p.Changes = append(p.Changes, e.decode())
	}
}

func (d *document) entry() entry {
	e := entry{Change: plan.Change{Action: actionOf(nil)}}
	d.object(func(name []byte) {
		switch string(name) {
		case "address":
			e.Address = plan.Address(d.text())
		case "previous_address":
			e.previous = plan.Address(d.text())
		case "mode":
			e.mode = d.word()
		case "type":
			e.Type = d.word()
		case "provider_name":
			e.Provider = d.word()
		case "deposed":
			e.Deposed = d.text()
		case "action_reason":
			e.Reason = plan.Reason(d.text())
		case "change":
			d.change(&e)
		default:
			d.skip()
		}
	})
	return e
}

func (d *document) change(e *entry) {
	d.object(func(name []byte) {
		switch field := string(name); {
		case field == "actions":
			actions := d.texts()
			e.Action, e.CreateFirst = actionOf(actions), len(actions) == 2 && actions[0] == "create"
		case field == "before_sensitive":
			e.beforeSensitive = d.mask()
		case field == "importing":
			e.Importing = string(d.raw()) != "null"
		case e.Action == noOp && e.Address != "":
			d.skip()
		case field == "before":
			d.before = append(d.before[:0], d.raw()...)
			e.before = d.before
		case field == "after":
			d.after = append(d.after[:0], d.raw()...)
			e.after = d.after
		case field == "after_unknown":
			e.unknown = d.mask()
		case field == "after_sensitive":
			e.afterSensitive = d.mask()
		case field == "replace_paths":
			d.array(func() { e.Forcing = append(e.Forcing, pathOf(d.value())) })
		default:
			d.skip()
		}
	})
}

func actionOf(actions []string) plan.Action {
	switch joined := strings.Join(actions, ","); joined {
	case "delete,create", "create,delete":
		return plan.Replace
	case "create,forget", "forget,create":
		// The old object is kept, so nothing is destroyed.
		return plan.Forget
	case "":
		return "unspecified"
	default:
		return plan.Action(joined)
	}
}

func pathOf(steps plan.Value) (path plan.Path) {
	for _, step := range steps.Items() {
		switch step.Kind() {
		case plan.KindString:
			path = append(path, plan.Attr(step.Text()))
		case plan.KindNumber:
			index, _ := strconv.Atoi(step.Text())
			path = append(path, plan.Index(index))
		default:
			// A set element is named by its value, which has no path.
			return path
		}
	}
	return path
}

func (e *entry) decode() *plan.Change {
	change := e.Change
	change.Before = decodeMarked(e.before, plan.Value{}, func(value plan.Value) plan.Value {
		return e.beforeSensitive.apply(value, markSensitive)
	})
	change.After = decodeMarked(e.after, change.Before, func(value plan.Value) plan.Value {
		return e.afterSensitive.apply(e.unknown.apply(value, markUnknown), markSensitive)
	})
	return &change
}
