package blame_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/receipt"
)

func TestVariablesAgainstAReceipt(t *testing.T) {
	given := func(declaration, was, now string, route receipt.Way) story {
		return story{
			base: "variable \"v\" {" + declaration + "}\n" + thing("name = jsonencode(var.v)"), variables: `"v":{"value":` + now + `}`,
			receipt: &applied{variables: `"v":{"value":` + was + `}`, route: route},
			changes: []change{replace("name", `{"name":`+strconv.Quote(was)+`}`, `{"name":`+strconv.Quote(now)+`}`)},
		}
	}
	released := func(s story) story {
		s.receipt.also = func(r *receipt.Receipt) { r.Version, r.Files = 1, nil }
		return s
	}
	fallback := given("", `"a"`, `"b"`, receipt.ByFlag)
	fallback.now = strings.Replace(fallback.base, "{}", `{ default = "b" }`, 1)
	tell(t,
		fallback.is("missing behind a new default", "unknown config-edit"),
		given("", `"a"`, `"b"`, receipt.ByFlag).is("same route", "requested config-edit"),
		given("", `"a"`, `"b"`, receipt.ByEnvironment).is("another route", "unknown config-edit"),
		given(`default = "b"`, `"a"`, `"b"`, receipt.ByFlag).is("back to the default", "unknown config-edit"),
		given("", `{"a":"1","b":"2"}`, `{"a":"3"}`, receipt.ByFlag).is("a part went missing", "unknown config-edit"),
		given("", `"a,b,c"`, `"a"`, receipt.ByFlag).is("a list in a text shrinks", "unknown config-edit"),
		given("", `"[1]"`, `"[]"`, receipt.ByFlag).is("JSON in a text shrinks", "unknown config-edit"),
		given("", `"a,b"`, `"a,c,d"`, receipt.ByFlag).is("look-alike that loses nothing", "requested config-edit"),
		released(given("", `"a"`, `"b"`, receipt.ByEnvironment)).is("version 1 takes the route as unchanged", "requested config-edit"),
		released(given(`default = "b"`, `"a"`, `"b"`, receipt.ByFlag)).is("version 1 and a file's value", "unknown config-edit"),
	)
}

func TestFilesThatGitDoesNotHold(t *testing.T) {
	built := func(was, now string, isOutput bool) story {
		const main = `code = file("dist/app.js")`
		files := func(content string) string { return thing(main) + "\n-- dist/app.js\n" + content }
		return story{
			base: files(now), unheld: []string{"dist/app.js"}, receipt: &applied{files: files(was)},
			changes: []change{replace("code", `{"code":"`+was+`\n"}`, `{"code":"`+now+`\n"}`)},
			also:    func(e *facts.Evidence) { e.IsBuildOutput = func(string) bool { return isOutput } },
		}
	}
	tell(t,
		built("one", "two", true).is("a build output", "requested config-edit"),
		built("one", "two", false).is("look-alike that the policy does not name", "unrequested runner-differs"),
	)
}

func TestAnApplyOfUncommittedFiles(t *testing.T) {
	next := func(value string) story {
		return story{
			base: thing(`name = "committed"`), now: thing(`name = "` + value + `"`), receipt: &applied{files: thing(`name = "hotfix"`), dirty: true},
			changes: []change{replace("name", `{"name":"hotfix"}`, `{"name":"`+value+`"}`)},
		}
	}
	tell(t,
		next("third").is("a third value is a new edit", "requested config-edit"),
		next("committed").is("the commit's value is behind", "unknown config-edit"),
	)
}

func TestAnEditThatMeetsDrift(t *testing.T) {
	edited := story{base: thing("size = 10"), now: thing("size = 20"), receipt: &applied{}}
	with := func(c change) story {
		s := edited
		s.changes = []change{c}
		return s
	}
	unignored := story{base: thing("size = 10\nlifecycle { ignore_changes = [size] }"), now: thing("size = 10")}
	unignored.changes = []change{replace("size", `{"size":50}`, `{"size":10}`)}
	tell(t,
		with(replace("size", `{"size":50}`, `{"size":20}`).storedAs(`{"size":10}`)).is("replaced", "unknown config-edit"),
		with(update(`{"size":15}`, `{"size":20}`).storedAs(`{"size":10}`)).is("look-alike in place", "requested config-edit"),
		with(replace("size", `{"size":10}`, `{"size":20}`)).is("look-alike with no drift", "requested config-edit"),
		unignored.is("drift that ignore_changes hid", "unknown config-edit"),
	)
}
