package blame_test

import "testing"

func TestUnstableExpression(t *testing.T) {
	tell(t,
		story{
			name: "timestamp", want: "unrequested unstable-expression",
			base:    thing(`keep = { at = timestamp(), team = "a" }`),
			changes: []change{replace("keep", `{"keep":{"at":"t","team":"a"}}`, `{"keep":{"at":"?","team":"a"}}`)},
		},
		story{
			name: "look-alike that is ignored", want: "unrequested api-overrode",
			base:    thing(`keep = { at = timestamp(), team = "a" }`),
			changes: []change{replace("keep", `{"keep":{"at":"t","team":"b"}}`, `{"keep":{"at":"t","team":"a"}}`)},
		},
	)
}

func TestAnUnstableDefaultTag(t *testing.T) {
	files := "provider \"x\" {\ndefault_tags { tags = { at = plantimestamp(), team = \"a\" } }\n}\n" + thing(`name = "a"`)
	tell(t,
		story{name: "time", want: "unrequested unstable-expression", base: files, changes: []change{update(`{"tags_all":{"at":"1"}}`, `{"tags_all":{"at":"2"}}`)}},
		story{name: "look-alike beside it", want: "unrequested drift", base: files, changes: []change{
			update(`{"tags_all":{"team":"b"}}`, `{"tags_all":{"team":"a"}}`).storedAs(`{"tags_all":{"team":"a"}}`),
		}},
	)
}
