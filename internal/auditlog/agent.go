package auditlog

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// AgentVariable names the environment variable that providers add to their user agent.
const AgentVariable = "TF_APPEND_USER_AGENT"

// Tagged returns a value for AgentVariable: the user's own, and a tag that tells
// this stack's calls from those of others. A first apply has no lineage yet.
func Tagged(own, lineage string) string {
	return strings.TrimSpace(own + " planblame/" + stackTag(lineage))
}

const noStack = "apply"

func stackTag(lineage string) string {
	if lineage == "" {
		return noStack
	}
	sum := sha256.Sum256([]byte(lineage))
	return fmt.Sprintf("%s-%x", noStack, sum[:6])
}

var tagInAgent = regexp.MustCompile(`\bplanblame/(apply-[0-9a-f]{12})\b`)

// run says whose apply made a call.
type run uint8

const (
	untoldRun run = iota
	ownRun
	foreignRun
)

func runOf(agent, lineage string) run {
	if lineage == "" {
		return untoldRun
	}
	switch tag := tagInAgent.FindStringSubmatch(agent); {
	case tag == nil:
		return untoldRun
	case tag[1] == stackTag(lineage):
		return ownRun
	}
	return foreignRun
}

// IsEngine reports whether the client is Terraform or OpenTofu, under planblame or not.
func (c Client) IsEngine() bool { return c == Terraform || c == Planblame }

// agentMarks is in order: a tagged agent also names Terraform.
var agentMarks = []struct {
	text   string
	client Client
}{
	{"planblame/", Planblame},
	{"Terraform/", Terraform},
	{"OpenTofu/", Terraform},
	{"terraform-provider-", Terraform},
	{"aws-cli/", CLI},
	{"AWSPowerShell", CLI},
	{"gcloud/", CLI},
	{"gsutil/", CLI},
	{"Mozilla/", Console},
	{"console.amazonaws.com", Console},
	{"S3Console", Console},
}

func clientOf(agent string) Client {
	for _, mark := range agentMarks {
		if strings.Contains(agent, mark.text) {
			return mark.client
		}
	}
	return OtherClient
}
