package generator

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/planblame/planblame/e2e/toolchain"
)

var (
	binaryFlag  = flag.String("binary", "", "the planblame to test (default: built from this checkout)")
	firstSeed   = flag.Uint64("seed", 1, "the first seed")
	changesFlag = flag.Int("changes", 0, "play seeds until this many destructive changes are judged (default: a few seeds)")
	keepFlag    = flag.String("keep", "", "play only the first seed, in this new folder, and keep it")
	jobsFlag    = flag.Int("jobs", runtime.NumCPU(), "how many seeds to play at once")
	showFlag    = flag.Int("show", 10, "how many findings to print of each fault in each mode")
)

const (
	fewSeeds = 6

	// After so many seeds that could not be played, the rest would fare no better.
	maxUnplayed = 5
)

// A run plays seeds and adds up their results.
type run struct {
	binary string
	env    []string

	mu               sync.Mutex
	next             uint64
	changes          int
	faulty, unplayed []uint64
	sums             map[mode]*totals
	shown            map[mode]map[fault]int
}

func newRun(t *testing.T) *run {
	env := toolchain.Env(t, toolchain.Mirror(t, "random=3.9.0", "local=2.9.0"),
		toolchain.Engine(t, "terraform", toolchain.Terraform), toolchain.Engine(t, "tofu", toolchain.OpenTofu))
	return &run{
		binary: planblame(t),
		env:    env,
		next:   *firstSeed,
		sums:   map[mode]*totals{withGit: newTotals(), withReceipt: newTotals()},
		shown:  map[mode]map[fault]int{withGit: {}, withReceipt: {}},
	}
}

func planblame(t *testing.T) string {
	if *binaryFlag != "" {
		return absolute(t, *binaryFlag)
	}
	binary := filepath.Join(t.TempDir(), "planblame")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", binary, "../../cmd/planblame").CombinedOutput(); err != nil {
		t.Fatalf("building planblame: %v\n%s", err, out)
	}
	return binary
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVerdictsAgreeWithTheEngine(t *testing.T) {
	r := newRun(t)
	start := time.Now()
	if *keepFlag != "" {
		top := absolute(t, *keepFlag)
		if err := os.Mkdir(top, 0o755); err != nil {
			t.Fatalf("-keep needs a new folder: %v", err)
		}
		seed, _ := r.take()
		r.play(t, seed, top)
	} else {
		r.playAll(t)
	}
	fmt.Printf("\nSeeds %d to %d: %d destructive changes in %s\n\n%s\n",
		*firstSeed, r.next-1, r.changes, time.Since(start).Round(time.Second), table(r.sums))
	if t.Failed() {
		slices.Sort(r.faulty)
		slices.Sort(r.unplayed)
		fmt.Printf("Seeds with a fault: %v\nSeeds that could not be played: %v\nTo look into one: scripts/generate -seed N -keep NEW-FOLDER\n", r.faulty, r.unplayed)
	}
}

func (r *run) playAll(t *testing.T) {
	var group sync.WaitGroup
	for range max(1, *jobsFlag) {
		group.Go(func() {
			for seed, ok := r.take(); ok; seed, ok = r.take() {
				t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { r.play(t, seed, t.TempDir()) })
			}
		})
	}
	group.Wait()
}

// take hands out the next seed, while one is needed. Seeds that are under way are played to their end.
func (r *run) take() (seed uint64, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	enough := r.changes >= *changesFlag
	if *changesFlag == 0 {
		enough = r.next >= *firstSeed+fewSeeds
	}
	if enough || len(r.unplayed) >= maxUnplayed {
		return 0, false
	}
	r.next++
	return r.next - 1, true
}

func (r *run) play(t *testing.T, seed uint64, top string) {
	var result *outcome
	defer func() { // also after t.Fatal
		r.mu.Lock()
		defer r.mu.Unlock()
		if result == nil {
			r.unplayed = append(r.unplayed, seed)
			return
		}
		r.record(t, result)
		if t.Failed() {
			r.faulty = append(r.faulty, seed)
		}
	}()
	result = (&stage{T: t, story: newStory(seed), binary: r.binary, top: top, env: r.env}).play()
}

func (r *run) record(t *testing.T, result *outcome) {
	for _, text := range result.contradictions() {
		t.Errorf("seed %d: the generator is wrong: %s", result.seed, text)
	}
	r.changes += len(result.actual)
	for _, m := range modes {
		for _, f := range result.judge(m, r.sums[m]) {
			t.Fail()
			if r.shown[m][f.fault]++; r.shown[m][f.fault] <= *showFlag {
				fmt.Printf("%s\n\n", f.text)
			}
		}
	}
}
