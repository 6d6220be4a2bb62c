package auditlog

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/process"
)

// lookupRequest is what the aws command sends for lookup-events.
type lookupRequest struct {
	LookupAttributes []struct{ AttributeKey, AttributeValue string }
	NextToken        string
	StartTime        float64
}

// cloudTrail gives the real aws command a stand-in, which answers with a status and a body.
func cloudTrail(t *testing.T, answer func(lookupRequest) (int, string)) process.Env {
	t.Helper()
	var one sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		one.Lock()
		defer one.Unlock()
		var request lookupRequest
		if err := json.UnmarshalRead(r.Body, &request); err != nil || !strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".LookupEvents") {
			t.Errorf("%s is no lookup: %v", r.Header.Get("X-Amz-Target"), err)
		}
		status, body := answer(request)
		w.Header().Set("Content-Type", "application/x-amz-json-1.1")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}))
	t.Cleanup(server.Close)
	env := process.Env(append(toolchain.Env(t, t.TempDir(), toolchain.AWSCLI(t)), toolchain.AWSEnv(server.URL)...))
	return env.With("AWS_MAX_ATTEMPTS", "1") // Throttling must reach planblame.
}

func TestAskPagesAndWaitsOutThrottling(t *testing.T) {
	subject := table()
	subject.Stack.Since = time.Date(2031, 3, 1, 0, 0, 0, 0, time.UTC)
	var tokens []string
	env := cloudTrail(t, func(r lookupRequest) (int, string) {
		if r.LookupAttributes[0].AttributeValue != "carts" || int64(r.StartTime) != subject.Stack.Since.Unix() {
			t.Errorf("asked for %+v", r)
		}
		switch tokens = append(tokens, r.NextToken); len(tokens) {
		case 1:
			return http.StatusOK, fmt.Sprintf(`{"Events":[{"CloudTrailEvent":%q}],"NextToken":"-page/2=="}`, trail("dynamodb:DescribeTable", raiseCarts, `"readOnly":true`))
		case 2:
			return http.StatusBadRequest, `{"__type":"ThrottlingException","message":"Rate exceeded"}`
		}
		return http.StatusOK, fmt.Sprintf(`{"Events":[{"CloudTrailEvent":%q}]}`, trail("dynamodb:UpdateTable", raiseCarts))
	})
	o := NewObject(subject)
	s, q := NewSearch([]*Object{o}), o.Query(time.Now())
	answered := s.Ask(t.Context(), env, []Query{q, q})
	if got := s.Actors(o); len(got) != 1 || len(answered) != 1 || s.Problems != nil || strings.Join(tokens, " ") != " -page/2== -page/2==" {
		t.Errorf("got %+v after the pages %q: %q", got, tokens, s.Problems)
	}
}

func TestARefusalIsANoteAndEndsTheAsking(t *testing.T) {
	calls := 0
	env := cloudTrail(t, func(lookupRequest) (int, string) {
		calls++
		return http.StatusBadRequest, `{"__type":"AccessDeniedException","message":"not authorized to perform: cloudtrail:LookupEvents"}`
	})
	var queries []Query
	for _, subject := range []Subject{table(), drifted("aws_security_group", groupIs, "", ""), firewall()} {
		queries = append(queries, NewObject(subject).Query(time.Now()))
	}
	s := NewSearch(nil)
	answered := s.Ask(t.Context(), env, queries)
	if len(s.Problems) != 2 || calls != 1 || answered != nil {
		t.Fatalf("%d calls: %q", calls, s.Problems)
	}
	if !strings.Contains(s.Problems[0], "cloudtrail:LookupEvents") || !strings.Contains(s.Problems[1], "gcloud, and asked it no more: it is not on PATH") {
		t.Errorf("%q", s.Problems)
	}
}

// The script stands in for gcloud, which is not run in these tests.
func TestAskStopsAtItsLimitOfObjects(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell script")
	}
	defer func(usual time.Duration) { pauses["gcloud"] = usual }(pauses["gcloud"])
	pauses["gcloud"] = 0
	dir := t.TempDir()
	script := "#!/bin/sh\necho '[" + entry(patch, firewallPath, openToAll) + "]'\n"
	if err := os.WriteFile(filepath.Join(dir, "gcloud"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	var queries []Query
	for i := range MaxQueries + 3 {
		queries = append(queries, Query{"gcloud", fmt.Sprint(i)})
	}
	o := NewObject(firewall())
	s := NewSearch([]*Object{o})
	s.Ask(t.Context(), process.Env{"PATH=" + dir}, queries)
	if s.Periods()[0].Events != MaxQueries || len(s.Actors(o)) != 1 || len(s.Problems) != 1 || !strings.Contains(s.Problems[0], "left out 3") {
		t.Errorf("%+v: %q", s.Periods(), s.Problems)
	}
}
