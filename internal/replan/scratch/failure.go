package scratch

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/paths"
)

// Kind says why an experiment gave no plan.
type Kind string

// The kinds of failure. Each reads as the start of a message.
const (
	CannotInstall   Kind = "a provider or module cannot be installed"
	ProviderCrashed Kind = "a provider crashed or cannot be started"
	UnreadableState Kind = "the provider cannot read the state, which a newer version wrote"
	Rejected        Kind = "the configuration is rejected"
	// RemoteOnly is any failure under a cloud or remote backend before a first plan has worked.
	RemoteOnly Kind = "this workspace cannot be planned locally: its variables and credentials may exist only in the service that runs it"
	// PlanFailed is the rest, such as missing credentials or an error from an API.
	PlanFailed Kind = "planning failed"
)

// Failure is an experiment that the engine could not plan.
type Failure struct {
	Kind Kind
	// Diagnostics name files by slash path from the configuration's folder.
	Diagnostics []engine.Diagnostic

	cause *engine.Error
}

func (f *Failure) Error() string {
	if f.cause == nil {
		return string(f.Kind) + ": " + f.Diagnostics[0].String()
	}
	shown := *f.cause
	shown.Diagnostics = f.Diagnostics
	return string(f.Kind) + ": " + shown.Error()
}

// Unwrap returns the engine's own error, if there is one.
func (f *Failure) Unwrap() error {
	if f.cause == nil {
		return nil
	}
	return f.cause
}

var (
	crash          = regexp.MustCompile(`(?i)plugin did not respond|plugin crashed|failed to load plugin schemas|failed to instantiate provider|unrecognized remote plugin|incompatible API version`)
	newerState     = regexp.MustCompile(`(?i)newer provider version|newer version of the provider|previously saved state|unable to upgrade resource state|failed to decode resource`)
	installTrouble = regexp.MustCompile(`(?i)^(failed to (query|install|download|resolve|validate installed)|error while installing|incompatible provider|could not retrieve|invalid provider registry|unreadable module|module not found|error accessing remote module|unresolvable module)`)
	rejection      = regexp.MustCompile(`(?i)^("[\w.]+"|unsupported|missing|invalid|incorrect|conflicting|duplicate|reference to|insufficient|too (many|few)|not enough|unclosed|unterminated|argument or block|expected |value for unconfigurable|attribute redefined|cycle|call to unknown|error in function)`)
	preventDestroy = regexp.MustCompile(`(?i)instance cannot be destroyed`)
)

// failed sorts an engine's error into a kind, or else takes the one given.
// Other errors pass as they are.
func failed(otherwise Kind, err error) error {
	cause, ok := errors.AsType[*engine.Error](err)
	if !ok {
		return err
	}
	kind := otherwise
	switch {
	case cause.Mentions(newerState):
		kind = UnreadableState
	case cause.Mentions(crash):
		kind = ProviderCrashed
	case cause.Mentions(installTrouble):
		kind = CannotInstall
	case slices.ContainsFunc(cause.Diagnostics, rejects):
		kind = Rejected
	}
	return &Failure{kind, cause.Diagnostics, cause}
}

func rejects(diagnostic engine.Diagnostic) bool {
	return diagnostic.File != "" && rejection.MatchString(diagnostic.Summary)
}

func onlyPreventsDestroy(failure *engine.Error) bool {
	return len(failure.Diagnostics) > 0 && !slices.ContainsFunc(failure.Diagnostics, func(d engine.Diagnostic) bool {
		return !preventDestroy.MatchString(d.Summary)
	})
}

// explain words an error in terms of the user's own folder. The site may be nil.
func (l *Lab) explain(ctx context.Context, s *site, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if cause, ok := errors.AsType[*engine.Error](err); ok && l.remote {
		return &Failure{RemoteOnly, l.translate(ctx, s, cause.Diagnostics), cause}
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Diagnostics = l.translate(ctx, s, failure.Diagnostics)
	}
	return err
}

func (l *Lab) translate(ctx context.Context, s *site, diagnostics []engine.Diagnostic) []engine.Diagnostic {
	diagnostics = slices.Clone(diagnostics)
	source := ""
	if s != nil && s.Dir != l.unit() {
		source = l.localSource(ctx)
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		d.Summary, d.Detail = strings.ReplaceAll(d.Summary, l.Root(), ""), strings.ReplaceAll(d.Detail, l.Root(), "")
		switch {
		case filepath.IsAbs(d.File):
			d.File = paths.Relative(l.unit(), l.tree.copyOf(d.File))
		case d.File != "" && source != "" && !paths.Exists(filepath.Join(l.unit(), d.File)) && paths.Exists(filepath.Join(source, d.File)):
			d.File = paths.Relative(l.unit(), filepath.Join(source, d.File))
		}
		d.File = strings.TrimPrefix(filepath.ToSlash(d.File), "./")
	}
	return diagnostics
}

// localSource returns the folder that Terragrunt copied into its cache. For a
// source that is no local folder, the path leads nowhere.
func (l *Lab) localSource(ctx context.Context) string {
	source, err := l.user.UnitSource(ctx, l.unit())
	if err != nil {
		return ""
	}
	return l.tree.copyOf(paths.Resolve(l.unit(), source))
}
