package receipt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// Variable is a root variable as it was applied.
type Variable struct {
	// Digest is empty for a secret that no key guards.
	Digest string `json:"digest,omitzero"`
	// Given means that it had a value other than its default and other than empty.
	Given bool `json:"given,omitzero"`
	// Outside means that the value did not come from the files.
	Outside bool  `json:"outside,omitzero"`
	Route   Route `json:"route,omitzero"`
	// Parts holds a digest of the place of each part that the pipeline gave.
	Parts []string `json:"parts,omitzero"`
}

// Route is the way by which a variable gets its value.
type Route struct {
	Way  Way    `json:"way"`
	File string `json:"file,omitzero"`
	// Fallbacks counts the calls of Terragrunt's get_env that took their default.
	Fallbacks int `json:"fallbacks,omitzero"`
}

// Way is a kind of Route.
type Way string

// The ways.
const (
	ByDefault       Way = "default"
	ByTrackedFile   Way = "tracked-file"
	ByUntrackedFile Way = "untracked-file"
	ByFlag          Way = "flag"
	ByEnvironment   Way = "environment"
	// ByFlagOrEnvironment is all that a plan made elsewhere tells.
	ByFlagOrEnvironment Way = "flag-or-environment"
	// ByLookup is another unit's output, or what Terragrunt asks a program or a cloud.
	ByLookup Way = "lookup"
)

// IsWritten reports whether a file that has an author gives the value.
func (r Route) IsWritten() bool { return r.Way == ByDefault || r.Way == ByTrackedFile }

// IsPipeline reports whether whoever runs the plan gives the value.
func (r Route) IsPipeline() bool { return !r.IsWritten() && r.Way != ByLookup }

// Same reports whether two routes may be one.
func (r Route) Same(other Route) bool {
	direct := []Way{ByFlag, ByEnvironment, ByFlagOrEnvironment}
	if r.Way == ByFlagOrEnvironment || other.Way == ByFlagOrEnvironment {
		return slices.Contains(direct, r.Way) && slices.Contains(direct, other.Way)
	}
	if r.IsWritten() {
		return r.Way == other.Way && r.File == other.File
	}
	return r == other
}

// String completes "the value comes from ...".
func (r Route) String() string {
	switch {
	case r.Fallbacks > 0 && r.File != "":
		return "a default in " + r.File
	case r.Fallbacks > 0:
		return "the environment and a default of get_env"
	case r.File != "":
		return r.File
	}
	return map[Way]string{
		ByDefault: "its default", ByFlag: "-var", ByEnvironment: "the environment",
		ByFlagOrEnvironment: "-var or the environment", ByLookup: "another unit or a program",
	}[r.Way]
}

// AddVariable records a variable, whose secret parts must be marked sensitive.
// given is the value as it arrived, before any optional attribute got its default.
func (r *Receipt) AddVariable(name string, value, given plan.Value, route Route) {
	variable := Variable{Given: route.Way != ByDefault && !value.IsEmpty(), Outside: route.File == "" && route.Way != ByDefault, Route: route}
	secret := value.Has(plan.KindSensitive)
	guessable := secret && r.key == nil
	if !guessable && !value.Has(plan.KindUnknown) {
		variable.Digest = r.digest(secret, "var."+name, value.Reveal().String())
		if route.IsPipeline() {
			variable.Parts = r.parts(secret, "var."+name, given.Reveal())
		}
	}
	r.Variables[name] = variable
}

// parts lists the places inside a value that hold something.
func (r *Receipt) parts(secret bool, place string, value plan.Value) (digests []string) {
	value = unpacked(value)
	for i, item := range value.Items() {
		inner := place + "[" + strconv.Itoa(i) + "]"
		if value.Kind() == plan.KindObject {
			inner = place + "." + value.Keys()[i]
		}
		if item.Kind() == plan.KindObject || !item.IsEmpty() {
			digests = append(append(digests, r.digest(secret, "part", inner)), r.parts(secret, inner, item)...)
		}
	}
	return digests
}

// unpacked returns the collection in a text, since pipelines pass those as JSON or
// with commas. Any other value is returned as it is.
func unpacked(value plan.Value) plan.Value {
	if value.Kind() != plan.KindString {
		return value
	}
	if decoded, ok := planjson.ParseValue([]byte(value.Text())); ok && !decoded.IsScalar() {
		return decoded
	}
	var items []plan.Value
	for item := range strings.SplitSeq(value.Text(), ",") {
		items = append(items, plan.String(item))
	}
	if len(items) == 1 {
		return value
	}
	return plan.List(items...)
}

// VariableChanged reports whether a variable's value differs from the applied
// one, if the receipt can tell.
func (r *Receipt) VariableChanged(name string, value plan.Value) (changed, known bool) {
	digest := r.Variables[name].Digest
	keyed := strings.HasPrefix(digest, keyedPrefix)
	unchecked := keyed && r.key == nil
	if digest == "" || unchecked || value.Has(plan.KindUnknown) {
		return false, false
	}
	return digest != r.digest(keyed, "var."+name, value.Reveal().String()), true
}

// VariableLost reports whether a variable, as it arrives today, lacks what it had.
func (r *Receipt) VariableLost(name string, given plan.Value) bool {
	applied := r.Variables[name]
	keyed := strings.HasPrefix(applied.Digest, keyedPrefix)
	switch {
	case given.IsEmpty():
		return applied.Given
	case keyed && r.key == nil:
		return false
	}
	today := r.parts(keyed, "var."+name, given.Reveal())
	slices.Sort(today)
	return slices.ContainsFunc(applied.Parts, func(part string) bool {
		_, kept := slices.BinarySearch(today, part)
		return !kept
	})
}
