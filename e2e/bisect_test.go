package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

func (s *stack) bisect(lastGood, firstBad, firstFixed string, args ...string) report.Bisection {
	s.t.Helper()
	var got report.Bisection
	r := s.decode(&got, 0, append([]string{"bisect"}, args...)...)
	for field, version := range map[string]string{"last_good": lastGood, "first_bad": firstBad, "first_fixed": firstFixed} {
		if want := fmt.Sprintf("%q: %q", field, version); !strings.Contains(r.stdout, want) {
			s.t.Errorf("want %s in:\n%s%s", want, r.stderr, r.stdout)
		}
	}
	if planned := strings.Count(r.stderr, "Plan "); planned < got.Plans {
		s.t.Errorf("progress shows %d of %d plans:\n%s", planned, got.Plans, r.stderr)
	}
	return got
}

// offerGoogleAs offers one release of the provider under other numbers too.
func (s *stack) offerGoogleAs(release, pattern string, from, to int) {
	s.t.Helper()
	for n := from; n <= to; n++ {
		toolchain.AddProviderAs(s.t, s.mirror, "google", release, fmt.Sprintf(pattern, n))
	}
}

func TestBisectFindsTheGatewayBreakAmongManyVersions(t *testing.T) {
	t.Parallel()
	s := stage(t, vpnGateway, tofu)
	s.offerGoogle("4.62.0", "4.62.1")
	s.offerGoogleAs("4.60.2", "4.%d.0", 1, 60)
	s.offerGoogleAs("4.62.1", "4.%d.0", 63, 126)
	defer s.untouched()()

	got := s.bisect("4.60.2", "4.61.0", "4.62.1", gateway)

	// Today's, the base's, the newest, and seven halvings of the 66 newer ones.
	if got.Versions != 128 || got.Plans > 10 || *got.Constraint != ">= 4.62.1" {
		t.Errorf("%d plans for %d versions, and the constraint %s", got.Plans, got.Versions, *got.Constraint)
	}
}

func TestBisectFindsValkeyAndSkipsWhatCannotStart(t *testing.T) {
	t.Parallel()
	s := applied(t, valkey, tofu)
	s.offerGoogle("6.36.1", "6.37.0", "7.11.0", "7.13.0", "7.33.0")
	s.offerBrokenGoogle("7.12.0")

	got := s.bisect("6.36.1", "6.37.0", "7.13.0", cache)

	if len(got.Skipped) != 1 || got.Skipped[0].Version != "7.12.0" || !strings.Contains(got.Skipped[0].Reason, "cannot be started") {
		t.Errorf("skipped: %+v", got.Skipped)
	}
}

func TestBisectWithNoChangeToday(t *testing.T) {
	t.Parallel()
	s := applied(t, vpnGateway, terraform)
	s.run("planblame", "bisect", gateway).says(t, 1, "does not change with google 4.60.2", "--bad")
	s.run("planblame", "bisect", gateway+"s").says(t, 1, "no resource in the plan or the state")
	s.run("planblame", "bisect", "warehouse").says(t, 1, "no resource address")

	s.offerGoogle("4.61.0")
	s.run("planblame", "bisect", "google_compute_vpn_tunnel.warehouse", "--good", "4.61.0").says(t, 0,
		"First bad 4.61.0", "no fixed version yet", `version = "<= 4.60.2"`, "is before the break", "--good 4.61.0 is not good", "one break and one fix")
}
