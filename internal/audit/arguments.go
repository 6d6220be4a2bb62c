package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/report"
)

// examination collects the risks of one object.
type examination struct {
	Evidence
	lookups  *lookups
	instance *config.Instance
	facts    facts.Resource
	harm     harm
	risks    []Risk
}

// arguments examines what is directly inside the block at path, which the facts
// call parent. stored holds every stored block that it may be: the elements of
// a set cannot be paired with the configuration's.
func (x *examination) arguments(parent string, path plan.Path, stored []plan.Value) {
	prefix := facts.Join(parent, "")
	for _, name := range slices.Sorted(maps.Keys(x.facts)) {
		own, inside := strings.CutPrefix(name, prefix)
		at := path.Append(plan.Attr(own))
		if !inside || strings.Contains(own, ".") || x.instance.Ignores(at) {
			continue
		}
		values := make([]plan.Value, len(stored))
		for i, block := range stored {
			values[i] = block.Field(own)
		}
		x.argument(name, at, values)
	}
}

func (x *examination) argument(name string, path plan.Path, stored []plan.Value) {
	argument, written := x.facts[name], x.instance.Argument(path)
	switch {
	case written.Value.IsNull(), argument.Block && written.Value.IsEmpty():
		x.unset(argument, path, stored)
	case argument.Nested && !argument.Truncated && written.Value.Kind() != plan.KindUnknown:
		x.nested(name, path, written.Value, stored)
	case argument.MayReplace():
		if feed := x.lookups.worst(written.Reads); feed.kind != "" {
			x.add(Risk{Risk: report.Risk{Kind: feed.kind, Source: x.Secrets.Redact(feed.source)}}, path)
		}
	}
}

func (x *examination) nested(name string, path plan.Path, written plan.Value, stored []plan.Value) {
	argument := x.facts[name]
	var elements []plan.Value
	for _, value := range stored {
		isMap := argument.Type == "map" && value.Kind() == plan.KindObject
		if isMap || value.Kind() == plan.KindList {
			elements = append(elements, value.Items()...)
		} else {
			elements = append(elements, value)
		}
	}
	switch {
	case written.Kind() == plan.KindList:
		for i := range written.Items() {
			x.arguments(name, path.Append(plan.Index(i)), elements)
		}
	case argument.Type == "map":
		for _, key := range written.Keys() {
			x.arguments(name, path.Append(plan.Attr(key)), elements)
		}
	default:
		x.arguments(name, path, elements)
	}
}

func (x *examination) unset(argument facts.Argument, path plan.Path, stored []plan.Value) {
	switch {
	case argument.OpenToFill():
		x.add(Risk{Risk: report.Risk{Kind: report.RiskOpenToFill}}, path)
	case argument.HeldByDefault():
		risk := Risk{Risk: report.Risk{Kind: report.RiskProviderDefault}}
		if len(stored) > 0 && !slices.ContainsFunc(stored, func(other plan.Value) bool { return !other.Equal(stored[0]) }) {
			risk.current = x.Secrets.Hide(stored[0])
		}
		if !risk.current.IsEmpty() {
			if argument.Sensitive {
				risk.current = plan.Sensitive(risk.current)
			}
			risk.Value = risk.current.String()
			if risk.current.IsScalar() && argument.Default.IsScalar() && risk.current.Text() != argument.Default.Text() {
				risk.Default = x.Secrets.Redact(argument.Default.String())
			}
		}
		x.add(risk, path)
	}
}

func (x *examination) add(risk Risk, path plan.Path) {
	risk.Address, risk.Argument, risk.Location = string(x.instance.Address.Address()), x.Secrets.RedactPath(path).String(), x.instance.Where(path).String()
	risk.Stakes, risk.Score, risk.Advice = x.harm.Stakes, risk.Kind.Likelihood()*x.harm.weight(), risk.Kind.Advice()
	risk.BlockLocation, risk.CallsForAction = x.instance.Location.String(), risk.callsForAction(x.harm)
	risk.path, risk.instance = path, x.instance
	x.risks = append(x.risks, risk)
}
