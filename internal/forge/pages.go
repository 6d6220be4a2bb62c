package forge

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

var nextLink = regexp.MustCompile(`<([^>]*)>[^<]*;\s*rel="?next\b`)

// nextPage returns the address of the page after this one, or "".
func (c *client) nextPage(address string, header http.Header) (string, error) {
	this, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	match := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
	if match != nil {
		if next, err := this.Parse(match[1]); err == nil && c.isOrigin(next) {
			return next.String(), nil
		}
	}
	// A GitLab behind a proxy links to its other name, and gives the number as well.
	if page := header.Get("X-Next-Page"); page != "" {
		query := this.Query()
		query.Set("page", page)
		this.RawQuery = query.Encode()
		return this.String(), nil
	}
	if match != nil {
		return "", fmt.Errorf("the next page of comments is not on %s, and the token goes nowhere else: check --api-url", c.root.Host)
	}
	return "", nil
}
