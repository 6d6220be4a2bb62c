package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

func TestDeferredRead(t *testing.T) {
	tell(t,
		story{
			name: "depends_on", want: "unrequested deferred-read",
			base: "data \"x_image\" \"d\" {\ndepends_on = [x_user.b]\n}\n" + thing(`image = data.x_image.d.link`),
			changes: []change{
				{address: "data.x_image.d", action: "read", reason: "read_because_dependency_pending", after: `{"link":"?"}`},
				replace("image", `{"image":"v1"}`, `{"image":"?"}`),
			},
		},
		story{
			name: "look-alike whose question was edited too", want: "unknown deferred-read",
			base: "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			now:  "data \"x_image\" \"d\" {\nfamily = \"b\"\n}\n" + thing(`image = data.x_image.d.link`),
			changes: []change{
				{address: "data.x_image.d", action: "read", reason: "read_because_dependency_pending", after: `{"link":"?"}`},
				replace("image", `{"image":"v1"}`, `{"image":"?"}`),
			},
		},
	)
}

func TestADeferredReadThatThePipelineAsksSomethingElse(t *testing.T) {
	same := story{
		base:      "variable \"family\" {}\ndata \"x_image\" \"d\" {\nfamily = var.family\n}\n" + thing(`image = data.x_image.d.link`),
		variables: `"family":{"value":"b"}`, receipt: &applied{},
		changes: []change{
			{address: "data.x_image.d", action: "read", reason: "read_because_dependency_pending", after: `{"link":"?"}`},
			replace("image", `{"image":"v1"}`, `{"image":"?"}`),
		},
	}
	same.receipt.also = func(r *receipt.Receipt) { r.AddLookup("data.x_image.d", plan.Value{}, family("b")) }
	other := same
	other.receipt = &applied{variables: `"family":{"value":"a"}`, also: func(r *receipt.Receipt) { r.AddLookup("data.x_image.d", plan.Value{}, family("a")) }}
	tell(t, other.is("a new value", "unknown deferred-read"), same.is("look-alike with the value that was applied", "unrequested deferred-read"))
}

func family(name string) plan.Value {
	return plan.Object(map[string]plan.Value{"family": plan.String(name)})
}
