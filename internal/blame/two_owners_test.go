package blame_test

import "testing"

func TestTwoOwners(t *testing.T) {
	tell(t,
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
