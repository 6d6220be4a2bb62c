package blame_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// doubtRow brings one doubt's circumstance into the story of every claim.
type doubtRow struct {
	// when starts the doubt's line in the manual, and says is part of its sentence.
	when, says string
	// cells has a letter for each verdict.Kind, in order: D where the claim falls to this
	// doubt, x where it falls before that, and a dot where the circumstance leaves it whole.
	cells string
	bring func(*story)
}

var doubtRows = []doubtRow{
	{"the state was applied from another folder", "another stack", "DDDDDDDDDDDxDD", func(s *story) {
		s.andAlso(func(e *facts.Evidence) { e.Base.OtherStack = "prod" })
	}},
	{"the checkout lacks", "this checkout lacks", "DDDDDDxD...x.D", func(s *story) {
		r := s.withReceipt()
		r.dirty, r.files = true, "# hotfix\n"+s.base
		s.andAlso(func(e *facts.Evidence) { e.Base.Diverged, e.Base.Own = true, func(func(*facts.Revision) bool) {} })
	}},
	{"a merge has put", "A merge has put", "DDDDDDD....x.D", func(s *story) {
		s.andAlso(func(e *facts.Evidence) {
			older := &facts.Revision{Config: e.Now}
			e.Base.Head = func() *facts.Revision { return older }
			e.Base.MergesAfter = func(*facts.Revision) *facts.Merges {
				return &facts.Merges{Holds: func(commit *facts.Revision) bool { return commit == older }}
			}
		})
	}},
	{"there is only plan text", "git checkout", "DDDDDDDDDDDDDD", func(s *story) {
		s.noBase = true
		s.andAlso(func(e *facts.Evidence) { e.Plan.Text = &plan.Text{} })
	}},
	{"a variable came by another route", "now comes from", "DDDDDDxD..DDDD", func(s *story) {
		s.gate(`variable "on" { default = "yes" }`, `var.on != ""`)
		r := s.withReceipt()
		r.variables = strings.TrimPrefix(cmp.Or(r.variables, s.variables)+`,"on":{"value":"given"}`, ",")
	}},
	{"it newly reads", "empty or missing", "DDDDDDDD..DDDD", func(s *story) {
		s.now = "variable \"off\" {}\n" + strings.ReplaceAll(cmp.Or(s.now, s.base), "GATE", `var.off == ""`)
		s.variables = strings.TrimPrefix(s.variables+`,"off":{"value":""}`, ",")
	}},
	{"a default or another file", "no longer read", "DDDDDDDD..DDDD", func(s *story) {
		const given = "\n-- terraform.tfvars\non = \"yes\""
		s.now = "variable \"enabled\" { default = \"true\" }\n" + strings.ReplaceAll(cmp.Or(s.now, s.base), "GATE", `var.enabled != ""`) + given
		s.base = "variable \"on\" {}\n" + strings.ReplaceAll(s.base, "GATE", `var.on != ""`) + given
	}},
	{"another unit's output has lost a key", "has lost a key", "DDDDDDDD..DDxD", func(s *story) {
		s.gate(`variable "up" {}`, `var.up != ""`)
		s.variables = strings.TrimPrefix(s.variables+`,"up":{"value":"yes"}`, ",")
		if s.receipt != nil && s.receipt.variables != "" {
			s.receipt.variables += `,"up":{"value":"yes"}`
		}
		s.andAlso(func(e *facts.Evidence) {
			arrival := e.Arrivals["up"]
			arrival.Handed = &facts.Handed{Request: &receipt.Request{}, Lost: []string{"zone"}, Earlier: &facts.Revision{Config: e.Now}, Plan: e.Plan}
			e.Arrivals["up"] = arrival
		})
	}},
	{"a look-up or another object", "has moved since", "xxDxDDDx..D.Dx", func(s *story) {
		s.gate(`data "x_env" "e" {}`, "data.x_env.e.on")
		s.lookUp("data.x_env.e", `{"on":false}`, `{"on":true}`)
	}},
	{"it also follows a change", "nobody is known to have asked", "..D.DxD...Dxx.", func(s *story) {
		s.gate(`resource "x_cause" "c" {}`, `x_cause.c.id != ""`)
		s.last().after = strings.ReplaceAll(s.last().after, "new-2", "?")
		s.changes = append([]change{replace("zone", `{"id":"1","zone":"a"}`, `{"id":"?","zone":"b"}`).at("x_cause.c")}, s.changes...)
	}},
	{"the object has drifted", "changed outside", "D.DDDDDD..DDDD", func(s *story) {
		s.last().stored, s.last().before = s.last().before, strings.ReplaceAll(s.last().before, "old-1", "by-hand")
	}},
	{"an experiment shows", "provider version", "DDDDDDDDDDDxDD", func(s *story) { s.trials[1] = []change{} }},
	{"it reads `terraform.workspace`", "terraform.workspace", "DDDDDDDD..DDDD", func(s *story) {
		s.gate("", `terraform.workspace != "prod"`)
		s.andAlso(func(e *facts.Evidence) { e.WorkspaceAssumed = true })
	}},
	{"the plan does not have the value", "the files give", "D..x...D....D.", func(s *story) {
		s.last().after = strings.ReplaceAll(s.last().after, "new-2", "third")
	}},
	{"a local module was swapped", "swapped", "DDDDD..x..xxxx", func(s *story) {
		if !strings.Contains(s.base, "\n-- ") {
			s.base, s.now = "module \"m\" { source = \"./m\" }\n-- m/main.tf\n"+s.base, "module \"m\" { source = \"acme/m/x\" }\n-- downloaded/main.tf\n"+cmp.Or(s.now, s.base)
			s.last().address = "module.m." + s.last().address
		}
	}},
	{"it is empty now", "leaves it empty", ".....x.D..x.D.", func(s *story) {
		s.rewrite("? var.v", `? trimprefix(var.v, "unset")`, `"value":"new-2"`, `"value":"unset"`, "new-2", "")
	}},
	{"its effect cannot be worked out", "without planning", "DD.xxx.x..x..x", func(s *story) { s.gate("", "novel()") }},
	{"it may not follow", "through a look-up", "...........D..", func(s *story) {
		s.rewrite("? x_root.r.name", "? data.x_env.e.found")
		s.rewrite(`name":"old-1`, `name":"first`, `name = "old-1`, `name = "first`, `name":"new-2`, `name":"other`, `name = "new-2`, `name = "other`)
		s.gate(`data "x_env" "e" { of = x_root.r.name }`, "true")
		s.lookUp("data.x_env.e", `{"found":"old-1"}`, `{"found":"new-2"}`)
	}},
	{"it only reads a data source under a new name", "renamed", "DD.D...x.....D", func(s *story) {
		s.now = "data \"x_env\" \"fresh\" {}\n" + strings.ReplaceAll(cmp.Or(s.now, s.base), "GATE", "data.x_env.fresh.on")
		s.base = "data \"x_env\" \"gone\" {}\n" + strings.ReplaceAll(s.base, "GATE", "data.x_env.gone.on")
		s.lookUp("data.x_env.fresh", "", `{"on":true}`)
		s.stored["data.x_env.gone"] = `{"on":true}`
	}},
	{"the object already has the new value", "another spelling", "D..x...D....Dx", func(s *story) {
		s.last().before = strings.ReplaceAll(s.last().before, "old-1", "NEW-2")
	}},
	{"only the spelling was edited", "Only the spelling", "D..x.........x", func(s *story) {
		s.rewrite("old-1", "NEW-2")
		s.last().before = strings.ReplaceAll(s.last().before, "NEW-2", "new-2-and-more")
	}},
	{"it may only spell out a default", "spelling out", "D.x..x.D..xx..", func(s *story) {
		s.rewrite(`"old-1"`, "null", "new-2", "STANDARD")
		s.versions = upgraded
	}},
	{"it removes an argument", "was removed", "D..x.x.x..x.x.", func(s *story) {
		after := s.last().after
		s.rewrite(`"new-2"`, "null")
		s.last().after, s.versions = after, upgraded
	}},
	{"it reads something whose past is not known", "does not give what was last applied", "D..x...D...D.x", func(s *story) {
		s.gate(`data "x_env" "e" {}`, "data.x_env.e.on")
		s.lookUp("data.x_env.e", "", `{"on":true}`)
		s.last().before = strings.ReplaceAll(s.last().before, "old-1", "third")
	}},
	{"the object does not have the base's value", "has drifted", "D..x.........x", func(s *story) {
		s.last().before = strings.ReplaceAll(s.last().before, "old-1", "third")
	}},
	{"a guessed base adds it", "added together", ".D............", func(s *story) {
		if s.last().action == "delete" {
			s.base, s.now, *s.last() = s.now, s.base, create(s.last().address, s.last().before)
		}
		s.now, s.history = "resource \"x_other\" \"b\" {}\n"+cmp.Or(s.now, s.base), []string{}
		s.lookUp("x_other.b", "", "{}")
	}},
}

func TestEveryClaimAgainstEveryDoubt(t *testing.T) {
	lines := verdict.Doubts()
	if len(lines) != len(doubtRows) || len(plainClaims()) != int(verdict.Output) {
		t.Fatal("a doubt has no row, or a kind of claim no story")
	}
	for kind, s := range plainClaims() {
		s.gate("", "true")
		if last := s.judged(t); !last.Verdict.Requested() || last.Claim != kind {
			t.Errorf("claim %d, with no doubt, is %s by claim %d: %s", kind, last.Verdict, last.Claim, last.Evidence)
		}
	}
	for i, row := range doubtRows {
		var cells, told string
		for kind := verdict.Argument; kind <= verdict.Output; kind++ {
			s := plainClaims()[kind]
			row.bring(&s)
			s.gate("", "true")
			last := s.judged(t)
			said := strings.Join(last.Evidence, " ") + " " + last.Step.String()
			told += fmt.Sprintf("\n%2d %s: %s", kind, last.Verdict, said)
			switch {
			case last.Verdict.Requested():
				cells += "."
			case strings.Contains(said, row.says):
				cells += "D"
			default:
				cells += "x"
			}
		}
		if cells != row.cells || !strings.HasPrefix(lines[i], row.when) || !strings.Contains(cells, "D") {
			t.Errorf("when %s\n got %s\nwant %s%s", lines[i], cells, row.cells, told)
		}
	}
}
