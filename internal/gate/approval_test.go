package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/gate"
)

var approval = gate.Approval{
	Fingerprint: "0123456789ab", Stack: "live/prod", Workspace: "default", Reason: "why", Written: "then", Expires: time.Date(2031, 6, 30, 0, 0, 0, 0, time.UTC),
}

func TestAReasonStaysText(t *testing.T) {
	for _, reason := range []string{"${file(\"x\")}", "%{ if true }", "$${a} %%{b}", "a\"\n}\napproval {", `back\slash`, "\x1b[2J\t\u202e", "<<EOT"} {
		want := []gate.Approval{approval, approval}
		want[0].Reason, want[1].Workspace = reason, "eu"
		got, err := gate.ParseApprovals(gate.ApprovalFile(approval.Fingerprint), gate.FormatApprovals(want))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", reason, err, diff)
		}
	}
}

func TestADamagedApprovalIsRefused(t *testing.T) {
	whole := string(gate.FormatApprovals([]gate.Approval{approval}))
	for edit, want := range map[[2]string]string{
		{"0123456789ab", "ba9876543210"}: "not the one that the file is named after",
		{`"live/prod"`, `""`}:            "needs a stack",
		{`"why"`, `" "`}:                 "needs a stack, a workspace and a reason",
		{"2031-06-30", ""}:               "expires must be a date",
		{"approval {", "allow {"}:        "only approval blocks",
		{"written", "author"}:            `unknown key "author"`,
		{whole, ""}:                      "no approval block",
	} {
		got, err := gate.ParseApprovals(gate.ApprovalFile(approval.Fingerprint), []byte(strings.Replace(whole, edit[0], edit[1], 1)))
		if got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", edit, err, want)
		}
	}
}

func TestOnlyARenewalMakesAnotherApproval(t *testing.T) {
	reworded, renewed := approval, approval
	reworded.Reason, renewed.Written = "a better reason", "now"
	if reworded.ID() != approval.ID() || renewed.ID() == approval.ID() {
		t.Errorf("%s is %s reworded, and %s renewed", approval.ID(), reworded.ID(), renewed.ID())
	}
	if midnight := approval.Expires.AddDate(0, 0, 1); approval.Expired(midnight.Add(-time.Second)) || !approval.Expired(midnight) {
		t.Error("it does not expire at the end of its last day")
	}
}
