package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

const testToken = "t0ken-that-must-stay-hidden"

type note struct{ author, body string }

// server answers on loopback as GitHub Enterprise or GitLab documents.
type server struct {
	*httptest.Server
	forge, self string
	// isApp gives the token the limits of an installation's.
	isApp bool
	// intercept may answer in the API's place, and then returns true.
	intercept func(http.ResponseWriter, *http.Request) bool

	mutex  sync.Mutex
	notes  []note
	writes int
	waits  []time.Duration
}

func eachForge(t *testing.T, test func(*testing.T, *server)) {
	t.Helper()
	for _, forge := range []string{"github", "gitlab"} {
		t.Run(forge, func(t *testing.T) { test(t, newServer(t, forge)) })
	}
}

func newServer(t *testing.T, forge string) *server {
	t.Helper()
	s := &server{forge: forge, self: "ci"}
	mux := http.NewServeMux()
	list, update := "/api/v3/repos/acme/infra/issues/7/comments", "PATCH /api/v3/repos/acme/infra/issues/comments/{id}"
	if forge == "gitlab" {
		list = "/api/v4/projects/acme%2Finfra/merge_requests/7/notes"
		update = "PUT " + list + "/{id}"
	}
	mux.HandleFunc("GET "+list, s.list)
	mux.HandleFunc("POST "+list, s.write)
	mux.HandleFunc(update, s.write)
	mux.HandleFunc("GET /api/{version}/user", func(w http.ResponseWriter, _ *http.Request) {
		if s.isApp {
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		reply(w, http.StatusOK, s.account(s.self))
	})
	mux.HandleFunc("POST /api/graphql", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"data": map[string]any{"viewer": s.account(s.self)}})
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+testToken {
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		} else if s.intercept == nil || !s.intercept(w, r) {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// target records its pauses in place of sleeping.
func (s *server) target(t *testing.T) Target {
	t.Helper()
	root := s.URL + map[string]string{"github": "/api/v3", "gitlab": "/api/v4"}[s.forge]
	target, err := Detect(env("GITHUB_TOKEN", testToken, "GITLAB_TOKEN", testToken), Overrides{s.forge, root, "acme/infra", 7})
	if err != nil {
		t.Fatal(err)
	}
	target.client.sleep = func(_ context.Context, d time.Duration) error {
		s.waits = append(s.waits, d)
		return nil
	}
	return target
}

func env(pairs ...string) func(string) string {
	values := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return func(name string) string { return values[name] }
}

func reply(w http.ResponseWriter, status int, body any) {
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message})
}

func (s *server) account(name string) map[string]string {
	if s.forge == "gitlab" {
		return map[string]string{"username": name}
	}
	return map[string]string{"login": name}
}

func (s *server) encode(i int) map[string]any {
	author := map[string]string{"github": "user", "gitlab": "author"}[s.forge]
	return map[string]any{"id": 1<<40 + int64(i), "body": s.notes[i].body, author: s.account(s.notes[i].author)}
}

func (s *server) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "20"))
	size = min(size, 100)
	var comments []any
	for i := range s.notes {
		comments = append(comments, s.encode(i))
	}
	if s.forge == "gitlab" && query.Get("sort") != "asc" {
		slices.Reverse(comments)
	}
	if page*size < len(comments) {
		query.Set("page", strconv.Itoa(page+1))
		address := s.URL + r.URL.EscapedPath()
		w.Header().Set("Link", fmt.Sprintf(`<%s>; rel="first", <%s?%s>; rel="next"`, address, address, query.Encode()))
	}
	reply(w, http.StatusOK, comments[(page-1)*size:min(page*size, len(comments))])
}

// write lets the token edit anybody's comment, as a maintainer's can.
func (s *server) write(w http.ResponseWriter, r *http.Request) {
	var content map[string]string
	limit := map[string]int{"github": 65_536, "gitlab": 1_000_000}[s.forge]
	if json.UnmarshalRead(r.Body, &content) != nil || content["body"] == "" || len([]rune(content["body"])) > limit {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	s.writes++
	if id, err := strconv.ParseInt(r.PathValue("id"), 10, 64); err == nil {
		s.notes[id-1<<40].body = content["body"]
		reply(w, http.StatusOK, s.encode(int(id-1<<40)))
		return
	}
	s.notes = append(s.notes, note{s.self, content["body"]})
	reply(w, http.StatusCreated, s.encode(len(s.notes)-1))
}
