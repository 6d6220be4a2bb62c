package gather

import (
	"fmt"
	"os"

	"github.com/planblame/planblame/internal/apilog"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/textfile"
	"github.com/planblame/planblame/internal/words"
)

func readLogs(d *Dossier) error {
	if len(d.Options.Logs) == 0 {
		return nil
	}
	scanner := apilog.NewScanner(questionsOn(d.Plan))
	for _, name := range d.Options.Logs {
		if err := scan(scanner, name); err != nil {
			return fmt.Errorf("cannot read the log %s: %w", name, err)
		}
	}
	if scanner.Exchanges == 0 {
		d.notes.add("The logs hold no API requests. Write them with TF_LOG=DEBUG and TF_LOG_PATH=FILE.")
	}
	if scanner.Skipped > 0 {
		d.limits["the logs have "+words.Count(scanner.Skipped, "message")+" longer than the limit of 4 MiB; leave out --log, or cut the logs to the requests in question"] = true
	}
	d.Exchanges, d.Evidence.Logs = map[facts.AttributeKey]apilog.Finding{}, map[facts.AttributeKey]facts.LogEvidence{}
	for _, finding := range scanner.Findings() {
		key := facts.AttributeKey{Address: finding.Address, Path: finding.Path.String()}
		d.Exchanges[key], d.Evidence.Logs[key] = finding, logEvidence(finding, d.Secrets)
	}
	return nil
}

func scan(scanner *apilog.Scanner, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.Reader(file)
	if err != nil {
		return err
	}
	return scanner.Scan(text)
}

func questionsOn(p *plan.Plan) (questions []apilog.Question) {
	for _, change := range p.Changes {
		instance, _ := change.Address.Parse()
		for _, d := range change.Differences() {
			if !d.After.Has(plan.KindUnknown) && !d.Before.Equivalent(d.After) {
				questions = append(questions, apilog.Question{
					Address: change.Address.Canonical(), Type: instance.Type, Object: change.Before, Path: d.Path, Before: d.Before, After: d.After,
				})
			}
		}
	}
	return questions
}

func logEvidence(finding apilog.Finding, secrets *secret.Set) (evidence facts.LogEvidence) {
	// Nothing in a log is marked as secret.
	show := func(value plan.Value) string { return secrets.Hide(secret.ByName(value, secret.Name)).String() }
	if sentence := finding.Sentence(show); sentence != "" {
		evidence.Sentence = fmt.Sprintf("The logs on %s: %s.", finding.Path, sentence)
	}
	switch sent := finding.SentAsPlanned; finding.Outcome {
	case apilog.SentNotReturned:
		if sent {
			evidence.Exchange, evidence.Settles = facts.NotReturned, true
		}
	case apilog.SentAndAnsweredOtherwise:
		if sent {
			evidence.Exchange, evidence.Settles = facts.AnsweredOtherwise, true
		}
	case apilog.SentThenChanged:
		if sent {
			evidence.Exchange = facts.ChangedLater
		}
	case apilog.ReturnedNeverSent:
		if finding.After.IsZero() {
			evidence.Exchange, evidence.Settles = facts.ReturnedUnasked, true
		}
	case apilog.StoredButNeverReturned:
		if finding.After.IsZero() {
			evidence.Exchange = facts.ReturnedUnasked
		}
	default:
	}
	return evidence
}
