package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Outcome says what Upsert did.
type Outcome string

// The outcomes. Skipped means that there was no comment, and nothing to say.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Skipped   Outcome = "skipped"
)

// marker is a comment's hidden first line. No key can end it early.
func marker(key string) string {
	return "<!-- planblame:" + strings.ReplaceAll(url.QueryEscape(key), "--", "%2D%2D") + " -->"
}

// BodyLimit returns the most bytes that Upsert accepts under key.
func (t Target) BodyLimit(key string) int { return t.api.limit - len(marker(key)) - len("\n") }

// Upsert makes body the text of this token's comment for key. With onlyUpdate
// it creates none.
func (t Target) Upsert(ctx context.Context, key, body string, onlyUpdate bool) (Outcome, error) {
	if limit := t.BodyLimit(key); len(body) > limit {
		return "", fmt.Errorf("the comment has %d bytes, and %s takes %d", len(body), t, limit)
	}
	// A shorter token is no real one, and would match ordinary words.
	const shortestToken = 16
	if len(t.client.token) >= shortestToken {
		body = t.client.redact(body)
	}
	// Each attempt starts by looking, because a failed POST may have posted.
	for attempt := 0; ; attempt++ {
		outcome, err := t.upsert(ctx, marker(key), body, onlyUpdate)
		if err == nil {
			return outcome, nil
		}
		if !isTransient(err) || attempt+1 == attempts || t.client.sleep(ctx, time.Second<<attempt) != nil {
			return "", errors.New(t.client.redact(fmt.Sprintf("cannot comment on %s: %v%s", t, err, t.advice(err))))
		}
	}
}

func (t Target) advice(err error) string {
	switch status := statusOf(err); {
	case isTransient(err):
		return "; check --api-url, or run this again later"
	case status == http.StatusUnauthorized:
		return "; the token is wrong or has expired"
	case status == http.StatusForbidden:
		return "; this needs " + t.api.access
	case status == http.StatusNotFound:
		return "; check --repository and --number, and that the token can see them"
	case status == http.StatusMethodNotAllowed:
		// GitLab redirects only the reads of a project that has moved.
		return "; if the project has moved, give its id or its new path with --repository"
	case status/100 == 3:
		return "; the token does not follow this redirect, so give the new address with --api-url and --repository"
	}
	return ""
}

func (t Target) upsert(ctx context.Context, marker, body string, onlyUpdate bool) (Outcome, error) {
	body = marker + "\n" + body
	own, err := t.find(ctx, marker)
	if err != nil {
		return "", err
	}
	if own != nil {
		if strings.TrimSpace(own.Body) == strings.TrimSpace(body) {
			return Unchanged, nil
		}
		_, err := t.client.call(ctx, t.api.updateMethod, t.client.url(t.api.comment(*own)), t.api.shape.update(body), &struct{}{})
		// Not found: somebody deleted it just now.
		if statusOf(err) != http.StatusNotFound {
			return Updated, err
		}
	}
	if onlyUpdate {
		return Skipped, nil
	}
	_, err = t.client.call(ctx, http.MethodPost, t.client.url(t.api.create), t.api.shape.creation(body), &struct{}{})
	return Created, err
}

// find returns the oldest comment that starts with marker and that the
// token's own account wrote, or nil.
func (t Target) find(ctx context.Context, marker string) (*comment, error) {
	const mostPages = 1000
	self, address := "", t.client.url(t.api.list)
	for range mostPages {
		page, header, err := t.api.shape.page(ctx, t.client, address)
		if err != nil {
			return nil, err
		}
		for _, c := range page {
			if !strings.HasPrefix(c.Body, marker) {
				continue
			}
			if self == "" {
				if self, err = t.api.self(ctx, t.client); err != nil {
					return nil, err
				}
			}
			if self != "" && c.author() == self {
				return &c, nil
			}
		}
		if address, err = t.client.nextPage(address, header); address == "" {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the list of comments has not ended after %d pages: check --api-url", mostPages)
}
