package scratch

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planblame/planblame/internal/engine/enginetest"
)

// serveWorkspace stands in for a service with one workspace that runs remotely and has no state.
func serveWorkspace(t *testing.T, p *enginetest.Project) (host string, writes *atomic.Int32) {
	writes = new(atomic.Int32)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		const workspace = `{"id": "ws-1", "type": "workspaces", "attributes": {"name": "app", "operations": true, "execution-mode": "remote", "terraform-version": "latest"}}`
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("TFP-API-Version", "2.6")
		switch path := r.URL.Path; {
		case path == "/.well-known/terraform.json":
			fmt.Fprint(w, `{"tfe.v2": "/api/v2/", "tfe.v2.1": "/api/v2/"}`)
		case strings.HasSuffix(path, "/ping"):
		case strings.HasSuffix(path, "/entitlement-set"):
			fmt.Fprint(w, `{"data": {"id": "acme", "type": "entitlement-sets", "attributes": {"operations": true}}}`)
		case strings.HasSuffix(path, "/workspaces"):
			fmt.Fprint(w, `{"data": [`+workspace+`], "meta": {"pagination": {"current-page": 1, "total-pages": 1}}}`)
		case strings.HasSuffix(path, "/workspaces/app"):
			fmt.Fprint(w, `{"data": `+workspace+`}`)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	p.Env = p.Env.With("SSL_CERT_FILE", filepath.Join(p.Root, "ca.pem"))
	return server.Listener.Addr().String(), writes
}

func TestRemoteExecution(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux do the engines trust SSL_CERT_FILE")
	}
	for name, block := range map[string]string{"terraform": "cloud", "tofu": `backend "remote"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := enginetest.New(t, envFor(t, name), ".", nil)
			host, writes := serveWorkspace(t, p)
			p.Write("main.tf", fmt.Sprintf(`variable "kept_in_the_service" {}
terraform {
  %s {
    hostname     = %q
    organization = "acme"
    token        = "fake"
    workspaces { name = "app" }
  }
}
`, block, host)+data("a", "var.kept_in_the_service"))
			p.Run(name, "init")
			writes.Store(0)
			lab := open(t, p, Options{})
			wantFailure(t, lab, Experiment{}, RemoteOnly)
			wantChanges(t, run(t, lab, withFile("terraform.tfvars", "kept_in_the_service = 1")).JSON, "terraform_data.a [create]")
			if writes.Load() != 0 {
				t.Errorf("the service got %d writes", writes.Load())
			}
		})
	}
}
