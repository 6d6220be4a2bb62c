//go:build linux

package versions

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// helped returns a user whose newest credentials helper runs script, and a
// host that sends them to a registry elsewhere. Both want the token S3CR3T.
func helped(t *testing.T, script string) (h *home, host string) {
	h = newHome(t)
	registry := h.serve("S3CR3T", map[string]string{"/v1/acme/a/versions": registryAnswer})
	host = h.serve("S3CR3T", map[string]string{"/.well-known/terraform.json": `{"providers.v1": "https://` + registry + `/v1/"}`})
	h.write(".terraformrc", `credentials_helper "safe" { args = ["--team=a"] }`)
	for name, text := range map[string]string{
		platform + "/terraform-credentials-safe_v1.10.0": script,
		"terraform-credentials-safe_v1.9.0":              "exit 1",
		"terraform-credentials-safer":                    "exit 1",
	} {
		name = ".terraform.d/plugins/" + name
		h.write(name, "#!/bin/sh\n"+text)
		if err := os.Chmod(filepath.Join(h.dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return h, host
}

func TestCredentialsHelperAsTheEnginesUseIt(t *testing.T) {
	for _, name := range []string{"terraform", "tofu"} {
		h, host := helped(t, `[ "$*" = "--team=a get $WANTED" ] && echo '{"token": "S3CR3T"}'`)
		h.env = append(h.env, "WANTED="+host, "CHECKPOINT_DISABLE=1")
		h.want(name, host+"/acme/a", "1.9.0", "1.10.0")

		h.write("main.tf", fmt.Sprintf("terraform {\n required_providers {\n a = { source = \"%s/acme/a\", version = \"7.0.0\" }\n }\n}", host))
		cmd := exec.Command(toolchain.Engine(t, name, toolchain.DefaultVersion(name)), "init", "-no-color")
		cmd.Dir, cmd.Env = h.dir, h.env
		if output, _ := cmd.CombinedOutput(); !strings.Contains(strings.Join(strings.Fields(string(output)), " "), "no available releases match") {
			t.Errorf("%s did not get the list in the same way: %s", name, output)
		}
	}
}

func TestCredentialsHelperThatDoesNotHelp(t *testing.T) {
	for script, want := range map[string]string{
		"echo S3CR3T >&2; exit 3": "exit status 3",
		"echo S3CR3T":             "no JSON credentials",
		"echo {}":                 "refused access",
	} {
		h, host := helped(t, script)
		h.wantError(host+"/acme/a", want)
		h.write(".terraform.d/a.tfrc", fmt.Sprintf(`credentials %q { token = "S3CR3T" }`, host))
		h.want("terraform", host+"/acme/a", "1.9.0", "1.10.0")
	}
}
