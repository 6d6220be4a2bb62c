package provider

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
)

func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(m.Run())
	}
	newProvider := func() framework.Provider { return &exampleProvider{} }
	if err := providerserver.Serve(context.Background(), newProvider, providerserver.ServeOpts{Address: "example.com/test/example"}); err != nil {
		log.Fatal(err)
	}
}

func exampleBinary(t testing.TB) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t testing.TB, binary string, options Options) *Prober {
	t.Helper()
	if options.CacheDir == "" {
		options.CacheDir = t.TempDir()
	}
	prober, err := Open(t.Context(), binary, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := prober.Close(); err != nil {
			t.Error(err)
		}
	})
	return prober
}

func probeOne(t testing.TB, prober *Prober, name string) facts.Resource {
	t.Helper()
	result, err := prober.Probe(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return result.Resources[name]
}

// brief spells each argument's answers, as in `forced = "basic"`.
func brief(resource facts.Resource) map[string]string {
	lines := map[string]string{}
	for path, a := range resource {
		lines[path] = string(a.Replacement)
		if a.HasDefault() {
			lines[path] += " = " + a.Default.String()
		} else if a.DefaultKind != facts.DefaultNone {
			lines[path] += ", default " + string(a.DefaultKind)
		}
		if a.Undecided != "" {
			lines[path] += ": " + a.Undecided
		}
	}
	return lines
}

func expect(t *testing.T, resource facts.Resource, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, brief(resource)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestProtocol6(t *testing.T) {
	server := probeOne(t, open(t, exampleBinary(t), Options{}), "example_server")
	expect(t, server, map[string]string{
		"name": "forced", "tier": `forced = "basic"`, "zone": "forced", "key": "forced", "password": "in-place",
		"size": "sometimes = 10", "ratio": "in-place = 0.8", "public": "in-place = false", "tags": "in-place", "anything": "in-place",
		"boot": "sometimes", "boot.kind": `forced = "ssd"`, "boot.label": "in-place",
		"disks": "sometimes", "disks.kind": `forced = "ssd"`, "disks.label": "in-place",
		"mounts": "sometimes", "mounts.kind": `forced = "ssd"`, "mounts.label": "in-place",
		"ports": "in-place", "ports.number": "in-place",
		"network": "forced", "network.mode": `forced = "nat"`,
	})
	for path, a := range server {
		if a.OpenToFill() != (path == "key" || path == "network") || a.Sensitive != (path == "key") || a.Block != (path == "network") {
			t.Errorf("%s: %+v", path, a)
		}
	}
}

func TestReplacementThroughAComputedAttribute(t *testing.T) {
	got := probeOne(t, open(t, exampleBinary(t), Options{}), "example_mirrors")
	expect(t, got, map[string]string{"name": "forced", "note": "in-place", "label": "indirect"})
	if label := got["label"]; label.Through != "effective_label" || !label.MayReplace() || got["name"].Through != "" {
		t.Errorf("got %+v", got)
	}
}

func TestLargeSchemaIsProbedAtTheTopLevel(t *testing.T) {
	got := probeOne(t, open(t, exampleBinary(t), Options{}), "example_recursive")
	expect(t, got, map[string]string{"and": "in-place", "or": "in-place", "match": "in-place"})
	if !got["or"].Truncated || got["match"].Truncated {
		t.Errorf("got %+v", got)
	}
}

func TestFailuresCostOnlyTheirOwnAnswers(t *testing.T) {
	prober := open(t, exampleBinary(t), Options{})
	const crashed, callsAPI = ": the provider crashed", ": the provider calls its API to plan this"
	expect(t, probeOne(t, prober, "example_always_panics"), map[string]string{
		"name": "undecided" + crashed, "note": "undecided, default undecided" + crashed, "trigger": "undecided, default undecided" + crashed,
	})
	expect(t, probeOne(t, prober, "example_panics"), map[string]string{"name": "forced", "note": "in-place", "trigger": "undecided" + crashed})
	expect(t, probeOne(t, prober, "example_calls_api"), map[string]string{
		"name": "undecided" + callsAPI, "note": "undecided, default undecided" + callsAPI, "trigger": "undecided, default undecided" + callsAPI,
	})
	expect(t, probeOne(t, prober, "example_picky"), map[string]string{"name": "forced", "note": "in-place", "trigger": "in-place"})
}

func TestHangCostsOneAnswerAndIsNotCached(t *testing.T) {
	t.Parallel()
	prober := open(t, exampleBinary(t), Options{CallTimeout: 2 * time.Second})
	expect(t, probeOne(t, prober, "example_hangs"), map[string]string{
		"name": "forced", "note": "in-place", "trigger": "undecided: the provider did not answer in time",
	})
	if prober.cache.load("example_hangs", new(facts.Resource)) {
		t.Error("a timeout, which a busy machine can cause, was cached")
	}
}

func TestNothingOfTheUsersGetsInOrOut(t *testing.T) {
	t.Setenv("EXAMPLE_SECRET", "S3CR3T-canary")
	prober := open(t, exampleBinary(t), Options{Config: []byte(`token = "S3CR3T-canary"`)})
	expect(t, probeOne(t, prober, "example_surroundings"), map[string]string{
		"inherited": `in-place = ""`, "starts_home": `in-place = "true"`, "from_token": "in-place, default derived",
	})
	_, err := open(t, exampleBinary(t), Options{Config: []byte(`{"token": "expired-S3CR3T"}`)}).Probe(t.Context(), "example_server")
	if message := fmt.Sprint(err); !strings.Contains(message, "Login failed") || !strings.Contains(message, "--provider-config") ||
		strings.Contains(message, "S3CR3T") || strings.Contains(message, "\x1b") {
		t.Errorf("got %q", message)
	}
}

func TestCache(t *testing.T) {
	dir := t.TempDir()
	run := func(config string) (facts.Resource, int) {
		prober := open(t, exampleBinary(t), Options{CacheDir: dir, Config: []byte(config)})
		return probeOne(t, prober, "example_server"), prober.Calls()
	}
	cold, coldCalls := run("")
	warm, calls := run("")
	if diff := cmp.Diff(cold, warm, cmp.Comparer(plan.Value.Equal)); diff != "" || calls != 0 {
		t.Errorf("from the cache, with %d calls:\n%s", calls, diff)
	}
	if _, calls := run(`token = "other"`); calls != coldCalls {
		t.Errorf("other settings took %d calls, want %d", calls, coldCalls)
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	for _, entry := range entries {
		content, _ := os.ReadFile(entry)
		if err := os.WriteFile(entry, []byte(strings.NewReplacer("basic", "basil", "_server", "_served").Replace(string(content))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	repaired, calls := run("")
	if expect(t, repaired, brief(cold)); calls != coldCalls {
		t.Errorf("a damaged cache took %d calls, want %d", calls, coldCalls)
	}
}

func TestCancelLeavesNoProcess(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("asks for a process with a signal")
	}
	pidFile := filepath.Join(t.TempDir(), "pid")
	prober := open(t, exampleBinary(t), Options{Config: fmt.Appendf(nil, "pid_file = %q", pidFile), CallTimeout: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	pid := 0
	go func() {
		for limit := time.Now().Add(time.Minute); pid == 0 && time.Now().Before(limit); time.Sleep(50 * time.Millisecond) {
			content, _ := os.ReadFile(pidFile)
			pid, _ = strconv.Atoi(string(content))
		}
		cancel()
	}()
	if _, err := prober.Probe(ctx, "example_hangs"); !errors.Is(err, context.Canceled) || pid == 0 {
		t.Fatalf("got %v, and process %d", err, pid)
	}
	if process, err := os.FindProcess(pid); err == nil && process.Signal(syscall.Signal(0)) == nil {
		t.Error("the provider still runs")
	}
	dir := prober.workers[0].box.Dir
	if err := prober.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("its folder is still there")
	}
}

func TestSettings(t *testing.T) {
	for config, want := range map[string]string{
		"provider \"example\" {\n alias = \"a\"\n retry { on = true }\n}": "",
		`{"retry": {"on": "true"}}`:                                       "",
		`token = var.token`:                                               "line 1: Variables not allowed",
		"\ntoken = \"S3CR3T":                                              "line 2",
		`{"token": S3CR3T}`:                                               "line 1",
		`tokn = "S3CR3T"`:                                                 "has no setting tokn",
		`token = ["S3CR3T"]`:                                              "token must be of type string",
		`retry { on = "S3CR3T" }`:                                         "retry.on must be of type bool",
	} {
		prober, err := Open(t.Context(), exampleBinary(t), Options{Config: []byte(config), CacheDir: t.TempDir()})
		if err == nil {
			_, err = prober.Probe(t.Context(), "example_picky")
			err = errors.Join(err, prober.Close())
		}
		if message := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(message, want) || strings.Contains(message, "S3CR3T") {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}

func TestBadInput(t *testing.T) {
	dir := t.TempDir()
	text := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(text, []byte("no program"), 0o700); err != nil {
		t.Fatal(err)
	}
	for binary, want := range map[string]string{filepath.Join(dir, "missing"): "no provider binary", dir: "is not a file", text: "did not start as a provider"} {
		if _, err := Open(t.Context(), binary, Options{CacheDir: dir}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", binary, err, want)
		}
	}
	_, err := open(t, exampleBinary(t), Options{}).Probe(t.Context(), "example_servers")
	if !strings.Contains(fmt.Sprint(err), `the nearest is "example_server"`) {
		t.Errorf("got %v", err)
	}
}

func TestProgressCountsEachTypeOnce(t *testing.T) {
	var got []string
	prober := open(t, exampleBinary(t), Options{Progress: func(done, total int) { got = append(got, fmt.Sprint(done, "/", total)) }})
	if _, err := prober.Probe(t.Context(), "example_picky", "example_server", "example_picky"); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"1/2", "2/2"}, got); diff != "" {
		t.Error(diff)
	}
}
