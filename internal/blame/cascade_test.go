package blame_test

import "testing"

func TestCascade(t *testing.T) {
	tell(t,
		story{
			name: "from a requested replacement", want: "requested cascade",
			base: thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			now:  thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			changes: []change{
				replace("size", `{"id":"1","size":1}`, `{"id":"?","size":2}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from an unrequested replacement", want: "unrequested cascade",
			base:     thing(``) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			versions: upgraded,
			changes: []change{
				replace("size", `{"id":"1","size":1}`, `{"id":"?","size":2}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from a computed attribute of a mixed update", want: "unrequested cascade",
			base:     thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.etag\n}",
			now:      thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.etag\n}",
			versions: upgraded,
			changes: []change{
				update(`{"etag":"1","size":1,"wait":0}`, `{"etag":"?","size":2,"wait":300}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from the requested attribute of a mixed update", want: "requested cascade",
			base:     thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.size\n}",
			now:      thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.size\n}",
			versions: upgraded,
			changes: []change{
				update(`{"size":1,"wait":0}`, `{"size":2,"wait":300}`),
				replace("ref", `{"ref":1}`, `{"ref":2}`).at(`x_user.b`),
			},
		},
		story{
			name: "look-alike that reads an attribute which stays", want: "unrequested normalized",
			base: thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.name\n}",
			now:  thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.name\n}",
			changes: []change{
				update(`{"name":"N","size":1}`, `{"name":"N","size":2}`),
				replace("ref", `{"ref":"n"}`, `{"ref":"N"}`).at(`x_user.b`),
			},
		},
	)
}
