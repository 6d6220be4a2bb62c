package blame_test

import "testing"

func TestFilledOnRead(t *testing.T) {
	const tagged, bare = `{"tags":{"acme.example/role":"admin"}}`, `{"tags":{}}`
	const oneRole = `{"v":"[{\"a\":1}]"}`
	const withEnv = `{"env":[{"name":"DEBUG","value":"1"}]}`
	tell(t,
		story{name: "a key that the first read has", want: "unrequested filled-on-read", base: thing(``), changes: []change{update(tagged, bare)}},
		story{
			name: "a key that a new provider reads", want: "unrequested filled-on-read",
			base: thing(``), versions: upgraded, changes: []change{update(tagged, bare).storedAs(bare)},
		},
		story{name: "look-alike key that came later", want: "unrequested drift", base: thing(``), changes: []change{update(tagged, bare).storedAs(bare)}},
		story{
			name: "a field in a document", want: "unrequested filled-on-read", base: thing(`v = jsonencode([{ a = 1 }])`),
			changes: []change{update(`{"v":"[{\"a\":1,\"b\":2}]"}`, oneRole).storedAs(oneRole)},
		},
		story{
			name: "look-alike element of a document", want: "unrequested drift", base: thing(`v = jsonencode([{ a = 1 }])`),
			changes: []change{update(`{"v":"[{\"a\":1},{\"a\":2}]"}`, oneRole).storedAs(oneRole)},
		},
		story{name: "look-alike entry that came later", want: "unrequested drift", base: thing(``), changes: []change{update(withEnv, `{"env":[]}`).storedAs(`{"env":[]}`)}},
		story{
			name: "unset argument", want: "unrequested filled-on-read",
			base:    thing(``),
			noBase:  true,
			changes: []change{replace("key", `{"key":"K"}`, `{"key":null}`).storedAs(`{"key":""}`)},
		},
		story{
			name: "look-alike that somebody tagged", want: "unrequested drift",
			base:    thing(``),
			changes: []change{update(`{"tags":{"owner":"me"}}`, `{"tags":{}}`).storedAs(`{"tags":{}}`)},
		},
	)
}
