package report

import (
	"slices"
	"time"

	"github.com/planblame/planblame/internal/words"
)

// Actor is a successful write to the object, from a cloud's audit log.
type Actor struct {
	Who string `json:"who"`
	// Session is the name under which a role was assumed.
	Session string `json:"session,omitzero"`
	// When is in RFC 3339.
	When      string `json:"when"`
	Operation string `json:"operation"`
	// Client is console, cli, terraform, planblame, service or other.
	Client string `json:"client"`
	// Effect is set, deleted or touched. Attributes are the paths that it set.
	Effect     string   `json:"effect"`
	Attributes []string `json:"attributes,omitzero"`
	// OtherRun means that an engine made the call, and not for this stack's state.
	OtherRun bool `json:"other_run,omitzero"`
}

func (p *Plan) queryLead(commands string) string {
	if p.CloudAsked {
		return "To find out who, give --audit-log the output of " + commands + ":"
	}
	return "To find out who, add --ask-cloud, or give --audit-log the output of " + commands + ":"
}

// Moment spells a time for people.
func Moment(when time.Time) string { return when.UTC().Format("2006-01-02 15:04 UTC") }

func momentOf(stamp string) string {
	if when, err := time.Parse(time.RFC3339, stamp); err == nil {
		return Moment(when)
	}
	return stamp
}

// culprits returns the actors that made the difference, or failing that all.
func (c *Change) culprits() []Actor {
	if known := filter(c.Actors, func(a Actor) bool { return a.Effect == "set" || a.Effect == "deleted" }); known != nil {
		return known
	}
	return c.Actors
}

// culprit is equal for changes that the same hand made last.
func (c *Change) culprit() string {
	if len(c.Actors) == 0 {
		return ""
	}
	a := c.culprits()[0]
	return joinNonEmpty("\x00", a.Who, a.Session, a.Client, a.Effect)
}

func (c *Change) actorSentences() (sentences []string) {
	shown, _ := head(c.culprits(), shownNames)
	for _, a := range shown {
		sentence := joinNonEmpty(" ", a.verb(), "by", a.Who, a.means()) + ", " + momentOf(a.When) + ": " + a.Operation + "."
		if len(a.Attributes) > 0 && len(c.telling()) > 1 {
			sentence += " That set " + someOf(a.Attributes) + "."
		}
		if a.Session != "" {
			sentence += " Session: " + a.Session + "."
		}
		sentences = append(sentences, sentence)
	}
	if slices.ContainsFunc(shown, func(a Actor) bool { return a.OtherRun && a.Effect != "touched" }) {
		sentences = append(sentences, "Another Terraform run wrote this. If two stacks manage the object, each undoes the other.")
	}
	if left := len(c.Actors) - len(shown); left > 0 {
		sentences = append(sentences, "`--format json` lists "+words.Count(left, "more write")+".")
	}
	return sentences
}

func (a Actor) verb() string {
	switch a.Effect {
	case "set":
		return "Set"
	case "deleted":
		return "Deleted"
	}
	return "Touched"
}

func (a Actor) means() string {
	return map[string]string{
		"console":   "in the console",
		"cli":       "on the command line",
		"terraform": "in a Terraform run",
		"planblame": "in a `planblame apply`",
		"service":   "through a service of the cloud",
	}[a.Client]
}
