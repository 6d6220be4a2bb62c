package planjson

import (
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// stateProvider matches the end of provider["host/namespace/type"].alias.
var stateProvider = regexp.MustCompile(`provider\["([^"/]+/[^"/]+/[^"/]+)"\]`)

// StateProviders returns the provider of each managed block in a state file, as
// a full address in lower case. What cannot be read is left out.
func StateProviders(data []byte) map[plan.Address]string {
	providers := map[plan.Address]string{}
	_ = walkBytes(data, func(w *walker) {
		w.member("resources", func() {
			w.array(func() {
				fields := map[string]string{}
				w.object(func(name []byte) {
					switch key := string(name); key {
					case "module", "mode", "type", "name", "provider":
						fields[key] = w.text()
					default:
						w.skip()
					}
				})
				if match := stateProvider.FindStringSubmatch(fields["provider"]); match != nil && fields["mode"] == "managed" {
					address := strings.TrimPrefix(fields["module"]+"."+fields["type"]+"."+fields["name"], ".")
					providers[plan.Address(address).Block()] = strings.ToLower(match[1])
				}
			})
		})
	})
	return providers
}
