package blame_test

import "testing"

func TestModuleChanged(t *testing.T) {
	tell(t,
		story{
			name: "new version", want: "unrequested module-changed",
			base:    "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"1.0.0\"\nname = \"n\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			now:     "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"2.0.0\"\nname = \"n\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`).at(`module.m.x_thing.a`)},
		},
		story{
			name: "new version drops an object", want: "unrequested module-changed",
			base:    "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"1.0.0\"\nname = \"n\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			now:     "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"2.0.0\"\nname = \"n\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			changes: []change{destroy(`module.m.x_thing.b`, `{"name":"n"}`)},
		},
		story{
			name: "look-alike whose input was edited too", want: "requested config-edit",
			base:    "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"1.0.0\"\nname = \"n\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			now:     "module \"m\" {\nsource = \"acme/m/x\"\nversion = \"2.0.0\"\nname = \"o\"\n}\n-- downloaded/main.tf\nvariable \"name\" {}\n" + thing("name = var.name\nsize = 2"),
			changes: []change{replace("name", `{"name":"n"}`, `{"name":"o"}`).at(`module.m.x_thing.a`)},
		},
	)
}
