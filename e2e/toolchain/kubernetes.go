package toolchain

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// Cluster is a real Kubernetes API server, with its etcd, on loopback. It has no
// nodes and no controllers: objects are stored, and never become ready.
type Cluster struct {
	dir, url, token string
	client          *http.Client

	// alive ends when the cluster is stopped, or when a server ends by itself.
	alive   context.Context
	end     context.CancelCauseFunc
	servers sync.WaitGroup
}

var (
	sharedCluster Cluster
	startCluster  sync.Once
	errCluster    error
)

// Kubernetes returns the one cluster of this process, so tests need object names
// of their own. TestMain has to call StopKubernetes.
func Kubernetes(t testing.TB) *Cluster {
	t.Helper()
	etcd := need(t, func() (string, error) { return installAlone("etcd", "3.4.16", "etcd") })
	apiServer := need(t, func() (string, error) { return installAlone("kubernetes-server", "1.34.3", "kube-apiserver") })
	startCluster.Do(func() { errCluster = sharedCluster.start(etcd, apiServer) })
	if errCluster != nil {
		t.Fatal(errCluster)
	}
	return &sharedCluster
}

// StopKubernetes ends the cluster, if a test has started it.
func StopKubernetes() {
	if c := &sharedCluster; c.end != nil {
		c.end(nil)
		c.servers.Wait()
		_ = os.RemoveAll(c.dir)
	}
}

// Env is what to add to a test's environment so that the kubernetes and helm
// providers use the cluster, with no provider block.
func (c *Cluster) Env() []string { return []string{"KUBE_CONFIG_PATH=" + c.path("kubeconfig")} }

// Patch merges JSON into the object at an API path, as `kubectl patch` does.
func (c *Cluster) Patch(t testing.TB, path, patch string) {
	t.Helper()
	if err := c.request(http.MethodPatch, path+"?fieldManager=kubectl-patch", patch); err != nil {
		t.Fatal(err)
	}
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) request(method, path, body string) error {
	request, err := http.NewRequestWithContext(c.alive, method, c.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/merge-patch+json")
	response, err := c.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return err
}

func (c *Cluster) start(etcd, apiServer string) (err error) {
	if c.dir, err = os.MkdirTemp("", "planblame-cluster"); err != nil {
		return err
	}
	c.alive, c.end = context.WithCancelCause(context.Background())
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	store, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.url, c.token = "https://127.0.0.1:"+ports[2], rand.Text()
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}} //nolint:gosec // it signs its own certificate
	if err := c.writeCredentials(); err != nil {
		return err
	}
	// Each address is spelled out, since both servers default to the machine's own.
	c.serve(etcd, "--data-dir=etcd", "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	c.serve(apiServer, "--etcd-servers="+store, "--cert-dir=certificates",
		"--bind-address=127.0.0.1", "--secure-port="+ports[2], "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=tokens.csv", "--service-cluster-ip-range=192.0.2.0/24",
		"--service-account-issuer="+c.url, "--service-account-key-file=accounts.pem", "--service-account-signing-key-file=accounts.pem",
		"--watch-cache=false", "--enable-priority-and-fairness=false")
	return c.await()
}

func (c *Cluster) writeCredentials() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	encoded, err := x509.MarshalECPrivateKey(key)
	kubeconfig := fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: test, user: {token: %q}}]
`, c.url, c.token)
	return errors.Join(err,
		os.WriteFile(c.path("accounts.pem"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}), 0o600),
		os.WriteFile(c.path("tokens.csv"), []byte(c.token+",test,test,system:masters\n"), 0o600),
		os.WriteFile(c.path("kubeconfig"), []byte(kubeconfig), 0o600))
}

// serve runs a server in the background, with an empty environment.
func (c *Cluster) serve(binary string, args ...string) {
	server := exec.CommandContext(c.alive, binary, args...)
	server.Dir, server.Env, server.SysProcAttr = c.dir, []string{}, endsWithParent
	c.servers.Go(func() { c.end(run(server)) })
}

// await returns once the server is ready and has made its default namespace.
func (c *Cluster) await() error {
	giveUp := time.After(3 * time.Minute)
	for {
		err := errors.Join(c.request(http.MethodGet, "/readyz", ""), c.request(http.MethodGet, "/api/v1/namespaces/default", ""))
		if err == nil {
			return nil
		}
		select {
		case <-c.alive.Done():
			return fmt.Errorf("the cluster ended before it was ready: %w", context.Cause(c.alive))
		case <-giveUp:
			return fmt.Errorf("the cluster did not become ready: %w", err)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// freePorts returns different loopback ports that nothing listens on.
func freePorts(n int) (ports []string, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports, nil
}

// installAlone returns a program from a package that needs none of its dependencies.
func installAlone(name, version, binary string) (string, error) {
	pkg := condaPackage{name: name, version: version, binary: binary}
	path, err := pkg.install(pkg.fetch)
	if err != nil {
		return "", fmt.Errorf("needs %s %s: install micromamba (%w)", name, version, err)
	}
	return path, nil
}
