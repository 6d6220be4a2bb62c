package plantext

import (
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

const engineName = `(Terraform|OpenTofu)`

var (
	summaryLine    = regexp.MustCompile(`^Plan:\** +\d+ to \w+(?:, \d+ to \w+)+`)
	projectHeading = regexp.MustCompile("^ *(### \\d+\\. |Ran Plan for |\\d+\\. )(?:project: `?([^`\\s]+)`? )?dir: `?([^`]+?)`? workspace: `?([^`\\s]+)")
)

// landmarks are the lines around the objects. Each handler gets the whole
// line and the pattern's groups.
var landmarks = []struct {
	pattern *regexp.Regexp
	handle  func(s *stream, text string, match []string)
}{
	{summaryLine, (*stream).onSummary},
	{regexp.MustCompile(`^No changes\.(?: (?:Your infrastructure|Infrastructure is|No objects need).*)?$`), (*stream).onSummary},
	{regexp.MustCompile(`^You can apply this plan to save these new output values`), (*stream).onOutputsOnly},
	{regexp.MustCompile(`^` + engineName + ` (?:will perform|planned) the following actions(, but then encountered a problem)?:?`), (*stream).onAnnouncement},
	{regexp.MustCompile(`^(?:` + engineName + ` used the selected providers|An execution plan has been generated|Refreshing Terraform state in-memory)`), (*stream).onPreamble},
	{regexp.MustCompile(`^(?:[-+~!./]+|<=) (?:create|destroy|update in-place|read \(data|forget)(?:$| and then| replacement| resources| \(current)`), func(*stream, string, []string) {}},
	{regexp.MustCompile(`^(?:Note: Objects have changed outside of |` + engineName + ` detected the following changes made outside)`), (*stream).onDrift},
	{regexp.MustCompile(`^(?:Unless you have made equivalent changes|This is a refresh-only plan|─{10}|-{20})`), section(planned)},
	{regexp.MustCompile(`^(?:Changes to )?Outputs:$`), section(ignored)},
	{regexp.MustCompile(`^(?:Warning: (?:Resource targeting is in effect|Applied changes may be incomplete)|Note: This is a partial plan)`), (*stream).onPartial},
	{regexp.MustCompile(`^(?:Error: |Error (?:running plan|refreshing state)|Planning failed\.|Plan (?:Error|Failed)\b|ERROR +\S)`), (*stream).onError},
	{regexp.MustCompile(`^Do you really want to destroy(?: all resources)?\b`), func(s *stream, _ string, _ []string) { s.run().destroyPrompt = true }},
	{regexp.MustCompile(`^` + engineName + ` v(\d+\.\d+\.\d+[\w.-]*)$`), func(s *stream, _ string, match []string) { s.engine, s.version = engineNamed(match[1]), match[2] }},
	{progressLine, (*stream).onProgress},
	{projectHeading, (*stream).onProject},
}

// readLandmark returns the rest of the line if objects follow on it.
func (s *stream) readLandmark(text string) (rest string, ok bool) {
	// Inside a body, an attribute may have any name.
	isAttribute := s.entry != nil && s.entry.enclosed && strings.Contains(text, " = ")
	if isAttribute && !strings.HasPrefix(text, "Error: ") {
		return "", false
	}
	head := text[:min(len(text), 2048)]
	for _, landmark := range landmarks {
		match := landmark.pattern.FindStringSubmatch(head)
		if match == nil {
			continue
		}
		landmark.handle(s, text, match)
		rest = text[len(match[0]):]
		if at := findAnchor(rest); at >= 0 {
			return rest[at:], true
		}
		if strings.Contains(rest, " => ") {
			return rest, true
		}
		return "", true
	}
	return "", false
}

func section(r role) func(*stream, string, []string) {
	return func(s *stream, _ string, _ []string) {
		if r == ignored || s.entry == nil || !s.entry.enclosed {
			s.endEntry()
			s.section = r
		}
	}
}

func (s *stream) onSummary(text string, _ []string) {
	s.endEntry()
	// Atlantis repeats the summary below the plan.
	if r := s.run(); r.summary == nil || *r.summary != parseCounts(text) {
		s.openRun().conclude(text)
	}
	s.section = planned
}

func (s *stream) onOutputsOnly(string, []string) {
	s.endEntry()
	if r := s.run(); r.summary == nil {
		r.conclude("")
	}
	s.section = planned
}

func (s *stream) onPreamble(_ string, match []string) {
	s.endEntry()
	if r := s.run(); r.announced || r.plan.Errored {
		s.startRun()
	}
	r := s.openRun()
	r.started, s.section = true, planned
	if engine := engineNamed(match[1]); engine != "" {
		r.plan.Engine = engine
	}
}

func (s *stream) onAnnouncement(text string, match []string) {
	s.onPreamble(text, match)
	s.run().announced, s.run().plan.Errored = true, match[2] != ""
}

func (s *stream) onDrift(text string, match []string) {
	s.onPreamble(text, match)
	s.section = drifted
}

func (s *stream) onPartial(string, []string) {
	s.endEntry()
	s.run().plan.Partial = true
}

// changesPresent is how CI systems report the exit code of -detailed-exitcode.
var changesPresent = regexp.MustCompile(`(?:exit|exited with) code 2\.?$`)

func (s *stream) onError(text string, _ []string) {
	s.endEntry()
	if r := s.run(); !r.applying && !changesPresent.MatchString(text) {
		r.plan.Errored = true
		r.started = r.started || strings.HasPrefix(text, "Planning failed") || strings.Contains(text, "Instance cannot be destroyed")
	}
}

var progressActions = map[string]plan.Action{"Creating": plan.Create, "Modifying": plan.Update, "Destroying": plan.Delete}

func (s *stream) onProgress(_ string, match []string) {
	s.endEntry()
	address := plan.Address(match[1])
	if instance, ok := address.Parse(); ok && instance.Data {
		return
	}
	if match[2] == "Refreshing state" {
		if s.run().announced {
			s.startRun()
		}
		s.openRun().started = true
	}
	if action, ok := progressActions[match[2]]; ok {
		s.run().applying = true
		s.begin(&entry{role: applied, named: true, legacy: true, change: plan.Change{Address: address, Action: action}})
	}
}

// onProject reads an Atlantis heading. The numbered list above the headings looks the same.
func (s *stream) onProject(_ string, match []string) {
	name, dir, workspace := match[2], match[3], match[4]
	if s.unit = name; name == "" {
		if s.unit = dir; workspace != "default" {
			s.unit += " (" + workspace + ")"
		}
	}
	s.startRun()
	s.run().started = !isDigit(match[1][0])
}

// progress holds what an apply's own lines say that it did. They are all that
// the log of a saved plan or of 0.11 with -auto-approve shows.
type progress struct {
	changes   []*plan.Change
	byAddress map[plan.Address]*plan.Change
}

func (p *progress) add(c *plan.Change) {
	earlier := p.byAddress[c.Address]
	if earlier == nil || !makeReplacement(earlier.Action, c.Action) {
		p.changes, p.byAddress = append(p.changes, c), with(p.byAddress, c.Address, c)
		return
	}
	// What was destroyed is not shown, so the new values are no differences.
	*earlier = plan.Change{
		Address: c.Address, Type: c.Type, Action: plan.Replace, CreateFirst: earlier.Action == plan.Create,
		Before: plan.Object(nil), After: plan.Object(nil),
	}
}

// makeReplacement reports whether one action creates and the other destroys.
func makeReplacement(first, second plan.Action) bool {
	destroysFirst := first == plan.Delete && second == plan.Create
	createsFirst := first == plan.Create && second == plan.Delete
	return destroysFirst || createsFirst
}
