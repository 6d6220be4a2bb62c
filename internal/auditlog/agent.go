package auditlog

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Tag returns the word for a user agent that tells this state's calls from
// those of others. A first apply has no lineage yet.
func Tag(lineage string) string {
	if lineage == "" {
		return "planblame/apply"
	}
	sum := sha256.Sum256([]byte(lineage))
	return fmt.Sprintf("planblame/apply-%x", sum[:6])
}

var tagInAgent = regexp.MustCompile(`\bplanblame/apply-[0-9a-f]{12}\b`)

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
	switch tag := tagInAgent.FindString(agent); tag {
	case "":
		return untoldRun
	case Tag(lineage):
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
