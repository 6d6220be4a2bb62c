package versions

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/planblame/planblame/internal/engine/process"
)

// hostKey spells a host as the engines compare it: in lower case and punycode,
// without the default port.
func hostKey(host string) string {
	key, err := svchost.ForComparison(host)
	if err != nil {
		// It refuses punycode and IPv6 addresses, which URLs and variables may hold.
		return strings.TrimSuffix(strings.ToLower(host), ":443")
	}
	return key.String()
}

// token returns a host's token, or "". The credentials helper is asked only
// about a host that no variable and no credentials block names.
func (c *client) token(ctx context.Context, host string) (string, error) {
	token, named := c.config.tokens[hostKey(host)]
	if named || c.config.helper == "" {
		return token, nil
	}
	program := findHelper(c.engine, c.config.helper, c.env)
	if program == "" {
		return "", nil // The engines go on without it.
	}
	var output bytes.Buffer
	args := slices.Concat(c.config.helperArgs, []string{"get", hostKey(host)})
	err := process.Command{Path: program, Args: args, Env: c.env, Stdout: &output, Grace: time.Second}.Run(ctx)
	var answer struct {
		Token string `json:"token"`
	}
	// Nothing that it printed is shown, since that may hold a token.
	if err == nil && json.Unmarshal(output.Bytes(), &answer) != nil {
		err = errors.New("it printed no JSON credentials")
	}
	if err != nil {
		return "", fmt.Errorf("the credentials helper failed for %s: %w; run %s yourself to see why", host, err, program)
	}
	return answer.Token, nil
}
