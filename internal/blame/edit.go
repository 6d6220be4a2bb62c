package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/config"
)

type editState uint8

const (
	noBase editState = iota
	unedited
	// unsure means that an edit may be behind the difference, and may not.
	unsure
	edited
)

// edit is what comparing with the base showed for one attribute.
type edit struct {
	state              editState
	sentence, nextStep string
	location           config.Location
	removed            bool
	provable           bool
	// throughNewObject means that the edit refers to an object that is being
	// created, so it is requested only if that creation is.
	throughNewObject bool
	// readsAnew means that the edit refers to an object that the base did not.
	readsAnew bool
	// lineEndings means that the two configurations differ in those alone.
	lineEndings bool
	// swappedModule means that a local module was swapped for a downloaded one.
	swappedModule bool
}

func (e edit) finding() *Finding {
	f := found(Requested, ConfigEdit, OnBase, e.sentence).at(e.location)
	f.Removed = e.removed
	return f
}

func doubt(nextStep, format string, arguments ...any) edit {
	return edit{state: unsure, sentence: fmt.Sprintf(format, arguments...), nextStep: nextStep, provable: nextStep == stepProve}
}

func (e edit) at(location config.Location) edit {
	e.location = location
	return e
}
