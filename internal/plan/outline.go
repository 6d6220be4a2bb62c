package plan

// Outline is one module as plan JSON describes it. It lacks locals, dynamic
// blocks, lifecycle, function calls and source positions.
type Outline struct {
	// Resources is keyed by Instance.Resource.
	Resources map[string]*OutlineResource
	Calls     map[string]*OutlineCall
	Outputs   map[string]Expression
	// Defaults holds every declared variable; one with no default is null.
	Defaults map[string]Value
	// Providers gives what the provider blocks refer to, by NAME or NAME.ALIAS. Only the root has it.
	Providers map[string][]string
}

// OutlineResource is a resource or data block.
type OutlineResource struct {
	Arguments      map[string]Expression
	Count, ForEach *Expression
	DependsOn      []string
	// Provider is a key of the root's Providers, unless a module configures its own.
	Provider string
	// Provisioned means that the block has a provisioner, of whatever kind.
	Provisioned bool
}

// OutlineCall is a module block.
type OutlineCall struct {
	Source, Version string
	Arguments       map[string]Expression
	Count, ForEach  *Expression
	DependsOn       []string
	Module          *Outline
}

// Expression is a constant, a list of references or a list of nested blocks.
// With none of them it is a call of a function on constants.
type Expression struct {
	Constant   *Value
	References []string
	Blocks     []map[string]Expression
}
