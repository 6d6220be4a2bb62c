package facts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Course is what became of something that a setting reads since the last apply.
type Course uint8

// The courses. What stayed as it was, or changed only by edits, has none.
const (
	// Unseen has no known past.
	Unseen Course = iota + 1
	// Presumed comes from the files, unless the last apply was given something else.
	Presumed
	// Moved changed, and nobody asked for that.
	Moved
	// Asked changed at the pipeline's request.
	Asked
)

// Source is something that a setting reads, and that no edit accounts for.
type Source struct {
	config.Read
	Course Course
	// Story says what became of it, as a sentence.
	Story string
}

// Sources is a list of Source.
type Sources []Source

// First returns the first source that took one of the courses, or nil.
func (all Sources) First(courses ...Course) *Source {
	if at := slices.IndexFunc(all, func(s Source) bool { return slices.Contains(courses, s.Course) }); at >= 0 {
		return &all[at]
	}
	return nil
}

// Sources follows all that the setting reads back to the last apply.
func (s *Setting) Sources() Sources {
	if s.sources == nil && s.Object.Base != nil {
		s.sources = s.findSources()
	}
	return s.sources
}

// A courseKey holds all that the course of a variable or a file depends on.
type courseKey struct {
	kind  config.ReadKind
	name  string
	since *Revision
	base  *Base
}

func (s *Setting) findSources() Sources {
	o, since, sources := s.Object, s.Footing().Oldest(), Sources{}
	add := func(read config.Read, course Course, story string) {
		if course != 0 {
			sources = append(sources, Source{read, course, story})
		}
	}
	follow := func(read config.Read, find func(name string, since *Revision) (Course, string)) {
		found := o.Scene.courses.Of(courseKey{read.Kind, read.Name, since, o.Base}, func() (source Source) {
			source.Course, source.Story = find(read.Name, since)
			return source
		})
		add(read, found.Course, found.Story)
	}
	reads := s.Now().Reads
	for _, read := range reads {
		switch {
		case read.Kind == config.ReadsVariable:
			follow(read, o.variableCourse)
		case read.Kind == config.ReadsMachine:
			add(read, Presumed, fmt.Sprintf("It reads %s, which depends on the machine.", read.Name))
		case read.Kind == config.ReadsOpaque:
			add(read, Presumed, "Part of what it reads cannot be followed.")
		case read.Kind == config.ReadsObject && IsData(read.Address) && !o.hasEarlierResult(read.Address):
			add(read, Presumed, fmt.Sprintf("It reads %s, whose earlier result is not at hand.", read.Address))
		}
	}
	if move := o.ModuleMove(reads); move.Moved != No {
		add(config.Read{Kind: config.ReadsModule, Name: move.Source.Key}, Presumed, "It comes through a module that may be another version than was applied.")
	}
	if o.Base.Unheld == nil {
		return sources
	}
	for _, name := range s.filesWithOverrides() {
		follow(config.Read{Kind: config.ReadsFile, Name: name}, o.fileCourse)
	}
	return sources
}

// hasEarlierResult reports whether the state has what a data source gave the object's last apply.
func (o *Object) hasEarlierResult(address plan.Address) bool {
	stored := o.Scene.Plan.Stored.Object(address)
	if stored == nil || o.Receipt() == nil {
		return stored != nil
	}
	return o.Receipt().WentBy(address, stored.Source.Values())
}

// filesWithOverrides adds the override files that only the last apply may have had.
func (s *Setting) filesWithOverrides() []string {
	names := slices.DeleteFunc(s.files(s.Object.Scene.Now), config.IsVarFile)
	if r := s.Object.Receipt(); r != nil {
		names = append(names, r.UnheldOverrides()...)
	}
	return names
}

func (o *Object) fileCourse(name string, since *Revision) (Course, string) {
	var applied receipt.File
	recorded := false
	if r := o.Receipt(); r != nil {
		applied, recorded = r.Files[name]
	}
	unheld := applied.Unheld
	if !recorded {
		unheld = o.Base.Unheld(name)
	}
	changed, lost, known := false, false, false
	if recorded && !applied.Uncommitted {
		changed, lost, known = o.Receipt().FileChanged(o.Scene.Now.Config.Files, name)
	}
	switch {
	case unheld && !known:
		return Unseen, fmt.Sprintf("It depends on %s, which git does not hold, so its earlier content is not known.", name)
	case !changed:
		return 0, ""
	case lost && unheld:
		return Moved, fmt.Sprintf("%s, which git does not hold, lacks what it had at the last apply.", name)
	case unheld && o.Scene.IsBuildOutput != nil && o.Scene.IsBuildOutput(name):
		return Asked, fmt.Sprintf("The build output %s has new content.", name)
	case unheld:
		return Moved, fmt.Sprintf("%s, which git does not hold, is not as it was at the last apply.", name)
	case since == nil, since == o.Scene.today, config.IsSource(name):
		return 0, ""
	case !receipt.SameContent(since.Config.Config.Files, o.Scene.Now.Config.Files, name):
		return 0, ""
	}
	return Moved, fmt.Sprintf("Nobody edited %s, but this checkout has it otherwise than the last apply did.", name)
}

// NewlyEmpty names something from outside the files that has nothing in it, and that
// the base did not find so, or returns "". The base's value cannot vouch for that one.
func (s *Setting) NewlyEmpty() string {
	scene, since := s.Object.Scene, s.Footing().Oldest()
	if since == nil {
		return ""
	}
	for _, read := range s.Now().Reads {
		if !s.isFromOutside(read) || !scene.isEmpty(read, scene.today) {
			continue
		}
		if slices.Contains(s.At(since).Reads, read) && scene.isEmpty(read, since) {
			continue
		}
		if read.Kind == config.ReadsVariable {
			return "var." + read.Name
		}
		return read.Name
	}
	return ""
}

func (s *Setting) isFromOutside(read config.Read) bool {
	if read.Kind == config.ReadsVariable && s.Object.Scene.Arrivals[read.Name].Route.Fallbacks > 0 {
		return true
	}
	return slices.ContainsFunc(s.Sources(), func(source Source) bool { return source.Read == read && source.Course != Presumed })
}

func (s *Scene) isEmpty(read config.Read, revision *Revision) bool {
	version := revision.Config
	if read.Kind == config.ReadsVariable {
		return s.empties.Of(variableKey{read.Name, revision}, func() bool { return version.Inputs[read.Name].Value().IsEmpty() })
	}
	listed, _ := version.Config.Files.ReadDir(read.Name)
	return s.content(version.Config, read.Name).text == "" && len(listed) == 0
}

// MovedInputs lists the attributes among reads that differ from what the last apply left.
func (s *Scene) MovedInputs(reads config.Reads) (moved config.Reads) {
	refreshed := s.Worlds.At(config.Refreshed)
	for _, read := range reads.Of(config.ReadsObject) {
		was, _ := s.stored.Object(read.Address)
		if now, _ := refreshed.Object(read.Address); Differs(was.Field(read.Name), now.Field(read.Name)) == Yes {
			moved = append(moved, read)
		}
	}
	return moved
}

// MovedInput returns what the setting reads that may have moved: an object that
// did, or else any data source. It is "" if there is none.
func (s *Setting) MovedInput() plan.Address {
	reads := slices.Concat(s.Now().Reads, s.Alone().Reads)
	var moved plan.Address
	if inputs := s.Object.Scene.MovedInputs(reads); len(inputs) > 0 {
		moved = inputs[0].Address
	}
	return cmp.Or(moved, FirstData(reads))
}

// FirstData returns a data source among reads, or "".
func FirstData(reads config.Reads) plan.Address {
	for _, read := range reads.Of(config.ReadsObject) {
		if IsData(read.Address) {
			return read.Address
		}
	}
	return ""
}

// MovedFile returns a file behind the setting that changed with no author, or nil.
func (s *Setting) MovedFile() *Source {
	files := slices.DeleteFunc(slices.Clone(s.Sources()), func(source Source) bool { return source.Kind != config.ReadsFile })
	return files.First(Moved)
}

// OtherUnit returns a variable behind the setting that another unit's output may
// have moved, or nil.
func (s *Setting) OtherUnit() *Source {
	outputs := slices.DeleteFunc(slices.Clone(s.Sources()), func(source Source) bool {
		return source.Kind != config.ReadsVariable || s.Object.Scene.Arrivals[source.Name].Route.Way != receipt.ByLookup
	})
	return outputs.First(Moved, Unseen)
}
