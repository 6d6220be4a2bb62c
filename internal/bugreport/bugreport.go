// Package bugreport writes the report on one change for the maintainers of its
// provider or module.
//
// It builds each sentence from values that have had their secrets hidden and
// their names replaced, and quotes neither source text nor a judgement's own
// sentences, in which a name cannot be told from the words around it.
package bugreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/docs"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/bugreport/alias"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/words"
)

// subject is the change that a report is about.
type subject struct {
	*diagnose.Case
	judgement *blame.Judgement
	change    *plan.Change
	// instance has only its type when plan text names no address.
	instance plan.Instance
	written  *config.Instance
	// attributes are those that the verdict rests on.
	attributes []blame.Attribute
	aliases    *alias.Book
}

// Markdown returns the report on one of the case's judgements. That on a
// cascade is about its root. version is planblame's own.
func Markdown(c *diagnose.Case, j *blame.Judgement, version string) string {
	s := newSubject(c, Root(c, j))
	var out strings.Builder
	out.WriteString("# " + s.title() + "\n\n" + s.tracker() + "\n")
	for _, section := range []struct{ heading, body string }{
		{"What happens", s.symptom()},
		{"Versions", s.versions()},
		{"Configuration", s.configuration()},
		{"Plan", s.excerpt()},
		{"API exchange", s.exchanges()},
		{"Steps to reproduce", s.steps()},
		{"What was tried", s.tried()},
		{"Usual remedy", s.remedy()},
	} {
		if section.body != "" {
			fmt.Fprintf(&out, "\n## %s\n\n%s\n", section.heading, strings.TrimSpace(section.body))
		}
	}
	fmt.Fprintf(&out, "\n---\n\nWritten by planblame %s. Names, ids and addresses are stand-ins, the same throughout, and secrets are left out.\n", version)
	return out.String()
}

// Root returns the judgement that a cascade starts from, and else j.
func Root(c *diagnose.Case, j *blame.Judgement) *blame.Judgement {
	return cmp.Or(c.JudgementAt(j.Root), j)
}

func newSubject(c *diagnose.Case, j *blame.Judgement) *subject {
	s := &subject{Case: c, judgement: j, change: j.Change, aliases: alias.New()}
	s.instance, _ = j.Change.Address.Parse()
	s.instance.Type = cmp.Or(s.instance.Type, j.Change.Type, "unknown_type")
	s.written = declared(c.Evidence, s.instance)
	s.attributes = slices.DeleteFunc(slices.Clone(j.Attributes), func(a blame.Attribute) bool { return !a.Decides })
	if len(s.attributes) == 0 {
		s.attributes = j.Attributes
	}

	s.aliases.Public(s.instance.Type)
	provider, _ := s.written.Provider()
	for _, object := range []plan.Value{s.change.Before, s.change.After, s.written.Arguments().Value, provider.Value} {
		s.aliases.Learn(object)
	}
	if c.Plan.Text == nil {
		s.aliases.LearnNesting(s.change.Before)
		s.aliases.LearnNesting(s.change.After)
	}
	for _, call := range s.instance.Module {
		s.aliases.Own(call.Name + " " + call.Key.Name())
	}
	s.aliases.Own(s.instance.Name + " " + s.instance.Key.Name())
	return s
}

// declared looks an instance up in today's configuration, or in the base if it is gone.
func declared(e facts.Evidence, instance plan.Instance) *config.Instance {
	now := e.Now.Instance(instance)
	if now.Presence != config.Absent || e.Base == nil {
		return now
	}
	for _, revision := range e.Base.Revisions {
		if revision.Config != nil && revision.Config.Instance(instance).Presence != config.Absent {
			return revision.Config.Instance(instance)
		}
	}
	return now
}

// shown returns the value at path as the report may show it. Every value
// passes through here.
func (s *subject) shown(path plan.Path, value plan.Value) plan.Value {
	// A secret may be known by the name that it stands under, or by its map's.
	name := path.LastName()
	isSecretMap := len(value.Keys()) > 0 && secret.SureName(name)
	last := len(path) - 1
	inSecretMap := last > 0 && !path[last].IsIndex && secret.SureName(path[last-1].Name)
	isSecretEntry := inSecretMap && !value.IsNull()
	if isSecretMap || isSecretEntry {
		return plan.Sensitive(value)
	}
	value = secret.ByName(plan.Object(map[string]plan.Value{name: value}), secret.Name).Field(name)
	return s.aliases.Value(path, s.hideKeys(s.Secrets.Hide(value)))
}

// hideKeys hides each map that has a secret for a key.
func (s *subject) hideKeys(value plan.Value) plan.Value {
	if slices.ContainsFunc(value.Keys(), func(key string) bool { return s.Secrets.Redact(key) != key }) {
		return plan.Sensitive(value)
	}
	return value.Map(func(_ plan.Step, item plan.Value) plan.Value { return s.hideKeys(item) })
}

func (s *subject) shownPath(path plan.Path) plan.Path {
	return s.aliases.Path(s.Secrets.RedactPath(path))
}

func (s *subject) shownText(text string) string { return s.aliases.Text(s.Secrets.Redact(text)) }

// shownInstance returns the address, in which a key may be a secret.
func (s *subject) shownInstance() plan.Instance {
	instance, ok := plan.Address(s.Secrets.Redact(string(s.change.Address))).Parse()
	if !ok {
		instance = plan.Instance{Type: s.instance.Type, Name: "this"}
	}
	return s.aliases.Instance(instance)
}

// arguments names the attributes in a sentence.
func (s *subject) arguments() string {
	var names []string
	for _, a := range s.attributes {
		names = append(names, report.CodeSpan(s.shownPath(a.Path).String()))
	}
	return words.Some(names, 3)
}

func (s *subject) page() docs.Page { return docs.Cause(s.judgement.Likeliest().Name) }
