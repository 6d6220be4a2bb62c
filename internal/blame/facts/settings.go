package facts

import (
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

func (o *Object) setting(name string, evaluate func(*config.Instance) config.Argument) *Setting {
	return &Setting{
		Object: o, Name: name, Before: plan.Unknown(), After: plan.Unknown(),
		evaluate:    func(version *config.Evaluator) config.Argument { return evaluate(o.In(version)) },
		definitions: func(*config.Instance) []config.Definition { return nil },
	}
}

// argumentSetting leaves out what ignore_changes covers, since an edit there plans nothing.
func (a *Attribute) argumentSetting() *Setting {
	s := a.setting(a.Path.String(), func(instance *config.Instance) config.Argument {
		argument := instance.Argument(a.Place)
		argument.Value = a.Now.WithoutIgnored(a.Place, argument.Value)
		return argument
	})
	s.Before, s.After = a.Change.Before.At(a.Place).Reveal(), a.Change.After.At(a.Place).Reveal()
	s.definitions = func(instance *config.Instance) []config.Definition { return instance.Definitions(a.Place) }
	s.fingerprint = func(instance *config.Instance) string { return instance.Fingerprint(a.Place) }
	s.recall = func(r *receipt.Receipt, hints ...plan.Value) plan.Value {
		return a.Now.WithoutIgnored(a.Place, a.recall(r, hints))
	}
	return s
}

func (a *Attribute) recall(r *receipt.Receipt, hints []plan.Value) plan.Value {
	root := a.Place[:1]
	written := a.Now.Argument(root).Value
	value := r.Recall(a.AppliedAddress(), root.Root(), append(hints, written, a.Stored)...)
	if value.IsScalar() && len(written.Items()) > 0 {
		// A secret collection has one digest, which does not tell what part changed.
		return plan.Unknown()
	}
	for _, step := range a.Place[1:] {
		if step.IsIndex == (value.Kind() == plan.KindObject) {
			// One side has a single block where the other has a list of one.
			if value = likeness.Single(value); step.IsIndex {
				continue
			}
		}
		value = value.At(plan.Path{step})
	}
	return value
}

// Presence returns the setting that is true where the configuration has the object.
func (o *Object) Presence() *Setting {
	if o.presence == nil {
		o.presence = o.presenceSetting()
	}
	return o.presence
}

func (o *Object) presenceSetting() *Setting {
	s := o.setting("Its count or for_each", func(instance *config.Instance) config.Argument {
		if instance.Presence == config.Undecided || o.mayHaveHad(instance) {
			return config.Argument{Value: plan.Unknown(), Reads: instance.Repeats}
		}
		return config.Argument{Value: plan.Bool(instance.Presence == config.Present), Reads: instance.Repeats}
	})
	s.Before, s.After = plan.Bool(o.Change.Action != plan.Create), plan.Bool(o.Change.Action == plan.Create)
	s.definitions = (*config.Instance).RepeatDefinitions
	s.recall = func(r *receipt.Receipt, _ ...plan.Value) plan.Value {
		return plan.Bool(r.Objects[o.AppliedAddress()] != nil)
	}
	return s
}

// mayHaveHad reports whether an earlier version lacks a deleted object only by what
// a removed block's count or for_each read. That may have gone with the block, unless git held it.
func (o *Object) mayHaveHad(earlier *config.Instance) bool {
	_, blockRemoved := earlier.Beyond(o.Now)
	mayBeGone := func(read config.Read) bool { return read.Kind != config.ReadsFile || !o.wasHeld(read.Name, earlier) }
	return blockRemoved && earlier.Presence == config.Absent && slices.ContainsFunc(earlier.Repeats, mayBeGone)
}

// wasHeld reports whether git holds a file, or the earlier version has one that is gone today.
func (o *Object) wasHeld(name string, earlier *config.Instance) bool {
	_, errThen := earlier.Files().ReadFile(name)
	_, errToday := o.Now.Files().ReadFile(name)
	isDeleted := errThen == nil && errToday != nil
	return isDeleted || !o.Base.isUnheld(name)
}

// Ignoring returns the setting that is true where ignore_changes covers the attribute.
func (a *Attribute) Ignoring() *Setting {
	s := a.setting(a.Path.String(), func(instance *config.Instance) config.Argument {
		return config.Argument{Value: plan.Bool(instance.Ignores(a.Path))}
	})
	s.definitions = func(instance *config.Instance) []config.Definition {
		if instance.Block == nil || instance.Block.IgnoreChanges() == nil {
			return nil
		}
		return []config.Definition{{Expr: *instance.Block.IgnoreChanges()}}
	}
	return s
}

// ProviderSetting returns the provider's setting of the attribute's name, such as
// region or one of the default tags.
func (a *Attribute) ProviderSetting() *Setting {
	name := a.Path.LastName()
	s := a.setting("The provider's "+name, func(instance *config.Instance) config.Argument {
		settings, _ := instance.Provider()
		if settings.Value = settingNamed(settings.Value, name); settings.Value.IsNull() {
			settings.Reads = nil
		}
		return settings
	})
	s.Before, s.After = a.Before, a.After
	return s
}

func settingNamed(settings plan.Value, name string) plan.Value {
	if slices.Contains(settings.Keys(), name) {
		return settings.Field(name)
	}
	for _, item := range settings.Items() {
		if value := settingNamed(item, name); !value.IsNull() {
			return value
		}
	}
	return plan.Value{}
}

// Arguments returns all the object's arguments as one setting.
func (o *Object) Arguments() *Setting {
	s := o.setting(string(o.Address), (*config.Instance).Arguments)
	s.definitions = func(instance *config.Instance) []config.Definition { return instance.Definitions(nil) }
	s.fingerprint = func(instance *config.Instance) string { return instance.Fingerprint(nil) }
	s.recall = func(r *receipt.Receipt, hints ...plan.Value) plan.Value {
		recorded := r.Lookups[o.Address]
		if recorded == nil {
			return plan.Unknown()
		}
		fields := map[string]plan.Value{}
		for name := range maps.Keys(recorded.Arguments) {
			fields[name] = r.Recall(o.Address, name, hints...)
		}
		return plan.Object(fields)
	}
	return s
}

// Content returns the setting that is a file's content.
func (o *Object) Content(name string) *Setting {
	s := o.setting(name, nil)
	s.evaluate = func(version *config.Evaluator) config.Argument {
		return config.Argument{Value: plan.String(o.Scene.content(version.Config, name).text), Reads: config.Reads{{Kind: config.ReadsFile, Name: name}}}
	}
	return s
}
