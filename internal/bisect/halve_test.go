package bisect

import (
	"errors"
	"flag"
	"fmt"
	"math/bits"
	"os"
	"slices"
	"testing"

	"github.com/hashicorp/go-version"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

// history is a list of releases that are bad from broken up to, but not including, fixed.
type history struct {
	names                  []string
	broken, current, fixed int
	good                   string
}

func drawHistory(t *rapid.T) history {
	n := rapid.IntRange(1, 400).Draw(t, "releases")
	h := history{current: rapid.IntRange(0, n-1).Draw(t, "current")}
	h.broken, h.fixed = rapid.IntRange(0, h.current).Draw(t, "broken"), rapid.IntRange(h.current+1, n).Draw(t, "fixed")
	for i := range n {
		h.names = append(h.names, fmt.Sprintf("%d.%d.0", i/25, i%25))
	}
	h.good = h.name(rapid.IntRange(-1, n-1).Draw(t, "good"))
	return h
}

func (h history) name(i int) string {
	if i < 0 || i >= len(h.names) {
		return ""
	}
	return h.names[i]
}

func (h history) isBad(name string) bool {
	i := slices.Index(h.names, name)
	return h.broken <= i && i < h.fixed
}

func (h history) bisect(t *rapid.T, skips func(i int) bool) (badRange, int) {
	tried := map[string]bool{h.name(h.current): true}
	finding, err := halve(h.names, h.good, h.name(h.current), func(name string) (behaviour, error) {
		if tried[name] {
			t.Fatalf("%s was tried twice", name)
		}
		tried[name] = true
		switch {
		case skips(slices.Index(h.names, name)):
			return isSkipped, nil
		case h.isBad(name):
			return isBad, nil
		}
		return isGood, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return finding, len(tried) - 1
}

func TestBisectIsExactAndLogarithmic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := drawHistory(t)
		got, tries := h.bisect(t, func(int) bool { return false })
		if got.LastGood != h.name(h.broken-1) || got.FirstBad != h.name(h.broken) || got.LastBad != h.name(h.fixed-1) || got.FirstFixed != h.name(h.fixed) ||
			got.GoodWasBad != h.isBad(h.good) || (got.LastGood == "" && got.FirstFixed == "") != (h.broken == 0 && h.fixed == len(h.names)) {
			t.Fatalf("got %+v", got)
		}
		if limit := 2*bits.Len(uint(len(h.names))) + 2; tries > limit {
			t.Fatalf("%d tries, want at most %d", tries, limit)
		}
	})
}

func TestBisectAccountsForWhatItSkips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := drawHistory(t)
		skips := rapid.SliceOfN(rapid.Bool(), len(h.names), len(h.names)).Draw(t, "skips")
		got, _ := h.bisect(t, func(i int) bool { return skips[i] })
		if !h.isBad(got.FirstBad) || !h.isBad(got.LastBad) || h.isBad(got.LastGood) || h.isBad(got.FirstFixed) {
			t.Fatalf("got %+v", got)
		}
		inside := got.LastGood == ""
		for i, name := range h.names {
			inside = inside && name != got.FirstFixed
			seenBad := slices.Index(h.names, got.FirstBad) <= i && i <= slices.Index(h.names, got.LastBad)
			if inside && !seenBad && !slices.Contains(got.Skipped, name) && !slices.Contains(got.Untried, name) {
				t.Fatalf("%s is not accounted for in %+v", name, got)
			}
			inside = inside || name == got.LastGood
			if text := got.Constraint(); text != "" && h.isBad(name) &&
				version.MustConstraints(version.NewConstraint(text)).Check(version.Must(version.NewVersion(name))) {
				t.Fatalf("%q lets %s in", text, name)
			}
		}
	})
}

func TestBisectWhenOldVersionsCannotReadTheState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := drawHistory(t)
		oldest := rapid.IntRange(0, h.current).Draw(t, "oldest")
		got, tries := h.bisect(t, func(i int) bool { return i < oldest })
		if got.FirstBad != h.name(max(oldest, h.broken)) || got.FirstFixed != h.name(h.fixed) {
			t.Fatalf("got %+v", got)
		}
		if limit := 3*bits.Len(uint(len(h.names))) + patience; tries > limit {
			t.Fatalf("%d tries, want at most %d", tries, limit)
		}
	})
}

func TestBisectErrors(t *testing.T) {
	stop, tries := errors.New("stop"), 0
	try := func(string) (behaviour, error) { tries++; return 0, stop }
	if _, err := halve([]string{"1.0.0", "1.1.0", "3.0.0"}, "", "2.0.0", try); !errors.Is(err, stop) || tries != 1 {
		t.Errorf("got %v after %d tries", err, tries)
	}
	if _, err := halve(nil, "1.0", "2.0.0", try); err == nil || tries != 1 {
		t.Errorf("half a version gave %v", err)
	}
}
