package plan

import (
	"slices"
	"strconv"
	"strings"
)

// Address names one resource instance, such as module.a["x"].type.name[0].
type Address string

// Key is an instance key as an address spells it: empty, 0 or "name" in quotes.
type Key string

// IndexKey returns the key of a count instance.
func IndexKey(i int) Key { return Key(strconv.Itoa(i)) }

// NameKey returns the key of a for_each instance.
func NameKey(name string) Key { return Key(Quote(name)) }

// Index returns the number of a count key.
func (k Key) Index() (int, bool) {
	if k == "" || k[0] == '"' {
		return 0, false
	}
	i, err := strconv.Atoi(string(k))
	return i, err == nil
}

// Name returns the key without its quotes.
func (k Key) Name() string {
	name, err := strconv.Unquote(string(k))
	if err != nil {
		return string(k)
	}
	return strings.ReplaceAll(strings.ReplaceAll(name, "$${", "${"), "%%{", "%{")
}

func (k Key) String() string {
	if k == "" {
		return ""
	}
	return "[" + string(k) + "]"
}

// Call is one step of a module path.
type Call struct {
	Name string
	Key  Key
}

// ModulePath leads from the root module to a module instance.
type ModulePath []Call

// Prefix returns what the addresses inside the module instance start with.
func (m ModulePath) Prefix() string {
	var b strings.Builder
	for _, call := range m {
		b.WriteString("module." + call.Name + call.Key.String() + ".")
	}
	return b.String()
}

// Key returns the name by which the engine's module manifest knows the call.
func (m ModulePath) Key() string {
	names := make([]string, len(m))
	for i, call := range m {
		names[i] = call.Name
	}
	return strings.Join(names, ".")
}

// CallAddress spells the module call that has a manifest key.
func CallAddress(key string) string { return "module." + strings.ReplaceAll(key, ".", ".module.") }

// Instance is a parsed Address.
type Instance struct {
	Module     ModulePath
	Data       bool
	Type, Name string
	Key        Key
}

// KeyNames returns the Name of each module call's key, and last that of its own.
func (i Instance) KeyNames() (names []string) {
	for _, call := range i.Module {
		names = append(names, call.Key.Name())
	}
	return append(names, i.Key.Name())
}

// Resource returns the block's name within its module, such as data.type.name.
func (i Instance) Resource() string {
	if i.Data {
		return "data." + i.Type + "." + i.Name
	}
	return i.Type + "." + i.Name
}

// Address returns the canonical spelling.
func (i Instance) Address() Address {
	return Address(i.Module.Prefix() + i.Resource() + i.Key.String())
}

// Block returns the address of the block in the configuration: no keys at all.
func (i Instance) Block() Address {
	var b strings.Builder
	for _, call := range i.Module {
		b.WriteString("module." + call.Name + ".")
	}
	return Address(b.String() + i.Resource())
}

// Canonical evens out the ways in which engines escape keys.
func (a Address) Canonical() Address {
	if strings.ContainsAny(string(a), `\$%`) {
		if instance, ok := a.Parse(); ok {
			return instance.Address()
		}
	}
	return a
}

// Block returns the address without keys, or a itself if it does not parse.
func (a Address) Block() Address {
	if instance, ok := a.Parse(); ok {
		return instance.Block()
	}
	return a
}

// Names reports whether a, as a user types it, stands for an instance: it is
// that instance, or leaves out the last key or all of them.
func (a Address) Names(instance Address) bool {
	rest, isPrefix := strings.CutPrefix(string(instance.Canonical()), string(a.Canonical()))
	isSame := isPrefix && rest == ""
	lacksLastKey := isPrefix && strings.HasPrefix(rest, "[") && !a.isCall()
	return isSame || lacksLastKey || a == instance.Block()
}

// Covers is Names that also takes a module around the instance.
func (a Address) Covers(instance Address) bool {
	rest, isPrefix := strings.CutPrefix(string(instance.Canonical()), string(a.Canonical()))
	endsAtStep := strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, ".")
	isAround := isPrefix && endsAtStep
	return isAround || a.Names(instance)
}

func (a Address) isCall() bool {
	instance, _ := a.Parse()
	return instance.Type == "module"
}

// Parse splits the address. It accepts the 0.11 spelling type.name.0.
func (a Address) Parse() (Instance, bool) {
	const usualSteps = 8
	steps, ok := splitAddress(make([]Call, 0, usualSteps), string(a))
	var instance Instance
	for len(steps) > 2 && steps[0] == (Call{Name: "module"}) {
		instance.Module = append(instance.Module, steps[1])
		steps = steps[2:]
	}
	if len(steps) > 2 && steps[0] == (Call{Name: "data"}) {
		instance.Data, steps = true, steps[1:]
	}
	if len(steps) == 3 {
		if _, isIndex := Key(steps[2].Name).Index(); isIndex {
			steps[1].Key, steps = Key(steps[2].Name), steps[:2]
		}
	}
	if !ok || len(steps) != 2 || steps[0].Key != "" {
		return Instance{}, false
	}
	instance.Type, instance.Name, instance.Key = steps[0].Name, steps[1].Name, steps[1].Key
	return instance, true
}

func splitAddress(steps []Call, text string) (_ []Call, ok bool) {
	for {
		end := slices.IndexFunc([]byte(text), func(c byte) bool { return c == '.' || c == '[' })
		if end < 0 {
			return append(steps, Call{Name: text}), text != ""
		}
		step := Call{Name: text[:end]}
		if text = text[end:]; text[0] == '[' {
			if step.Key, text, ok = cutKey(text[1:]); !ok {
				return nil, false
			}
		}
		steps = append(steps, step)
		if text == "" {
			return steps, step.Name != ""
		}
		if text, ok = strings.CutPrefix(text, "."); !ok || step.Name == "" {
			return nil, false
		}
	}
}

// cutKey reads a key and its closing bracket.
func cutKey(text string) (key Key, rest string, ok bool) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		rest, ok = strings.CutPrefix(text[len(quoted):], "]")
		return NameKey(Key(quoted).Name()), rest, ok
	}
	digits, rest, closed := strings.Cut(text, "]")
	_, isIndex := Key(digits).Index()
	return Key(digits), rest, closed && isIndex
}
