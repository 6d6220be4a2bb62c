package generator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// reported is one change in planblame's JSON report.
type reported struct {
	Address, Action, Verdict, Cause string
	Blocked                         bool
	Evidence                        []string
	NextStep                        string `json:"next_step"`
	Request                         struct{ Kind string }
	Commit                          struct{ Hash string }
}

func (r reported) isRequested() bool { return r.Verdict == "requested" }

func (r reported) author() author {
	if r.Request.Kind == "commit" {
		return author{"commit", r.Commit.Hash}
	}
	return author{kind: r.Request.Kind}
}

func (r reported) String() string {
	text := fmt.Sprintf("report: %s %s [%s], blocked: %t, request: %q", r.Action, r.Verdict, r.Cause, r.Blocked, r.author())
	for _, line := range append(slices.Clone(r.Evidence), r.NextStep) {
		if line != "" {
			text += "\n    " + line
		}
	}
	return text
}

// An author is a request's kind and, for a commit, its hash.
type author struct{ kind, hash string }

func (a author) String() string { return strings.TrimSpace(a.kind + " " + a.hash) }

func (o *outcome) authorOf(e event) author {
	switch {
	case e.actor == pipeline:
		return author{kind: "variable"}
	case e.commit == o.commits:
		return author{kind: "uncommitted"}
	}
	return author{"commit", o.hashes[e.commit]}
}

// A fault is a way in which a report can be wrong.
type fault string

const (
	wrongRequested fault = "wrong requested"
	gateOpened     fault = "passed unrequested"
	blockedPlain   fault = "blocked plain edit"
	noRequest      fault = "request not named"
	wrongAuthor    fault = "wrong author"
	notReported    fault = "not reported"
)

var faults = []fault{wrongRequested, gateOpened, blockedPlain, noRequest, wrongAuthor, notReported}

type finding struct {
	fault fault
	text  string
}

// judge holds one report against the truth, and counts it in the totals.
func (o *outcome) judge(m mode, sum *totals) (findings []finding) {
	find := func(f fault, text string) {
		sum.faults[f]++
		findings = append(findings, finding{f, fmt.Sprintf("seed %d, %s: %s: %s", o.seed, m, f, text)})
	}
	reports := map[string]reported{}
	for _, r := range o.reports[m] {
		reports[r.Address] = r
	}
	for _, address := range slices.Sorted(maps.Keys(o.actual)) {
		r, ok := reports[o.actual[address].address]
		if !ok {
			find(notReported, o.describe(address))
			continue
		}
		delete(reports, r.Address)
		c := o.classify(address, m)
		sum.changes[c]++
		if r.Blocked {
			sum.blocked[c]++
		}
		if f := o.faultOf(address, c, r); f != "" {
			find(f, fmt.Sprintf("%s\n  class: %s\n  %s", o.describe(address), c, r))
		}
	}
	for _, address := range slices.Sorted(maps.Keys(reports)) {
		if r := reports[address]; r.isRequested() && r.Request.Kind == "" {
			find(noRequest, fmt.Sprintf("%s\n  %s", address, r))
		}
	}
	return findings
}

// faultOf returns the worst fault in the report of a destruction, or "".
func (o *outcome) faultOf(address string, c class, r reported) fault {
	named := func(e event) bool { return o.authorOf(e) == r.author() }
	switch {
	case r.Blocked && c == plainEdit:
		return blockedPlain
	case !r.isRequested() && !r.Blocked:
		return gateOpened
	case !r.isRequested():
		return ""
	case c == notByEdit, c == sideEffect:
		return wrongRequested
	case r.Request.Kind == "":
		return noRequest
	case !slices.ContainsFunc(o.requestsOn(o.lineage(address)...), named):
		return wrongAuthor
	}
	return ""
}

// totals are one mode's counts over many seeds.
type totals struct {
	changes, blocked map[class]int
	faults           map[fault]int
}

func newTotals() *totals {
	return &totals{changes: map[class]int{}, blocked: map[class]int{}, faults: map[fault]int{}}
}

func table(sums map[mode]*totals) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	git, receipt := sums[withGit], sums[withReceipt]
	fmt.Fprintln(w, "Class\tgit: changes\tblocked\treceipt: changes\tblocked")
	for _, c := range classes {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\n", c, git.changes[c], git.blocked[c], receipt.changes[c], receipt.blocked[c])
	}
	fmt.Fprintln(w, "\nFault\tgit\treceipt")
	for _, f := range faults {
		fmt.Fprintf(w, "%s\t%d\t%d\n", f, git.faults[f], receipt.faults[f])
	}
	w.Flush()
	return text.String()
}
