package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// refusal is an answer that is not a success.
type refusal struct {
	request string
	status  int
	message string
	header  http.Header
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s gave %d %s: %s", r.request, r.status, http.StatusText(r.status), r.message), ": ")
}

// statusOf returns the status of a refusal, and 0 for any other error.
func statusOf(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

// isTransient reports whether the server or the network failed. The request
// may have taken effect all the same.
func isTransient(err error) bool {
	_, unanswered := errors.AsType[*url.Error](err)
	return unanswered || statusOf(err) >= http.StatusInternalServerError
}

func (r *refusal) isRateLimit() bool {
	if r.status != http.StatusForbidden {
		return r.status == http.StatusTooManyRequests
	}
	// GitHub answers so for a missing permission too.
	return r.header.Get("Retry-After") != "" || r.limitHeader("Remaining") == "0" || strings.Contains(r.message, "rate limit")
}

// limitHeader reads a header in GitHub's spelling or in GitLab's.
func (r *refusal) limitHeader(name string) string {
	return cmp.Or(r.header.Get("X-RateLimit-"+name), r.header.Get("RateLimit-"+name))
}

// wait follows GitHub's order: Retry-After, then the reset time of a spent
// quota, then a minute that doubles. Times are held against the server's clock.
func (r *refusal) wait(attempt int) time.Duration {
	if seconds, err := strconv.ParseInt(r.header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	now, err := http.ParseTime(r.header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	if reset, err := strconv.ParseInt(r.limitHeader("Reset"), 10, 64); err == nil && r.limitHeader("Remaining") == "0" {
		return max(time.Unix(reset, 0).Sub(now), 0) + time.Second
	}
	return time.Minute << attempt
}
