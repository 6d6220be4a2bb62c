package forge

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func azureJob(server string, more ...string) []string {
	return slices.Concat([]string{
		"TF_BUILD", "True", "SYSTEM_COLLECTIONURI", server + "/acme/", "SYSTEM_TEAMPROJECT", "Shop Floor", "BUILD_REPOSITORY_ID", "infra",
		"BUILD_REPOSITORY_PROVIDER", "TfsGit", "SYSTEM_PULLREQUEST_PULLREQUESTID", "7", "SYSTEM_ACCESSTOKEN", testToken,
	}, more)
}

type azureComment struct {
	ID      int      `json:"id"`
	Content string   `json:"content"`
	Author  identity `json:"author"`
	Deleted bool     `json:"isDeleted"`
}

type azureThread struct {
	ID       int            `json:"id"`
	Comments []azureComment `json:"comments"`
}

// azureServer answers as Azure DevOps documents. Thread n has the id 100+n.
func azureServer(t *testing.T, threads *[]azureThread) string {
	t.Helper()
	const path = "/acme/Shop%20Floor/_apis/git/repositories/infra/pullRequests/7/threads"
	mux := http.NewServeMux()
	mux.HandleFunc("GET /acme/_apis/connectionData", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"authenticatedUser": identity{"build"}})
	})
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"value": threads, "count": len(*threads)})
	})
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		thread := azureThread{ID: 100 + len(*threads)}
		if json.UnmarshalRead(r.Body, &thread) != nil || len(thread.Comments) != 1 {
			refuse(w, http.StatusBadRequest, "a thread needs a comment")
			return
		}
		thread.Comments[0].ID, thread.Comments[0].Author.ID = 1, "build"
		*threads = append(*threads, thread)
		reply(w, http.StatusOK, thread)
	})
	mux.HandleFunc("PATCH "+path+"/{thread}/comments/1", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("thread"))
		changed := &(*threads)[id-100].Comments[0]
		if err := json.UnmarshalRead(r.Body, changed); err != nil {
			t.Error(err)
		}
		reply(w, http.StatusOK, changed)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		version := r.URL.Query().Get("api-version")
		switch {
		case r.Header.Get("Authorization") != "Bearer "+testToken:
			refuse(w, http.StatusUnauthorized, "")
		case version == "", strings.HasSuffix(r.URL.Path, "connectionData") && !strings.HasSuffix(version, "-preview"):
			refuse(w, http.StatusBadRequest, "wrong api-version")
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAzureKeepsOneThread(t *testing.T) {
	threads := []azureThread{
		{100, []azureComment{{1, marker("k") + "\ncopied", identity{"reviewer"}, false}}},
		{101, []azureComment{{1, marker("k") + "\ndeleted", identity{"build"}, true}}},
	}
	target, err := Detect(env(azureJob(azureServer(t, &threads))...), Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		body string
		want Outcome
	}{{"first", Created}, {"first", Unchanged}, {"second", Updated}} {
		if got, err := target.Upsert(t.Context(), "k", step.body, false); got != step.want || err != nil {
			t.Fatalf("got %q, %v; want %q", got, err, step.want)
		}
	}
	var got []string
	for _, thread := range threads {
		got = append(got, strings.TrimPrefix(thread.Comments[0].Content, marker("k")+"\n"))
	}
	if !slices.Equal(got, []string{"copied", "deleted", "second"}) {
		t.Errorf("got %q", got)
	}
}
