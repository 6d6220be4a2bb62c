package blame_test

import "testing"

func TestFilledOnRead(t *testing.T) {
	tell(t,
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
