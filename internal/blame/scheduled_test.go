package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
)

func TestScheduled(t *testing.T) {
	expired := func(resourceType, values string) story {
		return story{
			base:    `resource "` + resourceType + `" "a" {}`,
			changes: []change{create(resourceType+".a", values).storedAs(values)},
			also:    func(e *facts.Evidence) { e.Plan.Changes[0].Provider = "registry.terraform.io/hashicorp/time" },
		}
	}
	renewal := replace("ready_for_renewal", `{"ready_for_renewal":true}`, `{"ready_for_renewal":"?"}`).storedAs(`{"ready_for_renewal":false}`)
	tell(t,
		expired("time_rotating", `{"rotation_days":30}`).is("rotation", "requested scheduled"),
		expired("time_static", `{"triggers":null}`).is("look-alike with no period", "unrequested drift"),
		story{
			name: "look-alike that an API lost", want: "unrequested drift",
			base: thing("rotation_days = 30"), changes: []change{create("x_thing.a", `{"rotation_days":30}`).storedAs(`{"rotation_days":30}`)},
		},
		story{name: "renewal", want: "requested scheduled", base: thing("early_renewal_hours = 2"), changes: []change{renewal}},
		story{
			name: "renewal under another flag", want: "requested scheduled", base: thing("auto_renew = true"),
			changes: []change{replace("renew_pending,certificate", `{"renew_pending":true,"certificate":"c"}`, `{"renew_pending":"?","certificate":"?"}`)},
		},
		story{
			name: "renewal that is due at once", want: "requested scheduled", base: thing("early_renewal_hours = 2"),
			changes: []change{replace("ready_for_renewal", `{"ready_for_renewal":true}`, `{"ready_for_renewal":true}`)},
		},
		story{
			name: "look-alike that another flag forces", want: "unknown operator-request", base: thing("early_renewal_hours = 2"),
			changes: []change{replace("ready", `{"ready":true,"ready_for_renewal":true}`, `{"ready":true,"ready_for_renewal":true}`)},
		},
		story{
			name: "look-alike whose flag is not raised", want: "unrequested provider-unknowns", base: thing("auto_renew = true"),
			changes: []change{replace("renew_pending", `{"renew_pending":false}`, `{"renew_pending":"?"}`)},
		},
		story{
			name: "look-alike that is a new default", want: "unrequested default-added", base: thing(""), versions: upgraded,
			changes: []change{replace("auto_renew", `{"auto_renew":null}`, `{"auto_renew":true}`)},
		},
		story{
			name: "look-alike whose flag is an argument", want: "unrequested api-overrode", base: thing("ready_for_renewal = false"),
			changes: []change{replace("ready_for_renewal", `{"ready_for_renewal":true}`, `{"ready_for_renewal":false}`).storedAs(`{"ready_for_renewal":false}`)},
		},
	)
}
