package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatIsReadFromASecretIsHiddenInPlanText(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.tf"), `variable "upstream" { sensitive = true }
locals { admin_password = "S3CR3T-local" }
resource "x_thing" "a" {
  manifest = { spec = { conf = "to=${var.upstream}", size = "large" } }
  login    = x_user.admin.password
  greeting = "hello ${local.admin_password}"
}
resource "x_user" "admin" {}
`)
	const text = `Terraform will perform the following actions:

  # x_thing.a will be updated in-place
  ~ resource "x_thing" "a" {
      ~ greeting = "hello S3CR3T-earlier" -> "hello S3CR3T-local"
      ~ login    = "S3CR3T-live" -> "S3CR3T-new"
      ~ object   = {
          ~ spec = {
              ~ conf = "to=S3CR3T-two" -> "to=S3CR3T-one"
              ~ size = "small" -> "large"
            }
        }
    }

Plan: 0 to add, 1 to change, 0 to destroy.
`
	out := run(t, text, "explain", "-", "--dir", dir, "--base-dir", dir, "--format", "json")
	if out.exit != 0 || strings.Contains(out.stdout, "S3CR3T") || !strings.Contains(out.stdout, "small") {
		t.Errorf("want every secret hidden, and the size shown: %+v", out)
	}
}
