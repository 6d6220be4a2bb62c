package versions

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpproxy"
	"golang.org/x/sync/errgroup"

	"github.com/planblame/planblame/internal/engine/process"
)

const (
	providersService = "providers.v1"
	maxAnswer        = 64 << 20
	requestTimeout   = 30 * time.Second
	parallelRequests = 8
)

var errNotFound = errors.New("not found")

// client speaks the registry and network mirror protocols.
type client struct {
	http   *http.Client
	config *cliConfig
	engine string
	env    process.Env
}

func newClient(config *cliConfig, engine string, env process.Env) *client {
	proxy := (&httpproxy.Config{HTTPSProxy: env.Get("HTTPS_PROXY", "https_proxy"), NoProxy: env.Get("NO_PROXY", "no_proxy")}).ProxyFunc()
	transport := &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		MaxIdleConnsPerHost: parallelRequests,
	}
	if certificates, err := os.ReadFile(env.Get("SSL_CERT_FILE")); err == nil {
		if roots, err := x509.SystemCertPool(); err == nil && roots.AppendCertsFromPEM(certificates) {
			transport.TLSClientConfig = &tls.Config{RootCAs: roots}
		}
	}
	seconds, _ := strconv.Atoi(env.Get("TF_REGISTRY_CLIENT_TIMEOUT"))
	timeout := max(requestTimeout, time.Duration(seconds)*time.Second)
	return &client{&http.Client{Transport: transport, Timeout: timeout, CheckRedirect: checkRedirect}, config, engine, env}
}

// checkRedirect is stricter than net/http, which passes a token on to
// subdomains and to other ports.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if hostKey(next.URL.Host) != hostKey(via[0].URL.Host) {
		next.Header.Del("Authorization")
	}
	if next.URL.Scheme != "https" || len(via) >= 10 {
		return errors.New("it redirects without end, or to an address that is not https")
	}
	return nil
}

// registered asks the provider's own registry. The token is that of the host in
// the address, wherever that host says its registry is.
func (c *client) registered(ctx context.Context, address string) ([]string, error) {
	host, name, _ := strings.Cut(address, "/")
	token, err := c.token(ctx, host)
	if err != nil {
		return nil, err
	}
	base, err := c.discover(ctx, host, token)
	if err != nil {
		return nil, err
	}
	type target struct {
		OS   string `json:"os"`
		Arch string `json:"arch"`
	}
	var answer struct {
		Versions []struct {
			Version   string   `json:"version"`
			Platforms []target `json:"platforms"`
		} `json:"versions"`
	}
	if _, err := c.get(ctx, base.JoinPath(name, "versions"), token, &answer); err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	var found []string
	for _, release := range answer.Versions {
		if len(release.Platforms) == 0 || slices.Contains(release.Platforms, target{runtime.GOOS, runtime.GOARCH}) {
			found = append(found, release.Version)
		}
	}
	return found, nil
}

func (c *client) discover(ctx context.Context, host, token string) (*url.URL, error) {
	at := &url.URL{Scheme: "https", Host: hostKey(host), Path: "/.well-known/terraform.json"}
	service, configured := c.config.registries[hostKey(host)]
	if !configured {
		var services map[string]any
		var err error
		if at, err = c.get(ctx, at, token, &services); err != nil && !errors.Is(err, errNotFound) {
			return nil, err
		}
		service, _ = services[providersService].(string)
	}
	if service != "" {
		if base, err := at.Parse(service); err == nil {
			return base, nil
		}
	}
	return nil, fmt.Errorf("%s offers no provider registry; check the provider's source", host)
}

// mirrored asks a network mirror, which tells a version's platforms only one by one.
func (c *client) mirrored(ctx context.Context, mirror, address string) ([]string, error) {
	base, err := url.Parse(mirror)
	if err != nil {
		return nil, errors.New("a network_mirror's url is not valid; correct it in the CLI configuration")
	}
	token, err := c.token(ctx, base.Host)
	if err != nil {
		return nil, err
	}
	var index struct {
		Versions map[string]any `json:"versions"`
	}
	if _, err := c.get(ctx, base.JoinPath(address, "index.json"), token, &index); err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	found := releases(slices.Collect(maps.Keys(index.Versions)))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for i, version := range found {
		group.Go(func() error {
			var release struct {
				Archives map[string]any `json:"archives"`
			}
			if _, err := c.get(ctx, base.JoinPath(address, version+".json"), token, &release); err != nil && !errors.Is(err, errNotFound) {
				return err
			}
			if release.Archives[platform] == nil {
				found[i] = ""
			}
			return nil
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(found, func(version string) bool { return version == "" }), err
}

// get decodes a JSON answer, and returns the address that gave it.
func (c *client) get(ctx context.Context, address *url.URL, token string, answer any) (*url.URL, error) {
	shown := address.Scheme + "://" + address.Host + "/" + strings.TrimPrefix(address.EscapedPath(), "/")
	if address.Scheme != "https" {
		return nil, fmt.Errorf("%s is not https, which the engines require", shown)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", shown, errors.Unwrap(err))
	}
	defer response.Body.Close()
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusNotFound:
		return nil, errNotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%s refused access (%d); check the token in TF_TOKEN_*, the credentials block or the credentials helper", shown, status)
	default:
		return nil, fmt.Errorf("%s answered with status %d; try again later", shown, status)
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, maxAnswer), answer) != nil {
		return nil, fmt.Errorf("%s did not answer with the JSON that its protocol has; check the address and any proxy", shown)
	}
	return response.Request.URL, nil
}
