package blame_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
)

func TestAValueThatIsLeftBehindInAVariableFile(t *testing.T) {
	files := func(variable string, others ...string) string {
		return fmt.Sprintf("variable %q { default = {} }\n", variable) + thing("for_each = var."+variable) + "\n-- " + strings.Join(others, "\n-- ")
	}
	const value = "\ndbs = { a = 1 }"
	lost := func(name, want, now string) story {
		return story{name: name, want: want, base: files("dbs", "db.auto.tfvars"+value), now: now, changes: []change{destroy(`x_thing.a["a"]`, `{"id":"1"}`)}}
	}
	notPassed := lost("the file is renamed", "unknown config-edit", files("dbs", "db.tfvars"+value))
	notPassed.also = func(e *facts.Evidence) {
		inputs, _ := e.Now.Config.Inputs(nil)
		e.Now = config.NewEvaluator(e.Now.Config, inputs, e.Worlds.At(config.Refreshed))
	}
	misspelt := lost("the entry is misspelt", "unknown config-edit", files("dbs", "db.auto.tfvars\ndb = { a = 1 }"))
	misspelt.says = "db.auto.tfvars newly sets db, which is no variable"
	tell(t,
		lost("the variable is renamed", "unknown config-edit", files("databases", "db.auto.tfvars"+value)),
		misspelt,
		lost("it is renamed and extended", "unknown config-edit", files("dbs", "db.auto.tfvars\ndatabases = { a = 1, b = 2 }")),
		notPassed,
		lost("look-alike whose value is deleted", "requested config-edit", files("dbs", "db.auto.tfvars\n")),
		lost("look-alike whose variable and value both go", "requested config-edit", files("databases", "db.auto.tfvars\n")),
	)
}

func shrunk(name, want, base, now string) story {
	return story{name: name, want: want, base: base, now: now, changes: []change{replace("v", `{"v":"large"}`, `{"v":"small"}`)}}
}

func TestAValueThatIsLeftBehindInAUnit(t *testing.T) {
	files := func(variable, inputs string, others ...string) string {
		module := fmt.Sprintf("variable %q { default = \"small\" }\n", variable) + thing("v = var."+variable)
		return strings.Join(append([]string{module, "terragrunt.hcl\ninputs = " + inputs}, others...), "\n-- ")
	}
	const written, decoded = `{ size = "large" }`, `try(yamldecode(file("env.yaml")), {})`
	const included = `read_terragrunt_config("env.hcl", { locals = {} }).locals`
	inFile := files("size", decoded, "env.yaml\nsize: large")
	tell(t,
		shrunk("the variable is renamed", "unknown config-edit", files("size", written), files("tier", written)),
		shrunk("the input is misspelt", "unknown config-edit", files("size", written), files("size", `{ sise = "large" }`)),
		shrunk("look-alike whose input is deleted", "requested config-edit", files("size", written), files("size", "{}")),
		shrunk("the file is renamed", "unknown config-edit", inFile, files("size", decoded, "env.yml\nsize: large")),
		shrunk("the file is malformed", "unknown config-edit", inFile, files("size", decoded, "env.yaml\nsize: [large")),
		shrunk("a file of locals is renamed", "unknown config-edit",
			files("size", included, "env.hcl\nlocals { size = \"large\" }"), files("size", included, "environment.hcl\nlocals { size = \"large\" }")),
		shrunk("an environment variable takes its default", "unknown config-edit",
			files("size", `{ size = local.old }`+"\nlocals { old = \"large\" }"), files("size", `{ size = get_env("SIZE", "small") }`+"\nlocals { old = \"large\" }")),
		shrunk("look-alike with only a comment left", "requested config-edit", inFile, files("size", decoded, "env.yaml\n# size: large")),
		shrunk("look-alike whose file is deleted", "requested config-edit", inFile, files("size", decoded)),
	)
}

func TestAFallbackForADataFile(t *testing.T) {
	files := func(data string) string {
		return thing(`v = try(jsondecode(file("env.json")).size, "small")`) + "\n-- " + data
	}
	base := files("env.json\n" + `{"size":"large"}`)
	tell(t,
		shrunk("that is renamed", "unknown config-edit", base, files("prod.json\n"+`{"size":"large"}`)),
		shrunk("that is malformed", "unknown config-edit", base, files("env.json\n"+`{"size":"large",}`)),
		shrunk("look-alike whose entry is deleted", "requested config-edit", base, files("env.json\n{}")),
	)
}

func TestAKeyThatIsNewlyMissing(t *testing.T) {
	const sizes = `{ size = "large", zone = "a" }`
	optional := func(name, value string) string {
		return "variable \"c\" { type = object({ zone = string, " + name + " = optional(string, \"small\") }) }\n" +
			thing("v = var.c."+name) + "\n-- terraform.tfvars\nc = " + value
	}
	local := func(read, value string) string { return "locals {\nc = " + value + "\n}\n" + thing("v = "+read) }
	const tried, lookedUp = `try(local.c.size, "small")`, `lookup(local.c, "size", "small")`
	selected := func(key string) string {
		return "variable \"key\" { default = \"" + key + "\" }\n" + local(`lookup(local.c, var.key, "small")`, sizes)
	}
	indexed := strings.Replace(selected("size"), `lookup(local.c, var.key, "small")`, `try(local.c[var.key], "small")`, 1)
	const doubted, passed = "unknown config-edit", "requested config-edit"
	tell(t,
		shrunk("an optional attribute is renamed", doubted, optional("size", sizes), optional("tier", sizes)),
		shrunk("its entry is misspelt", doubted, optional("size", sizes), optional("size", `{ sise = "large", zone = "a" }`)),
		shrunk("look-alike whose entry is deleted", passed, optional("size", sizes), optional("size", `{ zone = "a" }`)),
		shrunk("try reads another key", doubted, local(tried, sizes), local(`try(local.c.tier, "small")`, sizes)),
		shrunk("the key is renamed under lookup", doubted, local(lookedUp, sizes), local(lookedUp, `{ tier = "large", zone = "a" }`)),
		shrunk("look-alike that is commented out", passed, local(tried, sizes), local(tried, "{\n# size = \"large\"\nzone = \"a\"\n}")),
		shrunk("look-alike that is switched off", passed, local(tried, "true ? "+sizes+" : {}"), local(tried, "false ? "+sizes+" : {}")),
		shrunk("look-alike whose value was computed", passed, local(tried, `{ size = join("", ["lar", "ge"]) }`), local(tried, "{}")),
		shrunk("look-alike that moves to another entry", passed,
			local(`try(local.c.a.size, "small")`, `{ a = { size = "large" }, b = {} }`), local(`try(local.c.a.size, "small")`, `{ a = {}, b = { size = "large" } }`)),
		shrunk("look-alike that gives way to a known key", passed,
			local(`try(local.c.size, local.c.tier.x, "small")`, `{ size = "large" }`), local(`try(local.c.size, local.c.tier.x, "small")`, `{ x = "large" }`)),
		shrunk("the key that a value selects is renamed", doubted, selected("size"), strings.Replace(selected("size"), "size =", "tier =", 1)),
		shrunk("the same under try", doubted, indexed, strings.Replace(indexed, "size =", "tier =", 1)),
		shrunk("look-alike whose selected entry is deleted", passed, indexed, strings.Replace(indexed, `size = "large",`, "", 1)),
		shrunk("look-alike that selects what the default serves", passed, selected("size"), selected("other")),
		shrunk("look-alike whose list gets shorter", passed, local(`try(local.c[1], "small")`, `["a", "large"]`), local(`try(local.c[1], "small")`, `["large"]`)),
		shrunk("look-alike that tests a value", passed,
			local(`can(regex("^p", local.c)) ? "large" : "small"`, `"prod"`), local(`can(regex("^p", local.c)) ? "large" : "small"`, `"dev"`)),
	)
}

func TestAnOutputThatIsReadBeforeItExists(t *testing.T) {
	files := func(output string) string {
		return "data \"x_state\" \"net\" {}\n" + thing("for_each = toset(try(data.x_state.net.outputs."+output+", []))")
	}
	s := story{base: files("dbs"), now: files("databases"), changes: []change{destroy(`x_thing.a["orders"]`, `{"id":"1"}`)}}
	s.lookUp("data.x_state.net", `{"outputs":{"dbs":["orders"],"kept":[]}}`, `{"outputs":{"dbs":["orders"],"kept":[]}}`)
	present := s
	present.now = files("kept")
	tell(t, s.is("under its new name", "unknown config-edit"), present.is("look-alike that exists", "requested config-edit"))
}
