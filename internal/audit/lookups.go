package audit

import (
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// feed is something that can change a value with no edit. The zero feed is none.
type feed struct {
	kind   report.RiskKind
	source string
}

func (f feed) or(other feed) feed {
	if other.kind.Likelihood() > f.kind.Likelihood() {
		return other
	}
	return f
}

// lookups follows values back through data sources, each once.
type lookups struct {
	now   *config.Evaluator
	known map[plan.Address]feed
}

// worst returns what is likeliest to change among reads.
func (l *lookups) worst(reads config.Reads) (worst feed) {
	for _, read := range reads {
		switch instance, _ := read.Address.Parse(); {
		case read.Kind == config.ReadsUnstable:
			worst = worst.or(feed{report.RiskUnstableFunction, read.Name + "()"})
		case read.Kind == config.ReadsMachine:
			worst = worst.or(feed{report.RiskMachineDependent, read.Name})
		case read.Kind == config.ReadsObject && instance.Data:
			worst = worst.or(l.dataSource(instance))
		}
	}
	return worst
}

var (
	// movingType matches data sources whose answer others publish.
	movingType = regexp.MustCompile(`_(zones|versions|remote_state|outputs|ssm_parameter|ip_ranges)$|^(http|external)$`)
	// newest matches an argument, or a value, that asks for whatever is newest.
	newest = regexp.MustCompile(`^(most_recent|latest|family|image_family)$|:latest$`)
	// computedType matches data sources that only compute, and ask nobody.
	computedType = regexp.MustCompile(`_policy_document$|^(google_iam_policy|template_file|(template_)?cloudinit_config|archive_file|null_data_source)$`)
)

func (l *lookups) dataSource(address plan.Instance) feed {
	key := address.Address()
	if known, seen := l.known[key]; seen {
		return known
	}
	l.known[key] = feed{} // Ends a cycle.
	instance, own := l.now.Instance(address), feed{report.RiskLookup, string(key)}
	reads := instance.Reads()
	switch {
	case movingType.MatchString(address.Type), asksForNewest(instance):
		own.kind = report.RiskMovingLookup
	case len(instance.DependsOn()) > 0:
		own.kind = report.RiskDeferredRead
	case computedType.MatchString(address.Type):
		own = feed{}
	}
	if slices.ContainsFunc(reads.Of(config.ReadsObject), isManaged) {
		own = own.or(feed{report.RiskDeferredRead, string(key)})
	}
	l.known[key] = own.or(l.worst(reads))
	return l.known[key]
}

func isManaged(read config.Read) bool {
	instance, ok := read.Address.Parse()
	return ok && !instance.Data
}

func asksForNewest(instance *config.Instance) bool {
	for name, value := range instance.Arguments().Value.Fields() {
		byName := newest.MatchString(name) && !value.IsZero()
		byValue := value.IsScalar() && newest.MatchString(value.Text())
		if byName || byValue {
			return true
		}
	}
	return false
}
