package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// sarifResultLimit is the most results in a run that GitHub code scanning accepts.
const sarifResultLimit = 25_000

// object is a JSON object. SARIF nests too deeply to name every level.
type object = map[string]any

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifMessage      `json:"message"`
	Locations    []object          `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   object            `json:"properties,omitzero"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

// writeSARIF gives one result for each finding, worst first, and one rule for each cause.
func writeSARIF(w io.Writer, r Report, o Options) error {
	results := sarifResults(r)
	notes := r.notes()
	if extra := len(results) - sarifResultLimit; extra > 0 {
		results, notes = results[:sarifResultLimit], append(notes, "Left out to fit the size limit: "+words.Count(extra, "result")+".")
	}
	var rules, notifications []object
	for _, id := range distinct(results, func(result sarifResult) string { return result.RuleID }) {
		rules = append(rules, sarifRule(id))
	}
	for _, note := range notes {
		notifications = append(notifications, object{"level": "note", "message": newSARIFMessage(note)})
	}
	// A plan that fails is a result. Code scanning drops all of a run that is not successful.
	return WriteJSON(w, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "planblame", "version": cmp.Or(o.Version, "unknown"), "rules": rules}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

func sarifResults(r Report) []sarifResult {
	var results []sarifResult
	for _, p := range r.problems() {
		results = append(results, sarifResult{
			RuleID: p.rule, Level: "error", Message: newSARIFMessage(strings.Split(p.title+".\n"+p.message, "\n")...),
			Locations: []object{sarifLocation(p.plan, p.at)}, Fingerprints: sarifIdentity(p.plan, p.at.String(), p.message),
		})
	}
	findings := r.findings()
	slices.SortStableFunc(findings, func(a, b item) int { return cmp.Compare(b.severity(), a.severity()) })
	for _, it := range findings {
		results = append(results, it.sarifResult())
	}
	return results
}

func (it item) sarifResult() sarifResult {
	location := sarifLocation(it.plan, it.plan.locate(it.Location))
	location["logicalLocations"] = []object{{"fullyQualifiedName": it.name(), "kind": "resource"}}
	result := sarifResult{
		RuleID: cmp.Or(it.Cause, unknown), Level: "warning", Locations: []object{location},
		Message:      newSARIFMessage(it.alone().account()...),
		Fingerprints: sarifIdentity(it.plan, it.name()),
		Properties:   object{"plan": it.plan.Name, "action": it.Action, "verdict": it.Verdict},
	}
	if it.Fingerprint != "" {
		result.Fingerprints["planblame/v1"] = it.Fingerprint
	}
	if it.Blocked {
		result.Level = "error"
	} else if it.Verdict == Requested {
		result.RuleID, result.Level = cmp.Or(it.unasked()[0].Cause, unknown), "note"
	}
	return result
}

// sarifIdentity fills in the one fingerprint that code scanning reads. Left to
// the upload, it is a hash of the source line, which a block's instances share.
func sarifIdentity(p *Plan, what ...string) map[string]string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.Dir, p.Name, what))
	return map[string]string{"primaryLocationLineHash": fmt.Sprintf("%x:1", sum[:8])}
}

// sarifLocation falls back on the plan's name: code scanning refuses a result
// that names no file.
func sarifLocation(p *Plan, at *Location) object {
	if at == nil {
		at = &Location{cmp.Or(filepath.ToSlash(p.Name), "plan"), 1}
	}
	uri := url.URL{Path: strings.TrimLeft(at.File, "/")}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": cmp.Or(uri.String(), ".")},
		"region":           object{"startLine": at.Line, "startColumn": 1, "endLine": at.Line},
	}}
}

func sarifRule(id string) object {
	short, help := "A planned change with the cause "+id, "Run `planblame causes "+id+"` for the explanation and the usual fixes."
	switch id {
	case "plan-error":
		short, help = "A plan cannot pass the check", "Make the plan again, as the message says."
	case "upgrade-rejected":
		short, help = "A provider version rejects the configuration", "Change the configuration before you upgrade."
	}
	return object{"id": id, "shortDescription": newSARIFMessage(short), "fullDescription": newSARIFMessage(short + "."), "help": newSARIFMessage(help)}
}

// escapeSARIF keeps text from being read as a {0} placeholder or an embedded link.
var escapeSARIF = strings.NewReplacer("{", "{{", "}", "}}", "](", `]\u0028`)

func newSARIFMessage(lines ...string) sarifMessage {
	return sarifMessage{escapeSARIF.Replace(printableLines(lines))}
}
