package report

import (
	"strings"
	"testing"
)

func unaskedChange(address, action string, causes ...string) Change {
	c := Change{Address: address, Action: action, Verdict: Unrequested, Cause: causes[0]}
	for _, cause := range causes {
		c.Attributes = append(c.Attributes, Attribute{Path: "by_" + cause, Verdict: Unrequested, Cause: cause, Before: "1", After: "2"})
	}
	return c
}

func wantOrder(t *testing.T, r Report, texts ...string) {
	t.Helper()
	for _, format := range []string{"text", "markdown", "github", "sarif"} {
		out := render(t, r, format, Options{})
		rest, found := out, false
		for _, text := range texts {
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Fatalf("%s does not have %q in its place:\n%s", format, text, out)
			}
		}
	}
}

func TestFindingsAreOrderedByHarm(t *testing.T) {
	claim := unaskedChange("kubernetes_persistent_volume_claim_v1.data", "replace", unknown)
	claim.Verdict = unknown
	wantOrder(t, reportOf(
		unaskedChange("aws_iam_policy.spaces", "update", "normalized"), unaskedChange("aws_db_instance.mixed", "update", "normalized", drift),
		unaskedChange("aws_route_table.private", "delete", drift), claim,
	), "claim_v1.data", "route_table.private", "instance.mixed", "by_drift", "by_normalized", "policy.spaces")
}

func TestWhatIsBlockedLeadsWhateverItsHarm(t *testing.T) {
	blocked := unaskedChange("aws_iam_policy.spaces", "update", "normalized")
	blocked.Blocked = true
	wantOrder(t, reportOf(unaskedChange("aws_s3_bucket.allowed", "delete", drift), blocked), "policy.spaces", "bucket.allowed")
}

func TestAnOpenChangeThatLooksRespelledComesLast(t *testing.T) {
	open := func(address, likeliest string) Change {
		c := unaskedChange(address, "update", unknown)
		c.Verdict, c.Candidates = unknown, []string{likeliest}
		return c
	}
	wantOrder(t, reportOf(open("a.spaces", "normalized"), open("a.port", drift)), "a.port", "a.spaces")
}

func TestPartsTakeThePlaceOfLongValues(t *testing.T) {
	const pending = "(known after apply)"
	c := unaskedChange("aws_security_group.web", "update", drift)
	c.Attributes[0].Before, c.Attributes[0].Parts = "the whole value", []Part{
		{After: `{ cidr_blocks = ["0.0.0.0/0"], description = "for the night", from_port = 22, protocol = "tcp", to_port = 22 }`},
		{Path: "[0].id", Before: "1", After: pending}, {Path: "[0].arn", Before: "2", After: pending},
		{Path: "[1].cidr_blocks", Where: "from_port = 443", Before: `"10.0.0.0/8"`}, {Path: "[1].cidr_blocks", Where: "from_port = 443", After: `"::/0"`},
	}
	const want = `      by_drift
        + { cidr_blocks = ["0.0.0.0/0"], description = "for the night",
          from_port = 22, protocol = "tcp", to_port = 22 }
        [1].cidr_blocks where from_port = 443
          - "10.0.0.0/8"
          + "::/0"
        Known after apply: [0].id and [0].arn
`
	if out := render(t, reportOf(c), "text", Options{}); !strings.Contains(out, want) {
		t.Error(out)
	}
	wantOrder(t, reportOf(c), "0.0.0.0/0", "to_port = 22", "where from_port = 443", "10.0.0.0/8", "::/0")
	wantCounts(t, reportOf(c), map[string]int{"the whole value": 0, "<details>": 0})
}

func TestOnlyTellingCandidatesAreNamed(t *testing.T) {
	for candidates, want := range map[string]string{
		"config-edit drift":                                "",
		"config-edit drift api-overrode":                   "",
		"drift config-edit":                                "If nobody asked, the likeliest cause is drift.",
		"config-edit dropped-on-read import-gap reordered": "If nobody asked, the likeliest cause is dropped-on-read, then import-gap.",
	} {
		c := Change{Action: "update", Verdict: unknown, Cause: unknown, Candidates: strings.Fields(candidates)}
		if got := strings.Join(c.reasons(), " "); got != want {
			t.Errorf("%s: got %q", candidates, got)
		}
	}
}

func TestSharedAdviceIsGivenOnce(t *testing.T) {
	advised := func(address, summary, step string) Change {
		c := unaskedChange(address, "update", drift)
		c.Fix, c.NextStep = &Fix{Summary: summary, ByHand: true}, step
		return c
	}
	r := reportOf(advised("a.b", "Undo.", "Fetch."), advised("c.d", "Undo.", "Prove."), advised("e.f", "Report.", "Prove."))
	wantCounts(t, r, map[string]int{"Undo.": 1, "Report.": 1, "Fetch.": 1, "Prove.": 1, "What to do:": 1, "To settle it:": 1})
	if out := render(t, r, "text", Options{}); !strings.Contains(out, "To settle c.d and e.f: Prove.\n\nWhat to do about a.b and c.d: Undo.\n") {
		t.Error(out)
	}
}

func TestAdviceThatWasFollowedIsDropped(t *testing.T) {
	r := reportOf(Change{Address: "a.b", Action: "delete", Verdict: unknown, NextStep: "Approve it.", Query: "aws cloudtrail"})
	wantCounts(t, r, map[string]int{"Approve it.": 1, "--ask-cloud": 1})
	r.Plans[0].CloudAsked, r.Plans[0].Changes[0].Approval = true, &Approval{}
	wantCounts(t, r, map[string]int{"Approve it.": 0, "--ask-cloud": 0, "aws cloudtrail": 1})
}

func TestQueriesShareOneLead(t *testing.T) {
	drifted := func(address string) Change {
		c := unaskedChange(address, "update", drift)
		c.Query = "lookup " + address
		return c
	}
	wantCounts(t, reportOf(drifted("a.b"), drifted("c.d")), map[string]int{"To find out who": 1, "lookup a.b": 1, "lookup c.d": 1})
}

func TestEvidenceIsSaidOnce(t *testing.T) {
	const deep, twin = "spec[0].template[0].volume[0].size", "spec[0].template[0].volume[1].size"
	for _, test := range []struct {
		paths, evidence []string
		want            string
	}{
		{[]string{"a", "b"}, []string{"m.tf:1 sets a, in vain.", "m.tf:2 sets b, in vain."}, "m.tf:1 sets a, in vain. Likewise b."},
		{[]string{"a", "b"}, []string{"a is now 1.", "b is now 2."}, "a is now 1. b is now 2."},
		{[]string{deep}, []string{"It lacks " + deep + "."}, "It lacks size."},
		{[]string{deep, twin}, []string{"It lacks " + deep + "."}, "It lacks " + deep + "."},
	} {
		c := Change{Evidence: test.evidence}
		for _, path := range test.paths {
			c.Attributes = append(c.Attributes, Attribute{Path: path})
		}
		if got := strings.Join(c.briefEvidence(), " "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestAPullRequestIsOfferedOneWayToApprove(t *testing.T) {
	out := render(t, reportOf(connectorChange()), "markdown", Options{Enforcing: true})
	if strings.Contains(out, "--approve") || strings.Count(out, "planblame approve") != 1 {
		t.Error(out)
	}
}
