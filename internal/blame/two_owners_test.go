package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/plan"
	probed "github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/receipt"
)

func TestTwoOwners(t *testing.T) {
	labelled := update(`{"id":"g1","labels":{"team":"pay"}}`, `{"id":"g1","labels":{}}`).storedAs(`{"id":"g1","labels":{}}`)
	joining := func(group string) story {
		return story{
			base: "resource \"x_group\" \"g\" {}\nresource \"x_group_membership\" \"m\" {\n group = x_group.g.id\n users = [\"u\"]\n}\n" +
				"resource \"x_user_membership\" \"v\" { groups = [" + group + "] }",
			state: map[string]string{"x_group.g": `{"id":"g1"}`, "x_user_membership.v": `{"id":"1","user":"v"}`},
			changes: []change{
				update(`{"id":"m","users":["u","v"]}`, `{"id":"m","users":["u"]}`).storedAs(`{"id":"m","users":["u"]}`).at("x_group_membership.m"),
			},
		}
	}
	tell(t,
		story{
			name: "a set loses a block beside unknowns", want: "unrequested two-owners",
			base: thing(`disk { device = "/dev/sdf" }`), state: map[string]string{"x_volume_attachment.v": `{"id":"v","device":"/dev/sdg","thing":"t-1"}`},
			changes: []change{
				replace("disk", `{"id":"t-1","disk":[{"device":"/dev/sdg","iops":1},{"device":"/dev/sdf","iops":1}]}`, `{"id":"?","disk":[{"device":"/dev/sdf","iops":"?"}]}`).
					storedAs(`{"id":"t-1","disk":[{"device":"/dev/sdf","iops":1}]}`),
			},
		},
		story{
			name: "second run, when the parent has removed it", want: "unrequested two-owners",
			base: thing("ingress { port = 80 }") + `resource "x_thing_rule" "r" {}`, state: map[string]string{"x_thing.a": `{"id":"t-1"}`},
			changes: []change{create("x_thing_rule.r", `{"type":"ingress"}`).storedAs(`{"id":"r","thing":"t-1","type":"ingress"}`)},
		},
		story{
			name: "look-alike whose parent lists none", want: "unrequested drift",
			base: thing("egress { port = 80 }") + `resource "x_thing_rule" "r" {}`, state: map[string]string{"x_thing.a": `{"id":"t-1"}`},
			changes: []change{create("x_thing_rule.r", `{"type":"ingress"}`).storedAs(`{"id":"r","thing":"t-1","type":"ingress"}`)},
		},
		story{
			name: "a member that a binding removes", want: "unrequested two-owners", base: thing(""),
			state:   map[string]string{"x_topic_iam_binding.b": `{"id":"t/viewer"}`},
			changes: []change{create("x_topic_iam_member.m", `{}`).storedAs(`{"id":"t/viewer/me"}`)},
		},
		story{
			name: "a rule of the same object", want: "unrequested two-owners",
			base:    thing(`ports = [22]`),
			state:   map[string]string{"x_thing_rule.r": `{"id":"r","thing_id":"g1","port":8443}`},
			changes: []change{update(`{"id":"g1","ports":[22,8443]}`, `{"id":"g1","ports":[22]}`).storedAs(`{"id":"g1","ports":[22]}`)},
		},
		story{
			name: "a type that is named after the attribute", want: "unrequested two-owners",
			base:    thing("") + `resource "x_labels" "l" { target = { name = x_thing.a.id } }`,
			state:   map[string]string{"x_labels.l": `{"id":"l","target":{"name":"g1"},"labels":{"team":"pay"}}`},
			changes: []change{labelled},
		},
		story{
			name: "look-alike that labels another object", want: "unrequested drift",
			base:    thing("") + `resource "x_labels" "l" { target = { name = "g2" } }`,
			state:   map[string]string{"x_labels.l": `{"id":"l","target":{"name":"g2"},"labels":{"team":"pay"}}`},
			changes: []change{labelled},
		},
		joining("x_group.g.id").is("two memberships of one group", "unrequested two-owners"),
		joining(`"g2"`).is("look-alike membership of another group", "unrequested drift"),
		story{
			name: "look-alike rule of another object", want: "unrequested drift",
			base:    thing(`ports = [22]`),
			state:   map[string]string{"x_thing_rule.r": `{"id":"r","thing_id":"g2","port":8443}`},
			changes: []change{update(`{"id":"g1","ports":[22,8443]}`, `{"id":"g1","ports":[22]}`).storedAs(`{"id":"g1","ports":[22]}`)},
		},
	)
}

// lostMembership is the second run of a cycle in which the parent's list is unset.
var lostMembership = story{
	base: thing("") + `resource "x_thing_role" "r" {}`, state: map[string]string{"x_thing.a": `{"id":"t-1","roles":[]}`},
	changes: []change{create("x_thing_role.r", `{"role":"readers"}`).storedAs(`{"id":"r","thing":"t-1","role":"readers"}`)},
}

func lostMembershipWith(list probed.Argument) story {
	return lostMembership.cached(nil, probed.Resource{"roles": list})
}

func TestAParentThatEmptiesAnUnsetList(t *testing.T) {
	afterRemoving := func(role string) story {
		s := lostMembership
		s.receipt = &applied{also: func(r *receipt.Receipt) {
			r.AddApplied("x_thing.a", plan.Difference{Path: plan.Path{plan.Attr("roles")}, Before: plan.List(plan.String(role)), After: plan.List()})
		}}
		return s
	}
	open, ignored, refreshed, computed := lostMembership, lostMembership, lostMembership, lostMembershipWith(probed.Argument{Type: "set", Computed: true})
	open.says = "Either it was deleted outside, or an apply of x_thing.a took it away by emptying roles"
	ignored.base = thing("lifecycle { ignore_changes = [roles] }") + `resource "x_thing_role" "r" {}`
	parent := change{address: "x_thing.a", action: "no-op", stored: `{"id":"t-1","roles":["readers"]}`, before: open.state["x_thing.a"], after: open.state["x_thing.a"]}
	refreshed.state, refreshed.changes = nil, []change{parent, open.changes[0]}
	const outside = "so it was deleted outside"
	ignored.says, refreshed.says, computed.says = outside, outside, outside
	tell(t,
		afterRemoving("readers").is("a receipt shows it", "unrequested two-owners"),
		afterRemoving("writers").is("look-alike that removed another", "unrequested drift"),
		open.is("nothing shows it", "unrequested drift"),
		ignored.is("look-alike that ignores the list", "unrequested drift"),
		refreshed.is("look-alike whose list the refresh found emptied", "unrequested drift"),
		computed.is("look-alike whose provider leaves the list alone", "unrequested drift"),
	)
}
