package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapFloor is how large the heap may grow before collecting is worth its time.
const heapFloor = 96 << 20

// paceCollector lets the heap reach heapFloor between collections, and grow by
// only half beyond it. By default a large plan is collected a dozen times on its
// way up, and then takes twice the memory that it needs.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// The percentage may still be in force a collection later, when more is live,
	// so a small heap must not make it a large one.
	debug.SetGCPercent(max(int(100*heapFloor/max(live[0].Value.Uint64(), 16<<20))-100, 50))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
