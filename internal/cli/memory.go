package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is how large the heap may grow before collecting is worth its time.
	heapFloor = 60 << 20
	// leastLive is what the runtime counts its percentage on, at the least.
	leastLive = 4 << 20
	// leastPercent is half more than Go's own. Nearly all that is evaluated stays live, so marking it again frees little.
	leastPercent = 150
)

// paceCollector lets the heap reach heapFloor between collections. By default
// a large plan is collected a dozen times on its way up.
func paceCollector() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), leastLive)
	debug.SetGCPercent(int(max(100*heapFloor/live-100, leastPercent)))
	// A small heap's large percentage may still be in force a collection later.
	debug.SetMemoryLimit(heapFloor*5/4 + 3*live)
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
