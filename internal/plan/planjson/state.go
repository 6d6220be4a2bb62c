package planjson

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// stateModule reads one module of prior_state.
func (d *document) stateModule(prefix string) {
	var objects []*plan.StateObject
	d.object(func(name []byte) {
		switch string(name) {
		case "address":
			prefix = d.text() + "."
		case "resources":
			d.array(func() {
				if object := d.stateObject(); object != nil {
					objects = append(objects, object)
				}
			})
		case "child_modules":
			d.array(func() { d.stateModule("") })
		default:
			d.skip()
		}
	})
	for _, object := range objects {
		// 0.12 leaves the module out of the address.
		if !strings.HasPrefix(string(object.Address), "module.") {
			object.Address = plan.Address(prefix) + object.Address
		}
		object.Address = object.Address.Canonical()
		d.plan.State.Objects[object.Address] = object
	}
}

// stateObject returns nil for a deposed object.
func (d *document) stateObject() *plan.StateObject {
	source := &storedObject{}
	object := &plan.StateObject{Source: source}
	var key plan.Key
	deposed := false
	d.object(func(name []byte) {
		switch string(name) {
		case "address":
			object.Address = plan.Address(d.text())
		case "mode":
			object.Data = d.word() == "data"
		case "type":
			object.Type = d.word()
		case "index":
			key = keyOf(d.value())
		case "deposed_key":
			deposed = d.text() != ""
		case "tainted":
			object.Tainted = d.isTrue()
		case "values":
			source.shelved = d.shelf.keep(object.Type, d.raw())
		case "sensitive_values":
			source.hide(d.mask())
		case "depends_on":
			object.DependsOn = d.addresses()
		default:
			d.skip()
		}
	})
	if deposed {
		return nil
	}
	// 0.12 leaves the key out too.
	if !strings.HasSuffix(string(object.Address), "]") {
		object.Address += plan.Address(key.String())
	}
	return object
}

func (w *walker) addresses() (all []plan.Address) {
	w.array(func() { all = append(all, plan.Address(w.word())) })
	return all
}

func keyOf(index plan.Value) plan.Key {
	if index.Kind() == plan.KindString {
		return plan.NameKey(index.Text())
	}
	return plan.Key(index.Text())
}

// ReadState reads a state file of version 4, as `state pull` prints it and a
// saved plan holds it.
func ReadState(data []byte) (*plan.State, error) {
	state := &plan.State{Objects: map[plan.Address]*plan.StateObject{}, Deposed: map[plan.Address]bool{}}
	var version string
	var kept shelf
	err := walkBytes(data, func(w *walker) {
		w.object(func(name []byte) {
			switch string(name) {
			case "version":
				version = string(w.raw())
			case "lineage":
				state.Lineage = w.text()
			case "serial":
				state.Serial, _ = strconv.ParseUint(string(w.raw()), 10, 64)
			case "resources":
				w.array(func() { w.stateResource(state, &kept) })
			default:
				w.skip()
			}
		})
	})
	if err != nil || version != "4" {
		return nil, errors.New("the state is not a readable state file of version 4; check it with `terraform state pull`")
	}
	return state, nil
}

func (w *walker) stateResource(state *plan.State, kept *shelf) {
	var module string
	var instance plan.Instance
	objects, deposed := map[plan.Key]*plan.StateObject{}, map[plan.Key]bool{}
	w.object(func(name []byte) {
		switch string(name) {
		case "module":
			module = w.text() + "."
		case "mode":
			instance.Data = w.text() == "data"
		case "type":
			instance.Type = w.text()
		case "name":
			instance.Name = w.text()
		case "instances":
			w.array(func() {
				w.stateInstance(objects, deposed, func(object []byte) shelved { return kept.keep(instance.Type, object) })
			})
		default:
			w.skip()
		}
	})
	for key := range deposed {
		state.Deposed[plan.Address(module+instance.Resource()+key.String()).Canonical()] = true
	}
	for key, object := range objects {
		object.Address = plan.Address(module + instance.Resource() + key.String()).Canonical()
		object.Type, object.Data = instance.Type, instance.Data
		state.Objects[object.Address] = object
	}
}

func (w *walker) stateInstance(objects map[plan.Key]*plan.StateObject, deposedKeys map[plan.Key]bool, keep func([]byte) shelved) {
	source := &storedObject{}
	object := &plan.StateObject{Source: untyped{source}}
	var key plan.Key
	deposed := false
	w.object(func(name []byte) {
		switch string(name) {
		case "index_key":
			key = keyOf(w.value())
		case "deposed":
			deposed = w.text() != ""
		case "attributes":
			source.shelved = keep(w.raw())
		case "sensitive_attributes":
			// The whole top-level attribute is hidden, which errs on the safe side.
			for _, path := range w.value().Items() {
				if root := path.At(plan.Path{plan.Index(0), plan.Attr("value")}); root.Kind() == plan.KindString {
					source.hide(&mask{plan.Object(map[string]plan.Value{root.Text(): plan.Bool(true)})})
				}
			}
		case "dependencies":
			object.DependsOn = w.addresses()
		default:
			w.skip()
		}
	})
	if deposed {
		deposedKeys[key] = true
	} else {
		objects[key] = object
	}
}

// untyped removes the {"value", "type"} wrapper that a state file, unlike a
// plan, puts around attributes of any type.
type untyped struct{ plan.ObjectSource }

func (u untyped) Values() plan.Value {
	return u.ObjectSource.Values().Map(func(_ plan.Step, value plan.Value) plan.Value { return unwrapTyped(value) })
}

func (u untyped) Field(name string) plan.Value { return unwrapTyped(u.ObjectSource.Field(name)) }

func (u untyped) Secrets() []plan.Value {
	secrets := u.ObjectSource.Secrets()
	for i, value := range secrets {
		secrets[i] = unwrapTyped(value)
	}
	return secrets
}

func unwrapTyped(value plan.Value) plan.Value {
	if slices.Equal(value.Reveal().Keys(), []string{"type", "value"}) {
		return value.Field("value")
	}
	return value
}
