package gather

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// arrivals infers how each variable got its value, which no plan records.
func arrivals(d *Dossier) map[string]facts.Arrival {
	inherited, _ := shellwords.Parse(strings.Join([]string{d.Options.Env.Get("TF_CLI_ARGS"), d.Options.Env.Get("TF_CLI_ARGS_plan")}, " "))
	fromEnv, fromFlags := d.session.assignments(slices.Concat(inherited, d.Options.PlanFlags))
	found := map[string]facts.Arrival{}
	for name, in := range d.Evidence.Now.Inputs {
		gives := func(a assignment) bool {
			if a.name != name {
				return false
			}
			// A collection has too many spellings to compare.
			value := in.Value()
			return !value.IsScalar() || a.value == value.Text()
		}
		arrival := facts.Arrival{Route: routeOf(d, in, slices.ContainsFunc(fromFlags, gives), slices.ContainsFunc(fromEnv, gives)), Given: in.Value()}
		// The plan has a collection as it was given, or as the text of that.
		if planned := d.Plan.Variables[name].Value; planned.Kind() == plan.KindObject || planned.Kind() == plan.KindList {
			arrival.Given = planned
		}
		found[name] = arrival
	}
	return found
}

// routeOf is told whether a -var and a TF_VAR_ that this run can see have the value.
func routeOf(d *Dossier, in config.Input, byFlag, byEnv bool) receipt.Route {
	reads := in.Reads()
	route := receipt.Route{Way: receipt.ByFlagOrEnvironment, Fallbacks: len(reads.Of(config.ReadsFallback))}
	unit := d.Config().Unit != nil
	switch {
	case byFlag && byEnv:
	case byFlag:
		route.Way = receipt.ByFlag
	case byEnv && in.Outside, byEnv && in.IsDefault:
		route.Way = receipt.ByEnvironment
	case unit && reads.Has(config.ReadsUnit, config.ReadsOpaque):
		route.Way = receipt.ByLookup
	case reads.Has(config.ReadsEnvironment):
		route.Way = receipt.ByEnvironment
	case in.Outside && route.Fallbacks > 0:
		// The plan was made in an environment that had what this one lacks.
		route.Way, route.Fallbacks = receipt.ByFlagOrEnvironment, 0
	case in.Outside:
	case in.IsDefault, in.Expr == nil:
		route.Way = receipt.ByDefault
	default:
		route.Way, route.File = receipt.ByTrackedFile, in.Expr.Location().File
		if d.IsUnheld(route.File) {
			route.Way = receipt.ByUntrackedFile
		}
	}
	return route
}

// IsUnheld reports whether a file has no author. Where git is not used, every file has.
func (d *Dossier) IsUnheld(name string) bool {
	usesGit := d.Options.BaseDir == "" && d.Checkout != nil && d.Checkout.Repo.Resolve("HEAD") != ""
	return usesGit && d.Checkout.Unheld(name)
}
