// Package sandbox gives a provider a place to run with no credentials, and a
// proxy that leads nowhere. It restrains a provider that follows conventions;
// it is no defence against a hostile binary.
package sandbox

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"
)

// Marker is part of every made-up name, so that a value derived from one can be told.
const Marker = "xprobe"

// MadeUpID stands for any tenant, subscription or client.
const MadeUpID = "0badc0de-0000-4000-8000-000000000000"

const azureTokenPath = "/azure-token"

// Sandbox is an empty folder and a loopback listener that never dials.
type Sandbox struct {
	// Dir is the provider's working, home and temporary folder.
	Dir     string
	address string
	server  *http.Server
	refused atomic.Int64
}

// New makes a sandbox. Close it.
func New() (*Sandbox, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("probing needs to listen on loopback: %w", err)
	}
	dir, err := os.MkdirTemp(socketRoot(), "probe")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("probing needs a temporary folder: %w", err), listener.Close())
	}
	s := &Sandbox{Dir: dir, address: listener.Addr().String()}
	s.server = &http.Server{Handler: http.HandlerFunc(s.answer), ReadHeaderTimeout: time.Minute}
	go s.server.Serve(listener) //nolint:errcheck // It ends when Close closes the listener.
	return s, nil
}

// socketRoot returns a temporary folder below which the provider's Unix socket
// still fits the limit of about a hundred bytes.
func socketRoot() string {
	const longest = 64
	if len(os.TempDir()) > longest && runtime.GOOS != "windows" {
		return "/tmp"
	}
	return os.TempDir()
}

// Close stops the listener and removes the folder.
func (s *Sandbox) Close() error { return errors.Join(s.server.Close(), os.RemoveAll(s.Dir)) }

// Refused returns how many requests have been turned away.
func (s *Sandbox) Refused() int64 { return s.refused.Load() }

// Env returns the whole environment of a provider.
func (s *Sandbox) Env() []string {
	url := "http://" + s.address
	env := []string{
		"PATH=", "CHECKPOINT_DISABLE=1",
		"TF_LOG=off", "TF_LOG_SDK=off",

		"GCE_METADATA_HOST=" + s.address, "GCE_METADATA_IP=" + s.address,
		// A missing file ends the search for default credentials at once.
		"GOOGLE_APPLICATION_CREDENTIALS=" + filepath.Join(s.Dir, "missing.json"),

		"AWS_EC2_METADATA_DISABLED=true", "AWS_EC2_METADATA_SERVICE_ENDPOINT=" + url, "AWS_METADATA_URL=" + url,
		"AWS_MAX_ATTEMPTS=1",

		"ARM_MSI_ENDPOINT=" + url + azureTokenPath, "ARM_PROVIDER_ENHANCED_VALIDATION=false",
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"="+url)
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+s.Dir)
	}
	if root, set := os.LookupEnv("SYSTEMROOT"); set { // Windows cannot open a socket without it.
		env = append(env, "SYSTEMROOT="+root)
	}
	return env
}

// answer refuses everything but Azure's login, without which azurerm cannot be configured.
func (s *Sandbox) answer(w http.ResponseWriter, r *http.Request) {
	if r.Host != s.address || r.URL.Path != azureTokenPath {
		s.refused.Add(1)
		http.Error(w, "planblame probes without a network", http.StatusForbidden)
		return
	}
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, MadeUpID)
	token := encode([]byte(`{"alg":"none"}`)) + "." + encode(claims) + "." + encode([]byte(Marker))
	const lifetime = 24 * time.Hour
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":"%d","expires_on":"%d"}`,
		token, int(lifetime.Seconds()), time.Now().Add(lifetime).Unix())
}
