package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/cli"
)

func TestCommentDoesNotPassAFragment(t *testing.T) {
	posted := make(chan string, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := "[]"
		if r.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body)
			posted <- string(body)
			answer = "{}"
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer api.Close()

	fragment := strings.NewReader(`{"format_version": "1", "plans": [{"name": "plan.txt", "fragment": true, "changes": []}]}`)
	args := []string{"comment", "-", "--forge", "github", "--api-url", api.URL, "--repository", "acme/infra", "--number", "7"}
	var log strings.Builder
	if exit := cli.Run(t.Context(), args, fragment, &log, &log, []string{"GITHUB_TOKEN=made-up"}); exit != 0 || len(posted) == 0 {
		t.Fatalf("exit %d, and %d comments:\n%s", exit, len(posted), &log)
	}
	if body := <-posted; !strings.Contains(body, "cannot pass the check") {
		t.Error(body)
	}
}
