package forge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	attempts = 4
	// longestWait is the longest pause for a rate limit that a CI job should sit out.
	longestWait = 5 * time.Minute
	// largestAnswer leaves room for a page of 100 of GitLab's longest notes.
	largestAnswer = 256 << 20
)

// lenient keeps one odd character in somebody's comment from failing a page.
var lenient = jsontext.AllowInvalidUTF8(true)

// client sends the token to one origin and to no other.
type client struct {
	root  *url.URL
	token string
	http  *http.Client
	sleep func(context.Context, time.Duration) error
}

func newClient(root *url.URL, token string) *client {
	c := &client{root: root, token: token, sleep: sleep}
	c.http = &http.Client{Timeout: time.Minute, CheckRedirect: c.checkRedirect}
	return c
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func (c *client) url(path string) string { return c.root.String() + path }

func (c *client) isOrigin(u *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return u.Scheme == c.root.Scheme && strings.EqualFold(u.Hostname(), c.root.Hostname()) && port(u) == port(c.root)
}

// checkRedirect follows a renamed repository. It does not let a write turn
// into a GET, which would succeed and post nothing.
func (c *client) checkRedirect(next *http.Request, via []*http.Request) error {
	const longestChain = 5
	if !c.isOrigin(next.URL) || next.Method != via[0].Method || len(via) > longestChain {
		return http.ErrUseLastResponse
	}
	return nil
}

// call sends a request, and sends it again once a rate limit has passed.
func (c *client) call(ctx context.Context, method, address string, in, out any) (http.Header, error) {
	for attempt := 0; ; attempt++ {
		header, err := c.send(ctx, method, address, in, out)
		r, refused := errors.AsType[*refusal](err)
		if !refused || !r.isRateLimit() {
			return header, err
		}
		wait := r.wait(attempt)
		if attempt+1 == attempts || wait > longestWait {
			return nil, fmt.Errorf("the API's rate limit is used up (%s): run this again in %s", r.Error(), wait.Round(time.Second))
		}
		if err := c.sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (c *client) send(ctx context.Context, method, address string, in, out any) (http.Header, error) {
	request, err := c.newRequest(ctx, method, address, in)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	name := method + " " + request.URL.EscapedPath()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	switch {
	case err != nil:
		return nil, &url.Error{Op: method, URL: address, Err: err}
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, &refusal{name, response.StatusCode, c.serverMessage(data), response.Header}
	case json.Unmarshal(data, out, lenient) != nil:
		return nil, fmt.Errorf("%s did not answer as the API does: check --api-url", name)
	}
	return response.Header, nil
}

func (c *client) newRequest(ctx context.Context, method, address string, in any) (*http.Request, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.MarshalWrite(&body, in, lenient); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Accept", "application/vnd.github+json, application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "planblame")
	// Azure DevOps would answer a wrong token with its sign-in page.
	request.Header.Set("X-TFS-FedAuthRedirect", "Suppress")
	return request, nil
}

// serverMessage returns the reason in an error's body. A proxy's page has none.
func (c *client) serverMessage(data []byte) string {
	var body map[string]any
	if json.Unmarshal(data, &body, lenient) != nil {
		return ""
	}
	var parts []string
	for _, field := range []string{"message", "errors", "error", "error_description"} {
		if body[field] != nil {
			parts = append(parts, fmt.Sprint(body[field]))
		}
	}
	// The token goes first: cutting could leave a part of it.
	return fmt.Sprintf("%.300s", c.redact(strings.Join(parts, ": ")))
}

func (c *client) redact(text string) string { return strings.ReplaceAll(text, c.token, "***") }
