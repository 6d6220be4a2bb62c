package toolchain

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAWSCommandReachesMoto(t *testing.T) {
	cmd := exec.Command(AWSCLI(t), "sts", "get-caller-identity", "--query", "Account", "--output", "text")
	cmd.Env = append(Env(t, t.TempDir()), AWSEnv(Moto(t))...)
	if out, err := cmd.CombinedOutput(); strings.TrimSpace(string(out)) != AWSAccount {
		t.Errorf("got %s (%v), want moto's account", out, err)
	}
}
