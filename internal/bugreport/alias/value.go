package alias

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

var (
	identityName = regexp.MustCompile(`(?:^|_)(?:name|id|identifier|arn|project|account|subscription|tenant|org|organization|owner|bucket|domain|email|user|username|number)s?$`)
	settingName  = regexp.MustCompile(`(?:^|_)(?:type|mode|version|class|tier|sku|sku_name|size|engine|runtime|protocol|algorithm|method|format|level|kind|` +
		`strategy|action|effect|direction|operator|status|state|unit|scheme|architecture|region|location|zone|timezone|window|schedule|port|port_range)s?$`)
	settingValue = regexp.MustCompile(`^[\w.:*+-]{1,40}$`)
	constant     = regexp.MustCompile(`^[A-Z]+\d{0,4}[A-Z]?(?:_[A-Z0-9]{1,16})*$`)
	quantity     = regexp.MustCompile(`^\d{1,8}(?:\.\d+)?$`)
	// freeForm matches the arguments that hold whatever the user puts in.
	freeForm   = regexp.MustCompile(`(?:^|_)(?:tags|labels|annotations|variables|input|output|triggers|keepers)(?:_all|_replace)?$`)
	schemaName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

// Learn notes the argument names of an object as Public, and its names and ids as Own.
func (b *Book) Learn(object plan.Value) {
	for name, value := range object.Fields() {
		b.Public(name)
		if value.IsScalar() && identityName.MatchString(name) && !settingName.MatchString(name) {
			b.Own(value.Text())
		}
		if value.Kind() == plan.KindList && !freeForm.MatchString(name) {
			for _, block := range value.Items() {
				b.Learn(block)
			}
		}
	}
}

// LearnNesting finds the nested objects, whose keys are the provider's, in a
// whole object from plan JSON. All other objects count as maps, whose keys are
// the user's. A map's values are of one kind, and seldom null.
func (b *Book) LearnNesting(object plan.Value) {
	for name, value := range object.Reveal().Fields() {
		if freeForm.MatchString(name) {
			continue
		}
		kinds := map[plan.Kind]bool{}
		for _, item := range value.Items() {
			kinds[item.Kind()] = true
		}
		delete(kinds, plan.KindUnknown)
		unlikeMap := len(kinds) > 1 || kinds[plan.KindNull]
		if value.Kind() == plan.KindObject && unlikeMap {
			b.nested[name] = true
			b.LearnNesting(value)
			continue
		}
		for _, item := range value.Items() {
			b.LearnNesting(item)
		}
	}
}

// Value returns the value of the argument at path with stand-ins. What is
// sensitive stays as it is: hidden.
func (b *Book) Value(path plan.Path, value plan.Value) plan.Value {
	switch value.Kind() {
	case plan.KindString:
		return plan.String(b.scalar(b.argument(path), value.Text()))
	case plan.KindNumber:
		if identityName.MatchString(b.argument(path)) {
			return plan.Number(b.Text(value.Text()))
		}
	case plan.KindList:
		return value.Map(func(step plan.Step, item plan.Value) plan.Value { return b.Value(path.Append(step), item) })
	case plan.KindObject:
		fields := map[string]plan.Value{}
		for key, item := range value.Fields() {
			inner := path.Append(plan.Attr(key))
			fields[b.lastName(inner)] = b.Value(inner, item)
		}
		return plan.Object(fields)
	default:
	}
	return value
}

// argument returns the name to judge a value by. A user's own key says nothing
// of its value, so that counts as a name.
func (b *Book) argument(path plan.Path) string {
	if b.inMap(path) {
		return "name"
	}
	return path.LastName()
}

// inMap reports whether any step of the path is a key that the user chose.
func (b *Book) inMap(path plan.Path) bool {
	for i := 1; i < len(path); i++ {
		parent, step := path[i-1], path[i]
		if step.IsIndex {
			continue
		}
		inBlock := parent.IsIndex || b.nested[parent.Name]
		inFreeForm := freeForm.MatchString(path[:i].LastName())
		if !inBlock || inFreeForm || !schemaName.MatchString(step.Name) {
			return true
		}
	}
	return false
}

func (b *Book) lastName(path plan.Path) string {
	if b.inMap(path) {
		return b.Text(path.LastName())
	}
	return b.Setting(path.LastName())
}

func (b *Book) scalar(name, text string) string {
	isSetting := settingName.MatchString(name)
	switch {
	case identityName.MatchString(name) && !isSetting:
	case quantity.MatchString(text):
		return text
	case isSetting && settingValue.MatchString(text), constant.MatchString(text):
		return b.Setting(text)
	}
	return b.Text(text)
}

// Path replaces the map keys in a path.
func (b *Book) Path(path plan.Path) plan.Path {
	path = slices.Clone(path)
	for i, step := range slices.Backward(path) {
		if i > 0 && !step.IsIndex {
			path[i].Name = b.lastName(path[:i+1])
		}
	}
	return path
}

// Instance replaces the names and keys in an address.
func (b *Book) Instance(instance plan.Instance) plan.Instance {
	instance.Module = slices.Clone(instance.Module)
	for i, call := range instance.Module {
		instance.Module[i] = plan.Call{Name: b.Text(call.Name), Key: b.key(call.Key)}
	}
	instance.Name, instance.Key = b.Text(instance.Name), b.key(instance.Key)
	return instance
}

func (b *Book) key(key plan.Key) plan.Key {
	if !strings.HasPrefix(string(key), `"`) {
		return key
	}
	return plan.NameKey(b.Text(key.Name()))
}
