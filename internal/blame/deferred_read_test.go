package blame_test

import "testing"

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
