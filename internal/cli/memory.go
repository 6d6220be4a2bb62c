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
	leastLive      = 4 << 20
	defaultPercent = 100
)

// paceCollector lets the heap reach heapFloor between collections. By default
// a large plan is collected a dozen times on its way up.
func paceCollector() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), leastLive)
	debug.SetGCPercent(int(max(100*heapFloor/live-100, defaultPercent)))
	// A small heap's large percentage may still be in force a collection later.
	debug.SetMemoryLimit(2*heapFloor + 4*live)
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
