package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// Pin writes out one default for every instance of a block.
type Pin struct {
	report.Pin
	Edits []fix.Edit
	risks []Risk
}

// Pins returns a pin for each default that can be written out with the value
// that its objects have, and the others with the reason. control is today's plan.
func Pins(e Evidence, risks []Risk, control *config.Worlds) (pins, left []Pin) {
	// Calls of one module share its blocks, so a place is found by its line.
	type place struct {
		block    config.Location
		argument string
	}
	var all []Pin
	index := map[place]int{}
	for _, risk := range risks {
		if risk.Kind != report.RiskProviderDefault {
			continue
		}
		key := place{risk.instance.Block.Location, risk.path.String()}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, Pin{Pin: report.Pin{Address: string(risk.instance.Address.Block()), Argument: risk.Argument}})
		}
		all[index[key]].risks = append(all[index[key]].risks, risk)
	}
	for _, pin := range all {
		if pin.Reason = pin.prepare(e.Now.Config, control); pin.Reason == "" {
			pins = append(pins, pin)
		} else {
			left = append(left, pin)
		}
	}
	return pins, left
}

const pinComment = "The provider's default, written out so that an upgrade cannot move it."

// prepare finds the edits, or returns why there are none.
func (p *Pin) prepare(c *config.Config, control *config.Worlds) (reason string) {
	for _, risk := range p.risks {
		if !risk.current.Equal(p.risks[0].current) {
			return "its instances have different values"
		}
		touches := func(d plan.Difference) bool { return d.Path.Overlaps(risk.path) }
		if change := control.Change(plan.Address(risk.Address)); change != nil && slices.ContainsFunc(change.Differences(), touches) {
			return "today's plan changes it; see `planblame fix`"
		}
		edits, err := fix.Pin(risk.instance, risk.path, risk.current, pinComment)
		if err != nil {
			return err.Error()
		}
		p.Edits = append(p.Edits, edits...)
	}
	contents, err := fix.Apply(c.Files, p.Edits)
	if err != nil {
		return err.Error()
	}
	files := slices.Sorted(maps.Keys(contents))
	if len(files) == 0 {
		return "there is no place in the configuration for the value"
	}
	for _, name := range files {
		if strings.HasPrefix(name, "../") {
			return "other configurations may use " + name + ", and their objects may have other values"
		}
	}
	p.Value, p.File = p.risks[0].Value, files[0]
	return ""
}

// Without returns the risks that the pins leave.
func Without(risks []Risk, pins []Pin) []Risk {
	pinned := map[[2]string]bool{}
	for _, pin := range pins {
		for _, risk := range pin.risks {
			pinned[[2]string{risk.Address, risk.Argument}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(risks), func(risk Risk) bool { return pinned[[2]string{risk.Address, risk.Argument}] })
}
