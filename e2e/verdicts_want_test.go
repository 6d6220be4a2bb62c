package e2e_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/report"
)

// A ruling is the right judgement of some changes, as one line:
//
//	ACTION ADDRESS VERDICT [CAUSE [FILE:LINE]]
//
// In every word * stands for any text, and | separates alternatives.
type ruling string

// The words of a ruling, and of what ruled returns.
const (
	wordAction = iota
	wordAddress
	wordVerdict
)

// ruled spells a reported change as a ruling.
func ruled(c report.Change) []string {
	return []string{c.Action, c.Address, c.Verdict, c.Cause, c.Location.String()}
}

// agrees compares the ruling with a change, as far as the given word.
func (r ruling) agrees(c report.Change, last int) bool {
	got := ruled(c)
	for i, word := range strings.Fields(string(r)) {
		pattern := strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(regexp.QuoteMeta(word))
		if i <= last && !regexp.MustCompile("^(?:"+pattern+")$").MatchString(got[i]) {
			return false
		}
	}
	return true
}

func (r ruling) covers(c report.Change) bool { return r.agrees(c, wordAddress) }

func (r ruling) holdsFor(c report.Change) bool { return r.agrees(c, len(ruled(c))) }

// rulingsFor returns the first ruling that covers each change. Every change
// needs one, and every ruling a change.
func (s *stack) rulingsFor(changes []report.Change, want []ruling) []ruling {
	s.t.Helper()
	found := make([]ruling, len(changes))
	for i, c := range changes {
		at := slices.IndexFunc(want, func(r ruling) bool { return r.covers(c) })
		if at < 0 {
			s.t.Errorf("unexpected change: %s", withReasons(c))
			continue
		}
		found[i] = want[at]
	}
	for _, r := range want {
		if !slices.Contains(found, r) {
			s.t.Errorf("the report has no change for %q", r)
		}
	}
	return found
}

func withReasons(c report.Change) string {
	return fmt.Sprintf("%s %q", strings.Join(ruled(c), " "), c.Evidence)
}

func destroysObject(c report.Change) bool { return c.Action == "replace" || c.Action == "delete" }

// wantDefaultGate holds what was blocked, and the exit code, against the verdicts.
func (s *stack) wantDefaultGate(changes []report.Change, exit int) {
	s.t.Helper()
	wantExit := 0
	for _, c := range changes {
		stop := destroysObject(c) && c.Verdict != "requested" && !strings.Contains(c.Address, "terraform_data.")
		if c.Blocked != stop {
			s.t.Errorf("blocked is %t for %s", c.Blocked, withReasons(c))
		}
		if stop {
			wantExit = 2
		}
	}
	if exit != wantExit {
		s.t.Errorf("exit %d, want %d", exit, wantExit)
	}
}

func (s *stack) wantRulings(changes []report.Change, want ...ruling) {
	s.t.Helper()
	for i, r := range s.rulingsFor(changes, want) {
		if !r.holdsFor(changes[i]) {
			s.t.Errorf("want %s\n got %s", r, withReasons(changes[i]))
		}
	}
}

// checks runs check on plan.json with flags, which are split at spaces.
func (s *stack) checks(flags string, want ...ruling) report.Plan {
	s.t.Helper()
	got, exit := s.report("check", append(strings.Fields(flags), "plan.json")...)
	s.wantRulings(got.Changes, want...)
	s.wantDefaultGate(got.Changes, exit)
	return got
}

// proposes commits the tree on a branch, plans it, and checks with no flag.
func (s *stack) proposes(want ...ruling) report.Plan {
	s.t.Helper()
	s.commitOnBranch()
	s.plan()
	return s.checks("", want...)
}

func (s *stack) commitOnBranch() {
	s.t.Helper()
	s.must("git", "checkout", "--quiet", "-B", "proposal")
	s.commit("Propose a change")
}

// wantMention looks for text among the notes, reasons and next steps.
func (s *stack) wantMention(p report.Plan, text string) {
	s.t.Helper()
	said := slices.Clone(p.Notes)
	for _, c := range p.Changes {
		said = append(append(said, c.Evidence...), c.NextStep)
	}
	if !strings.Contains(strings.Join(said, "\n"), text) {
		s.t.Errorf("the report does not mention %q: %q", text, said)
	}
}

func (s *stack) headCommit() string {
	s.t.Helper()
	return strings.TrimSpace(s.must("git", "rev-parse", "HEAD"))
}
