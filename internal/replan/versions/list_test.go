package versions

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const google = "registry.terraform.io/hashicorp/google"

// home is a user's folder, in an environment whose proxy refuses everything.
type home struct {
	t   *testing.T
	dir string
	env []string
}

func newHome(t *testing.T) *home {
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	dir := t.TempDir()
	return &home{t, dir, []string{"HOME=" + dir, "HTTPS_PROXY=" + deadEnd.URL, "SSL_CERT_FILE=" + filepath.Join(dir, "ca.pem")}}
}

func (h *home) write(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// serve answers by path, to requests with exactly this token. An answer that is a URL redirects.
func (h *home) serve(token string, answers map[string]string) (host string) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, ok := answers[r.URL.Path]
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") != token:
			w.WriteHeader(http.StatusUnauthorized)
		case !ok:
			http.NotFound(w, r)
		case strings.HasPrefix(answer, "http"):
			http.Redirect(w, r, answer, http.StatusFound)
		default:
			fmt.Fprint(w, answer)
		}
	}))
	h.t.Cleanup(server.Close)
	h.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return server.Listener.Addr().String()
}

func (h *home) want(engine, address string, want ...string) {
	h.t.Helper()
	if got, err := List(h.t.Context(), address, Options{engine, h.dir, h.env}); !slices.Equal(got, want) {
		h.t.Errorf("%s: got %v, %v; want %v", address, got, err, want)
	}
}

func (h *home) wantError(address, text string) {
	h.t.Helper()
	_, err := List(h.t.Context(), address, Options{"terraform", h.dir, h.env})
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "S3CR3T") {
		h.t.Errorf("%s: got %v, want %q", address, err, text)
	}
}

var registryAnswer = fmt.Sprintf(`{"versions": [{"version": "1.10.0", "platforms": [{"os": %q, "arch": %q}]}, {"version": "1.9.0"},
	{"version": "2.0.0-rc1"}, {"version": "1.11.0", "platforms": [{"os": "plan9", "arch": "arm"}]}]}`, runtime.GOOS, runtime.GOARCH)

func TestRegistry(t *testing.T) {
	h := newHome(t)
	anonymous := h.serve("", map[string]string{"/moved": registryAnswer})
	host := h.serve("S3CR3T", map[string]string{
		"/.well-known/terraform.json": `{"providers.v1": "/v1/", "login.v1": {}}`,
		"/v1/acme/a/versions":         registryAnswer,
		"/v1/acme/moved/versions":     "https://" + anonymous + "/moved",
		"/v1/acme/plain/versions":     "http://" + anonymous + "/moved",
		"/v1/acme/portal/versions":    "<html>",
	})
	h.wantError(host+"/acme/a", "refused access")
	h.write(".terraform.d/credentials.tfrc.json", fmt.Sprintf(`{"credentials": {%q: {"token": "S3CR3T"}}}`, host))
	h.want("terraform", host+"/acme/a", "1.9.0", "1.10.0")
	h.want("terraform", host+"/acme/moved", "1.9.0", "1.10.0")
	h.wantError(host+"/acme/plain", "not https")
	h.wantError(host+"/acme/portal", "did not answer with the JSON")
	h.wantError(host+"/acme/missing", "no release")
	h.wantError(anonymous+"/acme/a", "offers no provider registry")

	h.write(".terraformrc", fmt.Sprintf(`host "café-a.example" { services = { "providers.v1" = "https://%s/v1/" } }`, host))
	h.wantError("café-a.example/acme/a", "refused access")
	h.env = append(h.env, "TF_TOKEN_xn____caf__a__dsa_example=S3CR3T")
	h.want("terraform", "café-a.example/acme/a", "1.9.0", "1.10.0")
}

func TestPluginDirDisplacesEverySource(t *testing.T) {
	h := newHome(t)
	h.write("given/"+google+"/1.0.0/"+platform+"/x", "")
	h.write(".terraform.d/plugins/"+google+"/2.0.0/"+platform+"/x", "")
	h.env = append(h.env, "TF_CLI_ARGS_init=-upgrade -plugin-dir given")
	h.want("terraform", google, "1.0.0")
}

func TestOCIMirror(t *testing.T) {
	h := newHome(t)
	h.write("mirror/"+google+"/1.0.0/"+platform+"/x", "")
	h.write(".terraformrc", `provider_installation {
  filesystem_mirror { path = "mirror" }
  oci_mirror {
    repository_template = "127.0.0.1/${hostname}/${namespace}/${type}"
    exclude             = ["*/hashicorp/*"]
  }
}`)
	h.want("tofu", google, "1.0.0")
	h.wantError("registry.opentofu.org/acme/a", `"oci_mirror", which planblame cannot list`)
}

func TestMirrors(t *testing.T) {
	h := newHome(t)
	host := h.serve("from-variable", map[string]string{
		"/m/" + google + "/index.json": `{"versions": {"3.0.0": {}, "3.1.0": {}, "3.2.0": {}, "1.0.0": {}}}`,
		"/m/" + google + "/1.0.0.json": `{"archives": {"` + platform + `": {"url": "a.zip"}}}`,
		"/m/" + google + "/3.0.0.json": `{"archives": {"` + platform + `": {"url": "a.zip"}}}`,
		"/m/" + google + "/3.1.0.json": `{"archives": {"plan9_arm": {"url": "a.zip"}}}`,
	})
	h.env = append(h.env, "TF_TOKEN_"+strings.ReplaceAll(host, ".", "_")+"=from-variable")
	for _, name := range []string{"1.0.0/" + platform + "/x", "1.1.0/plan9_arm/x", "terraform-provider-google_2.0.0_" + platform + ".zip", "terraform-provider-google_2.1.0_plan9_arm.zip"} {
		h.write("mirror/"+google+"/"+name, "")
	}
	h.write("other/"+google+"/9.0.0/"+platform+"/x", "")
	h.write(".terraformrc", fmt.Sprintf(`
credentials %[1]q { token = "from-file" }
provider_installation {
  dev_overrides { "acme/a" = "/a" }
  filesystem_mirror { path = "mirror" }
  filesystem_mirror {
    path    = "other"
    include = ["acme/*"]
  }
  network_mirror {
    url     = "https://%[1]s/m/"
    include = ["hashicorp/*"]
  }
  direct { exclude = ["*/*/*"] }
}`, host))
	h.want("terraform", google, "1.0.0", "2.0.0", "3.0.0")

	h.write(".tofurc", `{"provider_installation": {"filesystem_mirror": {"path": "other"}}}`)
	h.want("tofu", google, "9.0.0")
	h.env = append(h.env, "TF_CLI_CONFIG_FILE="+filepath.Join(h.dir, ".tofurc"))
	h.want("terraform", google, "9.0.0")
}

func TestImpliedMirrorsDisplaceTheRegistry(t *testing.T) {
	h := newHome(t)
	h.write("terraform.d/plugins/"+google+"/1.0.0/"+platform+"/x", "")
	h.write(".terraform.d/plugins/"+google+"/2.0.0/"+platform+"/x", "")
	h.want("terraform", google, "1.0.0", "2.0.0")
}

func TestBadInput(t *testing.T) {
	h := newHome(t)
	h.wantError("../../etc", "full address")
	h.write(".terraformrc", "\ncredentials \"a\" { token = S3CR3T }")
	h.wantError(google, ".terraformrc:2")
	h.write(".terraformrc", `provider_installation { network_mirror { url = "http://me:S3CR3T@127.0.0.1/" } }`)
	h.wantError(google, "not https")
}

func TestSpellingsOfOneHost(t *testing.T) {
	for host, want := range map[string]string{
		"Example.COM:443":           "example.com",
		"example.com:8443":          "example.com:8443",
		"Bücher.example":            "xn--bcher-kva.example",
		"xn--bcher-kva.example:443": "xn--bcher-kva.example",
		"[::1]:8443":                "[::1]:8443",
	} {
		if got := hostKey(host); got != want {
			t.Errorf("%s: got %s, want %s", host, got, want)
		}
	}
}
