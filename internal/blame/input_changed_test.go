package blame_test

import "testing"

func TestInputChanged(t *testing.T) {
	tell(t,
		story{
			name: "new result", want: "unrequested input-changed",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
		story{
			name: "look-alike that asks something else", want: "requested config-edit",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			now:     "data \"x_image\" \"d\" {\nfamily = \"b\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
		story{
			name: "argument that may only spell out a default", want: "unknown config-edit",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			now:     "data \"x_image\" \"d\" {\nfamily = \"a\"\nproject = \"p\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
	)
}
