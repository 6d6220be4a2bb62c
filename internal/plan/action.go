package plan

// Action is what happens to one object. A reader keeps an action that it does
// not know as the input spells it.
type Action string

// The actions that planblame knows.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
	Read    Action = "read"
)

// Destroys reports whether the action may destroy an object. One that is not
// known may.
func (a Action) Destroys() bool {
	return a != Create && a != Update && a != Forget && a != Read
}

// Participle completes "the object is ...".
func (a Action) Participle() string {
	switch a {
	case Create, Update, Replace:
		return string(a) + "d"
	case Delete:
		return "destroyed"
	case Forget:
		return "forgotten"
	default:
		return "changed"
	}
}

// Symbol returns the mark that the engines print before an object.
func (a Action) Symbol(createFirst bool) string {
	switch a {
	case Create:
		return "+"
	case Update:
		return "~"
	case Delete:
		return "-"
	case Forget:
		return "."
	case Replace:
		if createFirst {
			return "+/-"
		}
		return "-/+"
	default:
		return "?"
	}
}
