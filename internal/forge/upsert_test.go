package forge

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func (s *server) expect(t *testing.T, key, body string, onlyUpdate bool, want Outcome) {
	t.Helper()
	if got, err := s.target(t).Upsert(t.Context(), key, body, onlyUpdate); got != want || err != nil {
		t.Fatalf("Upsert(%q) = %q, %v; want %q", key, got, err, want)
	}
}

func (s *server) expectError(t *testing.T, want string) {
	t.Helper()
	_, err := s.target(t).Upsert(t.Context(), "k", "text", false)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testToken[:10]) {
		t.Fatalf("got %v; want an error with %q and without the token", err, want)
	}
}

// failOnce lets answer stand in for the API at the first request with that method.
func (s *server) failOnce(method string, answer http.HandlerFunc) {
	s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != method {
			return false
		}
		s.intercept = nil
		answer(w, r)
		return true
	}
}

func (s *server) failAlways(answer http.HandlerFunc) {
	s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		answer(w, r)
		return true
	}
}

func TestOneCommentPerKey(t *testing.T) {
	eachForge(t, func(t *testing.T, s *server) {
		s.expect(t, "prod", "all is well", true, Skipped)
		s.expect(t, "prod-eu", "other", false, Created)
		s.expect(t, "prod", "blocked", false, Created)
		s.expect(t, "prod", "blocked", false, Unchanged)
		s.expect(t, "prod", "all is well", true, Updated)
		want := []note{{"ci", marker("prod-eu") + "\nother"}, {"ci", marker("prod") + "\nall is well"}}
		if !slices.Equal(s.notes, want) || s.writes != 3 {
			t.Errorf("%d writes left %q", s.writes, s.notes)
		}
	})
}

func TestKeyCannotEndTheMarker(t *testing.T) {
	if m := marker("a --> <b>\n---"); strings.Count(m, "--") != 2 || strings.Count(m, ">") != 1 || strings.Contains(m, "\n") {
		t.Error(m)
	}
}

func TestOtherCommentsAreLeftAlone(t *testing.T) {
	eachForge(t, func(t *testing.T, s *server) {
		others := slices.Repeat([]note{{"reviewer", marker("k") + "\ncopied"}, {"ci", "> " + marker("k")}}, 125)
		s.notes = slices.Clone(others)
		s.expect(t, "k", "first", false, Created)
		s.expect(t, "k", "second", false, Updated)
		if !slices.Equal(s.notes, append(others, note{"ci", marker("k") + "\nsecond"})) {
			t.Errorf("got %q", s.notes)
		}
	})
}

func TestAppFindsItsOwnComment(t *testing.T) {
	s := newServer(t, "github")
	s.isApp, s.self = true, "deployer[bot]"
	s.notes = []note{{"deployer", marker("k")}, {"github-actions[bot]", marker("k")}, {"deployer[bot]", marker("k")}}
	s.expect(t, "k", "by the app", false, Updated)
	s.failOnce(http.MethodPost, http.NotFound)
	s.expect(t, "k", "without GraphQL", false, Updated)
	if s.notes[0].body != marker("k") || !strings.HasSuffix(s.notes[1].body, "GraphQL") || !strings.HasSuffix(s.notes[2].body, "app") {
		t.Errorf("got %q", s.notes)
	}
}

func TestBodyLimit(t *testing.T) {
	eachForge(t, func(t *testing.T, s *server) {
		longest := strings.Repeat("x", s.target(t).BodyLimit("k"))
		s.expect(t, "k", longest, false, Created)
		if _, err := s.target(t).Upsert(t.Context(), "k", longest+"x", false); err == nil || !strings.Contains(err.Error(), "bytes") {
			t.Errorf("got %v", err)
		}
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	now := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	reset := strconv.FormatInt(now.Unix()+30, 10)
	for name, c := range map[string]struct {
		status  int
		headers map[string]string
		message string
		want    time.Duration
	}{
		"retry after":  {403, map[string]string{"Retry-After": "7"}, "", 7 * time.Second},
		"github quota": {403, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, "", 31 * time.Second},
		"gitlab quota": {429, map[string]string{"RateLimit-Remaining": "0", "RateLimit-Reset": reset}, "", 31 * time.Second},
		"secondary":    {403, map[string]string{"X-RateLimit-Remaining": "9", "X-RateLimit-Reset": reset}, "You have exceeded a secondary rate limit.", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, "github")
			s.failOnce(http.MethodPost, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Date", now.Format(http.TimeFormat))
				for name, value := range c.headers {
					w.Header().Set(name, value)
				}
				refuse(w, c.status, c.message)
			})
			s.expect(t, "k", "text", false, Created)
			if !slices.Equal(s.waits, []time.Duration{c.want}) || len(s.notes) != 1 {
				t.Errorf("waited %v, and left %q", s.waits, s.notes)
			}
		})
	}
}

func TestLongRateLimitIsAnError(t *testing.T) {
	s := newServer(t, "gitlab")
	s.failAlways(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		http.Error(w, "Retry later", http.StatusTooManyRequests)
	})
	s.expectError(t, "again in 1h")
	if len(s.waits) > 0 {
		t.Errorf("waited %v", s.waits)
	}
}

func TestWaitEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if sleep(ctx, time.Hour) == nil {
		t.Error("no error")
	}
}

func TestFailedPostIsNotPostedTwice(t *testing.T) {
	eachForge(t, func(t *testing.T, s *server) {
		s.failOnce(http.MethodPost, func(w http.ResponseWriter, r *http.Request) {
			s.write(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		})
		s.expect(t, "k", "text", false, Unchanged)
		if len(s.notes) != 1 {
			t.Errorf("got %q", s.notes)
		}
	})
}

func TestDeletedCommentIsPostedAgain(t *testing.T) {
	s := newServer(t, "github")
	s.notes = []note{{"ci", marker("k")}}
	s.failOnce(http.MethodPatch, http.NotFound)
	s.expect(t, "k", "text", false, Created)
}

func TestErrorsNameTheNextStep(t *testing.T) {
	for status, want := range map[int]string{
		200: "did not answer as the API does", 401: "has expired", 403: "pull-requests: write",
		404: "--repository", 405: "has moved", 422: "not ***", 429: "rate limit", 503: "again later",
	} {
		s := newServer(t, "github")
		s.failAlways(func(w http.ResponseWriter, _ *http.Request) {
			refuse(w, status, "not "+testToken+strings.Repeat(".", 250)+testToken)
		})
		s.expectError(t, want)
		if retried := len(s.waits) == attempts-1; retried != (status >= 429) {
			t.Errorf("%d: waited %v", status, s.waits)
		}
	}
}

func TestTokenStaysWithItsServer(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server got %s", r.URL) }))
	defer other.Close()
	eachForge(t, func(t *testing.T, s *server) {
		s.failAlways(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP)
		s.expectError(t, "does not follow")

		foreignLink := func(nextPage string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Link", "<"+other.URL+`?page=2>; rel="next"`)
				w.Header().Set("X-Next-Page", nextPage)
				reply(w, http.StatusOK, []any{})
			}
		}
		s.failOnce(http.MethodGet, foreignLink(""))
		s.expectError(t, "nowhere else")

		s.notes = append(make([]note, 100), note{"ci", marker("k")})
		s.failOnce(http.MethodGet, foreignLink("2"))
		s.expect(t, "k", "a plan that holds "+testToken, false, Updated)
		if strings.Contains(s.notes[100].body, testToken) {
			t.Error("the token was posted")
		}
	})
}

func TestRedirectsOnTheSameServer(t *testing.T) {
	s := newServer(t, "github")
	redirect := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path+"?moved", status) }
	}
	s.failOnce(http.MethodPost, redirect(http.StatusMovedPermanently))
	s.expectError(t, "does not follow")
	s.failOnce(http.MethodPost, redirect(http.StatusTemporaryRedirect))
	s.expect(t, "k", "text", false, Created)
}
