package blame_test

import (
	"fmt"
	"strings"
	"testing"
)

// printed renders one change as an engine does. Its action is that of the symbol.
func printed(symbol, address string, lines ...string) string {
	action := map[string]string{"~": "will be updated in-place", "-/+": "must be replaced", "+": "will be created"}[symbol]
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf("  # %s %s\n%3s resource %q %q {\n      %s\n    }\n\n", address, action, symbol, kind, name, strings.Join(lines, "\n      "))
}

func TestCausesFromTextWithTheBase(t *testing.T) {
	const other = "resource \"x_other\" \"o\" {\n name = \"readers\"\n size = 3\n}\n"
	built := story{base: other + thing(`name = "n-${x_other.o.id}"`), text: printed("-/+", "x_thing.a", `~ name = "n-old" -> "n-new" # forces replacement`)}
	builtUpgraded := built
	builtUpgraded.versions = upgraded
	granted := func(reader string) story {
		grant := "resource \"x_thing_grant\" \"g\" {\n to = " + reader + "\n role = x_other.o.name\n}\n"
		return story{base: other + grant + thing(""), text: printed("~", "x_thing.a", `~ roles = [`, `  - "readers",`, `  ]`)}
	}
	digest := func(had string) story {
		const sum = "60b725f10c9c85c70d97880dfe8191b3"
		return story{base: thing(`tag = filemd5("a.txt")`) + "\n-- a.txt\na", text: printed("~", "x_thing.a", `~ tag = "`+had+`" -> "`+sum+`"`)}
	}
	sized := func(block string) story {
		return story{base: thing("disk { name = \"a\" }\n" + block), versions: upgraded, text: printed("~", "x_thing.a", `~ disk {`, `  + limit = "9"`, `  }`)}
	}
	lost := func(host string) story {
		return story{
			base: other + "provider \"x\" { host = " + host + " }\n" + thing(""),
			text: printed("~", "x_other.o", `~ url = "u" -> (known after apply)`) + printed("+", "x_thing.a", `+ id = (known after apply)`),
		}
	}
	secret := func(symbol, remark string) story {
		return story{
			base: other + thing(`pin = x_other.o.key`),
			text: printed(symbol, "x_other.o", `~ size = 0 -> 3`+remark, `~ key = (sensitive value)`) + printed("~", "x_thing.a", `~ pin = (sensitive value)`),
		}
	}
	tell(t,
		builtUpgraded.is("a reference beside an upgrade", "unrequested input-changed"),
		built.is("look-alike with no upgrade", "unrequested drift"),
		granted("x_thing.a.id").is("a grant to this object", "unrequested two-owners"),
		granted(`"b"`).is("look-alike grant to another", "unrequested drift"),
		digest("6ed6b7e7ae453818dcbe3d1297c362c7-4").is("no digest where one was sent", "unrequested api-overrode"),
		digest("6ed6b7e7ae453818dcbe3d1297c362c7").is("look-alike with another digest", "unrequested runner-differs"),
		sized(`disk { name = "b" }`).is("a field that no block sets", "unrequested default-added"),
		sized(`disk { limit = "9" }`).is("look-alike that one block sets", "unrequested dropped-on-read"),
		lost("x_other.o.url").is("a provider whose settings are unknown", "unrequested deferred-read"),
		lost(`"h"`).is("look-alike whose settings are known", "unrequested drift"),
		secret("-/+", " # forces replacement").is("a secret that is made anew", "unrequested cascade"),
		secret("~", "").is("look-alike that stays in place", "unrequested input-changed"),
	)
}
