package plugin

import "google.golang.org/protobuf/encoding/protowire"

// The field numbers that tfplugin5.proto and tfplugin6.proto share, by message.
// Those that differ are in protocols.
const (
	// GetProviderSchema.Response
	schemasProvider     protowire.Number = 1
	schemasResources    protowire.Number = 2
	schemasDiagnostics  protowire.Number = 4
	schemasProviderMeta protowire.Number = 5

	// An entry of any map
	entryKey   protowire.Number = 1
	entryValue protowire.Number = 2

	// Schema and Schema.Block
	schemaBlock     protowire.Number = 2
	blockAttributes protowire.Number = 2
	blockNested     protowire.Number = 3

	// Schema.NestedBlock
	nestedName     protowire.Number = 1
	nestedBlock    protowire.Number = 2
	nestedMode     protowire.Number = 3
	nestedMinItems protowire.Number = 4

	// Schema.Attribute
	attributeName      protowire.Number = 1
	attributeType      protowire.Number = 2
	attributeRequired  protowire.Number = 4
	attributeOptional  protowire.Number = 5
	attributeComputed  protowire.Number = 6
	attributeSensitive protowire.Number = 7

	// Schema.Object, in version 6
	objectAttributes protowire.Number = 1
	objectMode       protowire.Number = 3

	// Diagnostic
	diagnosticSeverity protowire.Number = 1
	diagnosticSummary  protowire.Number = 2
	diagnosticDetail   protowire.Number = 3
	diagnosticPath     protowire.Number = 4

	// AttributePath and its Step
	pathSteps     protowire.Number = 1
	stepAttribute protowire.Number = 1
	stepKey       protowire.Number = 2
	stepIndex     protowire.Number = 3

	// DynamicValue
	valueMsgpack protowire.Number = 1

	// Configure.Request and its Response
	configureVersion     protowire.Number = 1
	configureConfig      protowire.Number = 2
	configureDiagnostics protowire.Number = 1

	// ValidateResourceConfig.Request and its Response
	validateType        protowire.Number = 1
	validateConfig      protowire.Number = 2
	validateDiagnostics protowire.Number = 1

	// PlanResourceChange.Request
	planType         protowire.Number = 1
	planPrior        protowire.Number = 2
	planProposed     protowire.Number = 3
	planConfig       protowire.Number = 4
	planProviderMeta protowire.Number = 6

	// PlanResourceChange.Response
	plannedState       protowire.Number = 1
	plannedReplace     protowire.Number = 2
	plannedDiagnostics protowire.Number = 4
	plannedLegacy      protowire.Number = 5
)

const severityError = 1

// The nesting modes of blocks and nested attributes, beside single.
const (
	nestingList  = 2
	nestingSet   = 3
	nestingMap   = 4
	nestingGroup = 5
)
