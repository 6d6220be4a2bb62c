package plan

// State holds the objects of one state, by canonical address.
type State struct {
	Objects map[Address]*StateObject
	// Deposed holds the addresses that have a deposed object too. Only a state file gives it.
	Deposed map[Address]bool
	// Lineage is empty when the source does not give it, as in plan JSON.
	Lineage string
	Serial  uint64
}

// StateObject is one managed object or data source result.
type StateObject struct {
	Address Address
	Type    string
	Data    bool
	Tainted bool
	// DependsOn holds block addresses, indirect dependencies included.
	DependsOn []Address
	// Source decodes the object on demand, because most are never looked at.
	Source ObjectSource
}

// ObjectSource gives access to an object's values.
type ObjectSource interface {
	// Values returns the whole object, with its sensitive marks.
	Values() Value
	// Field returns one top-level attribute without marks, at less cost.
	Field(name string) Value
	// Secrets returns the parts that are marked sensitive and hold something, unmarked.
	Secrets() []Value
	// HasText reports whether a string in the object fits, at less cost than Values.
	// fits may be offered other text too, and must not keep it.
	HasText(fits func([]byte) bool) bool
}

// Object returns the object at a canonical address, or nil. A nil State is empty.
func (s *State) Object(address Address) *StateObject {
	if s == nil {
		return nil
	}
	return s.Objects[address]
}

// StoredValues returns a managed object as the state had it before the refresh,
// or null. Plan text gives only what it shows of the drift.
func (p *Plan) StoredValues(address Address) Value {
	if drift := p.Drift[address]; drift != nil && !drift.Before.IsNull() {
		return drift.Before
	}
	if object := p.State.Object(address); object != nil {
		return object.Source.Values()
	}
	return Value{}
}
