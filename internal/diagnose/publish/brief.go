package publish

import (
	"maps"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// briefBlocks spells what is worth reading of two lists of blocks, in which a
// set's order and a schema's empty fields would hide the difference. Both texts
// are empty for any other values, and when nothing but order or emptiness differs.
func briefBlocks(before, after plan.Value) (string, string) {
	bothLists := before.Kind() == plan.KindList && after.Kind() == plan.KindList
	eitherBlocks := before.IsBlocks() || after.IsBlocks()
	if !bothLists || !eitherBlocks {
		return "", ""
	}
	removed, added := likeness.Unmatched(before.Items(), after.Items())
	spell := func(all plan.Value, own []plan.Value) string {
		var parts []string
		for _, block := range own {
			parts = append(parts, withoutEmptyFields(block).String())
		}
		if len(own) < len(all.Items()) {
			parts = append(parts, "...")
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if was, now := spell(before, removed), spell(after, added); was != now {
		return was, now
	}
	return "", ""
}

func withoutEmptyFields(value plan.Value) plan.Value {
	value = value.Map(func(_ plan.Step, item plan.Value) plan.Value { return withoutEmptyFields(item) })
	if value.Kind() != plan.KindObject {
		return value
	}
	fields := maps.Collect(value.Fields())
	// Whether a secret is empty is not shown either.
	maps.DeleteFunc(fields, func(_ string, field plan.Value) bool { return field.Kind() != plan.KindSensitive && field.IsEmpty() })
	return plan.Object(fields)
}
