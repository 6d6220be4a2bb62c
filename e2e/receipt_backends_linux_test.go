package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"

	"github.com/planblame/planblame/e2e/fakecloud"
	"github.com/planblame/planblame/e2e/toolchain"
)

func backendBlock(kind string, arguments ...string) string {
	return hclBlock("terraform", hclBlock(fmt.Sprintf("backend %q", kind), arguments...))
}

func s3Backend(s *stack, locking ...string) string {
	endpoint := toolchain.Moto(s.t)
	s.env = append(s.env, toolchain.AWSEnv(endpoint)...)
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPut, endpoint+"/states", nil)
	s.check(err)
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	s.check(response.Body.Close())
	return backendBlock("s3", append(locking, `bucket = "states"`, `key = "shop"`, "use_path_style = true", "skip_metadata_api_check = true")...)
}

// withoutReceipt decodes a state file, less its serial and the receipt's entry.
func (s *stack) withoutReceipt(text string) map[string]any {
	s.t.Helper()
	var state map[string]any
	s.check(json.Unmarshal([]byte(text), &state))
	delete(state, "serial")
	state["resources"] = slices.DeleteFunc(state["resources"].([]any), func(r any) bool { return r.(map[string]any)["name"] == "planblame_receipt" })
	return state
}

func TestTheReceiptInEachBackend(t *testing.T) {
	t.Parallel()
	for _, backend := range []struct {
		name, engine string
		config       func(*stack) string
	}{
		{"local", tofu, func(*stack) string { return "" }},
		{"http", terraform, func(s *stack) string { return fakecloud.NewBackend(s.t, nil).Config() }},
		{"s3", terraform, func(s *stack) string { return s3Backend(s, "use_lockfile = true") }},
		{"pg", tofu, func(s *stack) string {
			return backendBlock("pg", fmt.Sprintf("conn_str = %q", toolchain.Postgres(s.t)))
		}},
		{"encrypted", tofu, func(s *stack) string { return fakecloud.NewBackend(s.t, nil).Config() + encryption }},
	} {
		t.Run(backend.name, func(t *testing.T) {
			t.Parallel()
			s := sizedStack(t, backend.engine, backend.config)
			left := filepath.Join(t.TempDir(), "left")
			keepsState := s.interpose(`if [ "$1" = apply ]; then "$engine" "$@" && "$engine" state pull > ` + left + `; exit; fi`)

			s.applyInState("--engine", keepsState, "--", "-var=size=small")

			asLeft, err := os.ReadFile(left)
			s.check(err)
			if now := s.must(s.engine, "state", "pull"); !reflect.DeepEqual(s.withoutReceipt(now), s.withoutReceipt(string(asLeft))) {
				t.Errorf("the apply left\n%s\nand the state is now\n%s", asLeft, now)
			}
			s.must(s.engine, "plan", "-detailed-exitcode", "-var=size=small")
			s.plan("-var=size=large")
			got, _ := s.report("check", "tfplan")
			wantVerdict(t, got, "terraform_data.sized", "requested")
			if serial := fmt.Sprintf("serial %d)", s.serial()); got.Base == nil || !strings.HasSuffix(got.Base.Description, serial) {
				t.Errorf("the base is %+v, want the receipt of %s", got.Base, serial)
			}

			// The second writer comes at the last moment, when only the engine can notice it.
			races := s.interpose(`if [ "$1 $2" = "state push" ]; then "$engine" taint terraform_data.other < /dev/null; fi`)
			s.applyIntoFile("state push", "--engine", races, "--", "-var=size=large")
			if state := s.must(s.engine, "state", "pull"); !strings.Contains(state, "tainted") || strings.Contains(state, "planblame") {
				t.Errorf("the second writer's state is lost:\n%s", state)
			}
		})
	}
}

func TestTheStateIsLeftAloneAfterASecondWriter(t *testing.T) {
	t.Parallel()
	s := sizedStack(t, terraform, nil)
	s.applyInState("--", "-var=size=small")
	races := s.interpose(`if [ "$1" = apply ]; then "$engine" "$@" && "$engine" apply -auto-approve -var=size=large -replace=terraform_data.other; exit; fi`)
	s.applyIntoFile("something else has written", "--engine", races, "--", "-var=size=large")
}

func TestAnEmptiedStateIsNotWrittenOver(t *testing.T) {
	t.Parallel()
	s := sizedStack(t, terraform, nil)
	// The first pull is for the receipt, and the second comes just before the push.
	races := s.interpose(`if [ "$1 $2" = "state pull" ]; then
  if [ -e pulled ]; then "$engine" destroy -auto-approve -var=size=small >&2; fi; : > pulled
fi`)
	s.applyIntoFile("something else has written", "--engine", races, "--", "-var=size=small")
	if listed := s.must(s.engine, "state", "list"); listed != "" {
		t.Errorf("what was destroyed is back in the state:\n%s", listed)
	}
}

func TestWithoutALockTheReceiptGoesToTheFile(t *testing.T) {
	t.Parallel()
	unlocked := sizedStack(t, terraform, func(*stack) string {
		return backendBlock("http", fmt.Sprintf("address = %q", fakecloud.NewBackend(t, nil).URL()))
	})
	unlocked.applyIntoFile("not set up to lock", "--", "-var=size=small")
	sizedStack(t, terraform, nil).applyIntoFile("-lock=false", "--", "-var=size=small", "-lock=false")
}

func TestApplyAsksBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		edit  func(*stack)
		flags []string
		asks  bool
	}{
		"nothing": {func(*stack) {}, nil, false},
		"refresh": {func(*stack) {}, []string{"-refresh-only"}, true},
		"output":  {func(s *stack) { s.write("more.tf", `output "a" { value = 1 }`) }, nil, true},
		"import": {func(s *stack) {
			s.write("more.tf", dataBlock("found")+hclBlock("import", "to = terraform_data.found", `id = "found"`))
		}, nil, true},
		"move": {func(s *stack) {
			s.edit("main.tf", `"other"`, `"another"`)
			s.write("more.tf", hclBlock("moved", "from = terraform_data.other", "to = terraform_data.another"))
		}, nil, true},
		"action": {func(s *stack) {
			s.write("more.tf", hclBlock(`action "local_command" "touch"`, hclBlock("config", `command = "sh"`, `arguments = ["-c", ": > ran"]`)))
			toolchain.AddProviders(s.t, s.mirror, "local=2.9.0")
			s.init()
		}, []string{"-invoke=action.local_command.touch"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sizedStack(t, terraform, nil)
			s.must(s.engine, "apply", "-auto-approve", "-var=size=small")
			tc.edit(s)
			state := s.read(stateFile)
			cmd := s.command("planblame", append([]string{"apply", "--", "-var=size=small"}, tc.flags...)...)
			cmd.Stdin = s.terminal("no\n")
			said, err := cmd.CombinedOutput()
			if asked := strings.Contains(string(said), "Apply this plan?"); asked != tc.asks || asked != (err != nil) {
				t.Errorf("asked: %t, error: %v\n%s", asked, err, said)
			}
			if _, err := os.Stat(s.path("ran")); err == nil || tc.asks && s.read(stateFile) != state {
				t.Error("it was applied although the answer was no")
			}
		})
	}
}

// terminal returns a terminal on which that text has been typed.
func (s *stack) terminal(typed string) *os.File {
	s.t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	s.check(err)
	s.check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	s.check(err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	s.check(err)
	s.t.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
	_, err = keyboard.WriteString(typed)
	s.check(err)
	return terminal
}
