// Package facts holds what probing learns about a provider, and compares two
// versions of it. It runs nothing.
package facts

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Provider is what is known of some or all resource types of one binary.
type Provider struct {
	Resources map[string]Resource `json:"resources"`
}

// Resource maps an argument's path, such as "boot_disk.size", to its facts.
// Blocks are arguments too; attributes that cannot be set are left out.
type Resource map[string]Argument

// At returns the argument that holds the value at a plan's path: indexes and
// map keys are passed over.
func (r Resource) At(path plan.Path) (name string, argument Argument, found bool) {
	skipKey := false
	for _, step := range path {
		if step.IsIndex || skipKey {
			skipKey = false
			continue
		}
		if found && !argument.Nested {
			break
		}
		name = Join(name, step.Name)
		if argument, found = r[name]; !found {
			return "", Argument{}, false
		}
		skipKey = argument.Type == "map"
	}
	return name, argument, found
}

// Join returns the path of an argument inside parent, which is "" at the top.
func Join(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func parentOf(path string) string { return path[:max(0, strings.LastIndexByte(path, '.'))] }

// Argument is what the schema says of an argument and what plans showed.
type Argument struct {
	// Replacement tells what a change does. For a block, the change is to add or remove one.
	Replacement Replacement `json:"replacement"`
	// Through is the computed attribute that follows the argument and forces the replacement.
	Through string `json:"through,omitzero"`
	// Default is null unless DefaultKind is DefaultValue.
	Default     plan.Value  `json:"-"`
	DefaultKind DefaultKind `json:"default_kind"`
	// Undecided says why one of the two answers is missing.
	Undecided string `json:"undecided,omitempty"`

	// Type is string, number, bool, list, set, map, object or dynamic.
	Type      string `json:"type"`
	Required  bool   `json:"required,omitzero"`
	Optional  bool   `json:"optional,omitzero"`
	Computed  bool   `json:"computed,omitzero"`
	Sensitive bool   `json:"sensitive,omitzero"`
	// Block is set when it is written without an equals sign.
	Block bool `json:"block,omitzero"`
	// Nested is set when it has arguments of its own.
	Nested bool `json:"nested,omitzero"`
	// Truncated is set when those are too many to probe, and are not listed.
	Truncated bool `json:"truncated,omitzero"`
}

// Replacement tells whether changing an argument replaces the object.
type Replacement string

// The answers on replacement.
const (
	ReplacementForced Replacement = "forced"
	// ReplacementSometimes is forced by a change one way and not by the change
	// back, or for a block, only by some of its arguments.
	ReplacementSometimes Replacement = "sometimes"
	// ReplacementIndirect is forced whenever the change moves the attribute in Through.
	ReplacementIndirect  Replacement = "indirect"
	ReplacementInPlace   Replacement = "in-place"
	ReplacementUndecided Replacement = "undecided"
)

// DefaultKind tells what an argument becomes when it is unset.
type DefaultKind string

// The answers on defaults.
const (
	DefaultValue DefaultKind = "value"
	// DefaultNone stays null, or is left to the API.
	DefaultNone DefaultKind = "none"
	// DefaultNoneOrZero is in a set, where no default plans as "", 0 or false.
	DefaultNoneOrZero DefaultKind = "none-or-zero"
	// DefaultDerived follows from the provider's settings or from other arguments.
	DefaultDerived   DefaultKind = "derived"
	DefaultUndecided DefaultKind = "undecided"
)

// ForcesReplacement reports whether the argument itself forced a replacement in every change that was tried.
func (a Argument) ForcesReplacement() bool { return a.Replacement == ReplacementForced }

// MayReplace reports whether any change that was tried replaced the object.
func (a Argument) MayReplace() bool {
	return a.ForcesReplacement() || a.Replacement == ReplacementSometimes || a.Replacement == ReplacementIndirect
}

// HasDefault reports whether Default holds the argument's default.
func (a Argument) HasDefault() bool { return a.DefaultKind == DefaultValue }

// HeldByDefault reports whether moving the default would replace every object
// that leaves the argument unset.
func (a Argument) HeldByDefault() bool { return a.HasDefault() && a.ForcesReplacement() }

// OpenToFill reports whether a read that begins to return a value would
// replace every object that leaves the argument unset.
func (a Argument) OpenToFill() bool {
	return a.Optional && !a.Computed && a.lacksDefault() && a.ForcesReplacement()
}

func (a Argument) lacksDefault() bool {
	return a.DefaultKind == DefaultNone || a.DefaultKind == DefaultNoneOrZero
}
