package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/config/funcs"
)

// Limits gathers what went unread or unevaluated because of its size, in any version of
// one configuration. A nil Limits gathers nothing.
type Limits map[string]bool

// Passed says which limits were passed so far, each with what to do about it.
func (l Limits) Passed() []string { return slices.Sorted(maps.Keys(l)) }

// pass also returns its text as an error.
func (l Limits) pass(format string, arguments ...any) error {
	err := fmt.Errorf(format, arguments...)
	if l != nil {
		l[err.Error()] = true
	}
	return err
}

// readFile notes a file that is too large to read.
func (l Limits) readFile(files Files, name string) ([]byte, error) {
	content, err := files.ReadFile(name)
	if errors.Is(err, funcs.ErrTooLarge) {
		_ = l.pass("%s was not read: %w; pass its digest in a variable instead", name, funcs.ErrTooLarge)
	}
	return content, err
}
