package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/secret"
)

// PolicyFile is the policy's usual name.
const PolicyFile = ".planblame.hcl"

// The values of fail_on.
const (
	FailOnDestroy = "destroy"
	FailOnChange  = "change"
)

// The values of receipt.
const (
	ReceiptInFile  = "file"
	ReceiptInState = "state"
)

// The values of refuse_approvals.
const (
	RefuseProtected = "protected"
	RefuseAll       = "all"
)

// Policy adds to the default gate. The zero Policy is the default.
type Policy struct {
	FailOn     string
	OwnModules []Pattern
	// BuildOutputs names the ignored files whose new content is a request.
	BuildOutputs []string
	Protect      []Pattern
	// Receipt is where apply and record keep it: ReceiptInFile, ReceiptInState or empty.
	Receipt string
	Allow   []Allow
	// RefuseApprovals is RefuseProtected, RefuseAll or empty.
	RefuseApprovals string
	// RefuseCommittedReceipts means that a receipt file which git holds is no evidence.
	RefuseCommittedReceipts bool
}

// Allow lets changes through that nobody asked for.
type Allow struct {
	Address Pattern
	// Cause is empty for any.
	Cause  string
	Reason string
	// Expires is the last day, in UTC, on which it holds. It may be zero.
	Expires time.Time
}

func (a Allow) expired(now time.Time) bool { return !a.Expires.IsZero() && isOver(a.Expires, now) }

func isOver(day, now time.Time) bool { return !now.Before(day.AddDate(0, 0, 1)) }

// OwnsModule reports whether own_modules names a module's source.
func (p Policy) OwnsModule(source string) bool {
	return slices.ContainsFunc(p.OwnModules, func(pattern Pattern) bool {
		return pattern.whole.MatchString(source) || pattern.whole.MatchString(secret.WithoutCredentials(strings.TrimPrefix(source, "git::")))
	})
}

// IsBuildOutput reports whether build_outputs names a file or a folder around it.
func (p Policy) IsBuildOutput(name string) bool {
	return slices.ContainsFunc(p.BuildOutputs, func(pattern string) bool {
		pattern = path.Clean(pattern)
		// A listing of the folder is part of "dist/*.js" too.
		folder, _ := doublestar.SplitPattern(pattern)
		listing := strings.ContainsAny(pattern, "*?[{") && name == folder
		return listing || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// CheckFailOn refuses a value that fail_on cannot have.
func CheckFailOn(value string) error {
	if value != FailOnDestroy && value != FailOnChange {
		return fmt.Errorf("%q is neither %q nor %q", value, FailOnDestroy, FailOnChange)
	}
	return nil
}

// ParsePolicy reads a policy from UTF-8. Its errors start with the file and line.
func ParsePolicy(name string, source []byte) (Policy, error) {
	r := &reader{}
	body := r.parse(name, source)
	var policy Policy
	var own, protect []string
	r.attributes(body, map[string]any{
		"fail_on": &policy.FailOn, "own_modules": &own, "build_outputs": &policy.BuildOutputs, "protect": &protect, "receipt": &policy.Receipt,
		"refuse_approvals": &policy.RefuseApprovals, "refuse_committed_receipts": &policy.RefuseCommittedReceipts,
	})
	r.either(body, "fail_on", policy.FailOn, FailOnDestroy, FailOnChange)
	r.either(body, "receipt", policy.Receipt, ReceiptInFile, ReceiptInState)
	r.either(body, "refuse_approvals", policy.RefuseApprovals, RefuseProtected, RefuseAll)
	for _, pattern := range policy.BuildOutputs {
		if !doublestar.ValidatePattern(pattern) {
			r.fail(body.Attributes["build_outputs"].Range(), `build_outputs: %q is no pattern of files; write it as in "dist/**"`, pattern)
		}
	}
	for _, source := range own {
		policy.OwnModules = append(policy.OwnModules, sourcePattern(source))
	}
	for _, address := range protect {
		policy.Protect = append(policy.Protect, addressPattern(address))
	}
	for _, block := range body.Blocks {
		if block.Type != "allow" {
			r.fail(block.TypeRange, "unknown block %q; a policy has allow blocks, and keys such as protect = [...]", block.Type)
		}
		policy.Allow = append(policy.Allow, r.allow(block))
	}
	return policy, r.err
}

func (r *reader) allow(block *hclsyntax.Block) (allow Allow) {
	var address, expires string
	if len(block.Labels) == 1 {
		address = block.Labels[0]
	}
	r.attributes(block.Body, map[string]any{"address": &address, "cause": &allow.Cause, "reason": &allow.Reason, "expires": &expires})
	allow.Address = addressPattern(address)
	var err error
	if expires != "" {
		allow.Expires, err = time.Parse(time.DateOnly, expires)
	}
	switch {
	case len(block.Body.Blocks) > 0:
		r.fail(block.Body.Blocks[0].TypeRange, "unknown block %q; an allow block holds only keys", block.Body.Blocks[0].Type)
	case address == "" || len(block.Labels) > 1:
		r.fail(block.TypeRange, `allow needs one address pattern, as in address = "module.app.*"`)
	case strings.TrimSpace(allow.Reason) == "":
		r.fail(block.TypeRange, `allow needs a reason, which the report shows; add reason = "..."`)
	case allow.Cause != "" && cause.Named(allow.Cause) == nil:
		r.fail(block.Body.Attributes["cause"].Range(), "%q is not a cause; `planblame causes` lists them", allow.Cause)
	case err != nil:
		r.fail(block.Body.Attributes["expires"].Range(), `expires must be a date such as "2031-06-30"`)
	}
	return allow
}
