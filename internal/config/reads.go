package config

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// ReadKind tells what a value was computed from.
type ReadKind uint8

// The kinds of Read.
const (
	// ReadsObject names an attribute of the resource or data source at Address.
	ReadsObject ReadKind = iota + 1
	// ReadsVariable names a variable of the root module.
	ReadsVariable
	// ReadsFile names a file or folder in Files.
	ReadsFile
	// ReadsUnstable names a function that answers differently on each run.
	ReadsUnstable
	// ReadsMachine names something that differs between machines, as path.cwd does.
	ReadsMachine
	// ReadsModule names the key of a module that is not local, whose output it is.
	ReadsModule
	// ReadsWorkspace stands for terraform.workspace.
	ReadsWorkspace
	// ReadsFunction names a call of a pure function that cannot be evaluated here,
	// with a digest of its arguments. Equal reads give equal results.
	ReadsFunction
	// ReadsEnvironment names an environment variable that Terragrunt's get_env needs or found.
	ReadsEnvironment
	// ReadsFallback names an environment variable in whose place get_env took its default.
	ReadsFallback
	// ReadsUnit names the Terragrunt dependency whose output it is.
	ReadsUnit
	// ReadsOpaque means that part of the computation could not be followed.
	ReadsOpaque
	// ReadsMissing names a key that try or lookup did not find, or that a variable's
	// type drops. With no name, try found a file missing or malformed.
	ReadsMissing
	// ReadsUnmatched names a key that a value selected, and that try or lookup did not find.
	ReadsUnmatched
)

// Read is one thing that a value was computed from. Reads travel with values
// as cty marks, so one entry of a map does not carry its siblings' reads.
type Read struct {
	Kind    ReadKind
	Address plan.Address
	Name    string
}

// Reads is a sorted set of Read.
type Reads []Read

// Of returns the reads of one kind.
func (r Reads) Of(kind ReadKind) (found Reads) {
	for _, read := range r {
		if read.Kind == kind {
			found = append(found, read)
		}
	}
	return found
}

// Has reports whether any read is of one of the kinds.
func (r Reads) Has(kinds ...ReadKind) bool {
	return slices.ContainsFunc(r, func(read Read) bool { return slices.Contains(kinds, read.Kind) })
}

var opaque = Read{Kind: ReadsOpaque}

// appendReads adds the marks at every depth. cty's own walk costs several times
// as much, since it spells out each part's path.
func appendReads(reads Reads, values ...cty.Value) Reads {
	for _, value := range values {
		for read := range cty.ValueMarksOfType[Read](value) {
			reads = append(reads, read)
		}
		if !value.IsKnown() || value.IsNull() || value.Type().IsPrimitiveType() {
			continue
		}
		if bare, _ := value.Unmark(); bare.CanIterateElements() {
			for _, element := range bare.Elements() {
				reads = appendReads(reads, element)
			}
		}
	}
	return reads
}

func marksOf(values ...cty.Value) cty.ValueMarks {
	all := cty.ValueMarks{}
	for _, read := range appendReads(nil, values...) {
		all[read] = struct{}{}
	}
	return all
}

func readsOf(values ...cty.Value) Reads {
	reads := appendReads(nil, values...)
	slices.SortFunc(reads, func(a, b Read) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Name, b.Name))
	})
	return slices.Clip(slices.Compact(reads))
}
