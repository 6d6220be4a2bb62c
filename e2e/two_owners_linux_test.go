package e2e_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// A role leaves its memberships unset and a grant adds one, so each apply undoes the last.
func TestBothHalvesOfACycleOnPostgreSQL(t *testing.T) {
	t.Parallel()
	const role, grant = "postgresql_role.analyst", "postgresql_grant_role.reads"
	server, err := url.Parse(toolchain.Postgres(t))
	s := newStack(t, tofu)
	s.check(err)
	s.useCache()
	toolchain.AddProviders(t, s.mirror, "postgresql=1.26.0")
	s.write("main.tf", hclBlock(`provider "postgresql"`, `host = "127.0.0.1"`, "port = "+server.Port(), fmt.Sprintf("username = %q", server.User), `sslmode = "disable"`)+
		hclBlock(`resource "postgresql_role" "readers"`, `name = "readers"`)+
		hclBlock(`resource "postgresql_role" "analyst"`, `name = "analyst"`)+
		hclBlock(`resource "postgresql_grant_role" "reads"`, "role = postgresql_role.analyst.name", "grant_role = postgresql_role.readers.name"))
	s.init()
	s.apply()
	s.commit("Build the stack")
	want := func(address, cause, says string, args ...string) {
		t.Helper()
		got, _ := s.report("check", append(args, "plan.json")...)
		if c := got.Changes; len(c) != 1 || c[0].Address != address || c[0].Cause != cause || !strings.Contains(c[0].Evidence[0], says) {
			t.Errorf("want %s alone, with %s and %q: %+v", address, cause, says, c)
		}
	}
	s.plan()
	want(role, "two-owners", grant)

	receipt := []string{"--receipt", s.path("../kept.json")}
	s.must("planblame", append([]string{"apply", "--auto-approve"}, receipt...)...)
	s.plan()

	want(grant, "two-owners", role, receipt...)
	want(grant, "drift", "Either it was deleted outside, or an apply of "+role)
	s.probeInstalled("postgresql", "postgresql_role")
	want(grant, "two-owners", role)
}
