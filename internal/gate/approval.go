package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// ApprovalsDir holds one file for each approved fingerprint.
const ApprovalsDir = ".planblame/approvals"

// Approval lets one finding through, in one stack and workspace.
type Approval struct {
	Fingerprint string
	// Stack is the configuration's folder as seen from the repository's top.
	Stack, Workspace string
	Reason           string
	// Written tells an approval from an earlier one of the same change.
	Written string
	// Expires is the last day, in UTC, on which it holds.
	Expires time.Time
}

// ID is the same for as long as nobody renews the approval. A reworded reason does not.
func (a Approval) ID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %d", a.Fingerprint, a.Stack, a.Workspace, a.Written, a.Expires.Unix()))
	return hex.EncodeToString(sum[:12])
}

// Expired reports whether its last day is over.
func (a Approval) Expired(now time.Time) bool { return isOver(a.Expires, now) }

// IsFor reports whether it names that stack and workspace.
func (a Approval) IsFor(stack, workspace string) bool {
	return a.Stack == stack && a.Workspace == workspace
}

var fingerprintShape = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, 2*fingerprintBytes))

// IsFingerprint reports whether text has a fingerprint's shape.
func IsFingerprint(text string) bool { return fingerprintShape.MatchString(text) }

// ApprovalFile names the file of a fingerprint's approvals.
func ApprovalFile(fingerprint string) string { return path.Join(ApprovalsDir, fingerprint+".hcl") }

// FormatApprovals returns the file that holds the approvals. Workspaces can share a
// fingerprint, and so a file.
func FormatApprovals(approvals []Approval) []byte {
	file := hclwrite.NewEmptyFile()
	for _, a := range approvals {
		file.Body().AppendNewline()
		body := file.Body().AppendNewBlock("approval", nil).Body()
		for _, field := range [][2]string{
			{"fingerprint", a.Fingerprint},
			{"stack", a.Stack},
			{"workspace", a.Workspace},
			{"reason", a.Reason},
			{"written", a.Written},
			{"expires", a.Expires.Format(time.DateOnly)},
		} {
			body.SetAttributeValue(field[0], cty.StringVal(field[1]))
		}
	}
	return append([]byte("# Written by `planblame approve`. It counts once committed, until it is applied or expires.\n"), file.Bytes()...)
}

// ParseApprovals reads a file of approvals from UTF-8. Its errors start with the file and line.
func ParseApprovals(name string, source []byte) (approvals []Approval, err error) {
	r := &reader{}
	body := r.parse(name, source)
	for _, attribute := range body.Attributes {
		r.fail(attribute.NameRange, "a key stands outside an approval block")
	}
	if len(body.Blocks) == 0 {
		r.fail(body.SrcRange, "there is no approval block")
	}
	for _, block := range body.Blocks {
		approvals = append(approvals, r.approval(name, block))
	}
	if r.err != nil {
		return nil, r.err
	}
	return approvals, nil
}

func (r *reader) approval(name string, block *hclsyntax.Block) (a Approval) {
	if block.Type != "approval" || len(block.Body.Blocks) > 0 {
		r.fail(block.TypeRange, "only approval blocks belong here, and they hold only keys")
	}
	var expires string
	r.attributes(block.Body, map[string]any{
		"fingerprint": &a.Fingerprint, "stack": &a.Stack, "workspace": &a.Workspace, "reason": &a.Reason, "written": &a.Written, "expires": &expires,
	})
	var err error
	switch a.Expires, err = time.Parse(time.DateOnly, expires); {
	case path.Base(name) != path.Base(ApprovalFile(a.Fingerprint)):
		r.fail(block.TypeRange, "the fingerprint is not the one that the file is named after")
	case a.Stack == "", a.Workspace == "", strings.TrimSpace(a.Reason) == "":
		r.fail(block.TypeRange, "an approval needs a stack, a workspace and a reason")
	case err != nil:
		r.fail(block.TypeRange, `expires must be a date such as "2031-06-30"`)
	}
	return a
}
