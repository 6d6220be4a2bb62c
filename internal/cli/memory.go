package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is how large the heap may grow before collecting is worth its time.
	heapFloor = 52 << 20
	// leastLive is what the runtime counts its percentage on, at the least.
	leastLive = 4 << 20
)

// paceCollector lets the heap reach heapFloor between collections, and not go far past
// it while less is live. By default a large plan is collected a dozen times on its
// way up, and then takes twice the memory that it needs.
func paceCollector() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), leastLive)
	percent := max(100*heapFloor/live-100, 50)
	if live > heapFloor {
		percent = 100
	}
	debug.SetGCPercent(int(percent))
	// A small heap's large percentage may still be in force a collection later.
	debug.SetMemoryLimit(2*heapFloor + 4*live)
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
