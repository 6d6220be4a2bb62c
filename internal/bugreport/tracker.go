package bugreport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

// owner returns whose tracker the change belongs in, or zero.
func (s *subject) owner() cause.Owner {
	owner := s.judgement.Likeliest().Owner
	switch {
	case s.judgement.Verdict.Requested():
		return 0
	case owner != cause.Author:
		return owner
	case s.writtenInModule():
		return cause.Module
	}
	return 0
}

// writtenInModule reports whether what makes the change is in downloaded
// files, and is not passed in from the user's.
func (s *subject) writtenInModule() bool {
	isOwn := func(file string) bool {
		return slices.ContainsFunc(s.Config().OwnFiles(), func(own *config.File) bool { return own.Name == file })
	}
	passedIn := func(a blame.Attribute) bool {
		return slices.ContainsFunc(s.written.Origins(a.Path), func(origin config.Origin) bool { return !origin.Downloaded })
	}
	return s.written.Downloaded() && !isOwn(s.judgement.Location.File) && !slices.ContainsFunc(s.attributes, passedIn)
}

func (s *subject) tracker() string {
	j, lead := s.judgement, "> **Where this belongs:** "
	if j.Verdict == verdict.Unknown {
		lead = "> **Not settled yet.** " + report.Printable(s.Secrets.Redact(j.Step.String())) + "\n>\n> **Where it would belong:** "
	}
	switch modules := s.modules(); {
	case j.Verdict.Requested():
		return lead + "nowhere. It is nobody's bug: somebody asked for this change."
	case s.owner() == cause.Provider && len(modules) > 0:
		return lead + s.providerTracker() + " The resource is in a module, but the fault is not the module's."
	case s.owner() == cause.Provider:
		return lead + s.providerTracker()
	case s.owner() == cause.Module && len(modules) > 0:
		return lead + "the module's tracker, that of " + report.CodeSpan(s.shownSource(s.faultyModule(modules).Address)) + "."
	case s.owner() == cause.Module:
		return lead + "the module's tracker."
	}
	return lead + fmt.Sprintf("with the configuration's own team. Nothing points at the provider or a module; see `planblame causes %s`.", j.Likeliest())
}

func (s *subject) providerTracker() string {
	switch parts := strings.Split(s.change.Provider, "/"); {
	case s.isBuiltIn():
		return "the engine's tracker, since this provider is built in."
	case len(parts) == 3 && plan.EngineOf(s.change.Provider) != "":
		// The public registries require this name of a provider's repository.
		return "the provider's tracker, that of " + report.CodeSpan(parts[1]+"/terraform-provider-"+parts[2]) + " on GitHub."
	}
	return "the provider's tracker."
}

func (s *subject) isBuiltIn() bool {
	return strings.HasPrefix(s.change.Provider, "terraform.io/builtin/")
}

// modules returns the downloaded modules around the object, outermost first,
// and then those whose outputs it reads.
func (s *subject) modules() []config.Source {
	sources := s.Config().SourcesOf(s.instance.Module.Key())
	for _, a := range s.attributes {
		for _, read := range s.written.Argument(a.Path).Reads.Of(config.ReadsModule) {
			for _, source := range s.Config().SourcesOf(read.Name) {
				if !slices.Contains(sources, source) {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}

// faultyModule is the first whose version moved, or else the last.
func (s *subject) faultyModule(modules []config.Source) config.Source {
	for _, module := range modules {
		if s.judgement.Likeliest() == cause.ModuleChanged && s.earlierVersion(module) != "" {
			return module
		}
	}
	return modules[len(modules)-1]
}

func (s *subject) versions() string {
	move := s.Facts(s.change).LastUpgrade()
	was, now := move.From, move.To
	engine := map[string]string{"terraform": "Terraform", "tofu": "OpenTofu"}[s.Plan.Engine]
	rows := [][3]string{{cmp.Or(engine, "Engine"), s.Plan.EngineVersion}}
	if !s.isBuiltIn() {
		rows = append(rows, [3]string{"Provider " + report.CodeCell(s.shownProvider()), now, was})
	}
	for _, module := range s.modules() {
		rows = append(rows, [3]string{"Module " + report.CodeCell(s.shownSource(module.Address)), s.shownVersion(module), s.earlierVersion(module)})
	}
	table := "| | Now | Before |\n|---|---|---|\n"
	for _, row := range rows {
		table += fmt.Sprintf("| %s | %s | %s |\n", row[0], cmp.Or(report.CodeCell(row[1]), "not known"), report.CodeCell(row[2]))
	}
	switch {
	case s.owner() != cause.Provider:
		return table
	case was == "":
		return table + "\nNo version is known to have worked."
	case was == now:
		return table + "\nThe provider was not upgraded, and no version is known to have worked."
	case s.trials().BaseProviders != nil && s.trials().BaseProviders.ChangeOf(s.change.Key()) != nil:
		return table + "\nThe earlier provider changes the object too, so no version is known to work."
	}
	return table + "\nThe last version that is taken to have worked is " + report.CodeSpan(was) + ", the one before the upgrade."
}

// shownProvider replaces the host and namespace of a private registry.
func (s *subject) shownProvider() string {
	at := strings.LastIndexByte(s.change.Provider, '/')
	if at >= 0 && plan.EngineOf(s.change.Provider) == "" {
		return s.shownText(s.change.Provider[:at]) + s.change.Provider[at:]
	}
	name, _, _ := strings.Cut(s.instance.Type, "_")
	return cmp.Or(s.change.Provider, name)
}

var (
	publicModule = regexp.MustCompile(`^(?:(?:tfr://)?(?:registry\.terraform\.io/|registry\.opentofu\.org/)|tfr:///)?[\w-]+/[\w-]+/[a-z0-9]+(?://[\w/-]+)?$`)
	queryVersion = regexp.MustCompile(`[?&](?:ref|version)=([^&]+)`)
	release      = regexp.MustCompile(`^[v\d.,<>=~! ]*$`)
)

// shownSource keeps only a public registry's address: nothing tells whether a
// repository is private.
func (s *subject) shownSource(address string) string {
	address, _, _ = strings.Cut(secret.WithoutCredentials(address), "?")
	if publicModule.MatchString(address) {
		return address
	}
	return s.shownText(address)
}

func (s *subject) shownVersion(module config.Source) string {
	version := cmp.Or(module.Version, module.Constraint)
	if match := queryVersion.FindStringSubmatch(module.Address); match != nil {
		version = match[1]
	}
	if release.MatchString(version) {
		return version
	}
	return s.shownText(version)
}

// earlierVersion returns the module's version in the base, if that is another.
func (s *subject) earlierVersion(module config.Source) string {
	was, moved := s.Facts(s.change).Base.EarlierModule(module)
	if !moved {
		return ""
	}
	return s.shownVersion(was)
}
