package blame_test

import "testing"

func TestTwoOwners(t *testing.T) {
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
			name: "look-alike rule of another object", want: "unrequested drift",
			base:    thing(`ports = [22]`),
			state:   map[string]string{"x_thing_rule.r": `{"id":"r","thing_id":"g2","port":8443}`},
			changes: []change{update(`{"id":"g1","ports":[22,8443]}`, `{"id":"g1","ports":[22]}`).storedAs(`{"id":"g1","ports":[22]}`)},
		},
	)
}
