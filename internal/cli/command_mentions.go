package cli

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/report"
)

// mention matches a command that a sentence tells the reader to run.
var mention = regexp.MustCompile("`planblame (apply|record|patch|fix|bisect|bug-report|explain --run|audit --write|upgrade [\\w./-]+ [\\w.+-]+)`")

// Complete gives each command in a sentence this run's flags. address is the
// object that the sentence is about, or empty.
func (c commandLines) Complete(sentence, address string) string {
	return mention.ReplaceAllStringFunc(sentence, func(quoted string) string {
		words := strings.Fields(strings.Trim(quoted, "`"))
		switch name := words[len(words)-1]; {
		case name != "bisect" && name != "bug-report":
		case address == "":
			return quoted
		case name == "bisect":
			words = append(words, address)
		default:
			words = append(words, address, "--run")
		}
		return "`" + c.Own(words[1], words[2:]...) + "`"
	})
}

// completeError is Complete for a message. An exit code stays one.
func (c commandLines) completeError(err error) error {
	if err == nil || !mention.MatchString(err.Error()) {
		return err
	}
	return errors.New(c.Complete(err.Error(), ""))
}

// optionsWithCommands is for a command that planned or read one folder itself.
func (a *app) optionsWithCommands(f *flags) report.Options {
	options, lines := a.reportOptions(), f.ownCommands()
	options.Complete = func(sentence string) string { return lines.Complete(sentence, "") }
	return options
}

// addCommands makes the commands in a plan's report work as typed. Beside other
// plans its sentences stay as they are, so that those which are alike are said once.
func (f *flags) addCommands(p *report.Plan, c *diagnose.Case, alone bool) {
	lines := f.commandsFor(c)
	if slices.ContainsFunc(p.Changes, func(change report.Change) bool { return change.Request == nil }) {
		p.FixCommand = lines.Own("fix")
	}
	if !alone || c.Dir == "" {
		return
	}
	for i, note := range p.Notes {
		p.Notes[i] = lines.Complete(note, "")
	}
	// Advice that several changes share names the first of them.
	completed := map[string]string{}
	complete := func(sentence *string, address string) {
		if _, known := completed[*sentence]; !known {
			completed[*sentence] = lines.Complete(*sentence, address)
		}
		*sentence = completed[*sentence]
	}
	for i := range p.Changes {
		change := &p.Changes[i]
		if complete(&change.NextStep, change.Address); change.Fix != nil {
			complete(&change.Fix.Summary, change.Address)
		}
	}
}
