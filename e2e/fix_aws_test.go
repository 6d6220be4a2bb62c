package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

const trustsEC2 = `assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })`

func iamRole(name string, lines ...string) string {
	return hclBlock(fmt.Sprintf(`resource "aws_iam_role" %q`, name), append(lines, fmt.Sprintf("name = %q", name), trustsEC2)...)
}

func tcpRule(port int) string {
	return fmt.Sprintf("from_port = %d\nto_port = %[1]d\nprotocol = \"tcp\"\ncidr_blocks = [\"10.0.0.0/8\"]", port)
}

// Four mishaps share one stack, since each plan with this provider costs seconds.
func TestFixOnAWS(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.env = append(s.env, toolchain.AWSEnv(toolchain.Moto(t))...)
	toolchain.AddProviders(t, s.mirror, "aws=5.100.0")
	s.write("main.tf", toolchain.AWSProvider)
	s.write("owners.tf", hclBlock(`resource "aws_security_group" "web"`, `name = "storefront-web"`, hclBlock("ingress", tcpRule(443)))+
		hclBlock(`resource "aws_security_group_rule" "metrics"`, `type = "ingress"`, "security_group_id = aws_security_group.web.id", tcpRule(9100)))
	s.write("successor.tf", hclBlock(`resource "aws_alb_target_group" "web"`, `name = "storefront-web"`, `target_type = "lambda"`))
	s.write("policy.tf", iamRole("worker", `description = "old"`)+
		hclBlock(`data "aws_iam_policy_document" "deploy"`, hclBlock("statement", `actions = ["iam:GetRole"]`, "resources = [aws_iam_role.worker.arn]"))+
		hclBlock(`resource "aws_iam_policy" "deploy"`, `name = "deploy"`, "policy = data.aws_iam_policy_document.deploy.json"))
	s.write("adopted.tf", iamRole("adopted", `path = "/people/"`, `description = "made by hand"`))
	s.init()
	s.apply()
	s.must(tofu, "state", "rm", "aws_iam_role.adopted")
	s.write("adopted.tf", "")
	s.commit("Build the stack")

	s.edit("successor.tf", "aws_alb_target_group", "aws_lb_target_group")
	// The role's edit puts off reading the document, which is edited too.
	s.edit("policy.tf", `"old"`, `"new"`)
	s.edit("policy.tf", `"iam:GetRole"`, `"iam:GetRole", "iam:PassRole"`)
	// The path forces a replacement, which hides that the import would clear the description too. The tag only needs an apply.
	s.write("adopted.tf", iamRole("adopted", `tags = { team = "shop" }`)+hclBlock("import", "to = aws_iam_role.adopted", `id = "adopted"`))
	s.commit("Carry on")

	got, _ := s.fix("--write", "aws_security_group.web", "aws_lb_target_group.web", "aws_iam_policy.deploy", "aws_iam_role.adopted")

	if len(got.Fixes) != 4 || slices.ContainsFunc(got.Fixes, func(f report.FixOutcome) bool { return f.Status != report.FixProved }) {
		t.Fatalf("want four proved fixes: %+v", got.Fixes)
	}
	s.wantPlan(map[string]string{
		"aws_security_group_rule.metrics": "forget", "aws_alb_target_group.web": "forget", "aws_lb_target_group.web": "update",
		"aws_iam_role.worker": "update", "aws_iam_policy.deploy": "update", "aws_iam_role.adopted": "update",
	})
	s.wantText("adopted.tf", `"/people/"`)
	s.wantText("adopted.tf", `"made by hand"`)
	if owners := s.read("owners.tf"); strings.Count(owners, "ingress {") != 2 || !strings.Contains(owners, "9100") {
		t.Errorf("want both rules inline:\n%s", owners)
	}
	if policy := s.read("policy.tf"); strings.Contains(policy, "ignore_changes") {
		t.Errorf("later edits of the policy are hidden:\n%s", policy)
	}
}
