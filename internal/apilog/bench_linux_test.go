package apilog

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var logMegabytes = flag.Int("log-mb", 64, "size of the log that BenchmarkScan reads")

// writeLargeLog repeats a case's apply log. One copy in a hundred is about the
// object in question, and the others are about its siblings.
func writeLargeLog(b *testing.B, name, object string) string {
	sample, err := io.ReadAll(caseFile(b, name, "apply-debug.log*"))
	if err != nil {
		b.Fatal(err)
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "debug.log"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	for i := 0; i*len(sample) < *logMegabytes*1e6; i++ {
		text := sample
		if i%100 != 0 {
			text = bytes.ReplaceAll(sample, []byte(object), fmt.Appendf(nil, "%s-%d", object, i%100))
		}
		if _, err := file.Write(text); err != nil {
			b.Fatal(err)
		}
	}
	return file.Name()
}

func usage(b *testing.B) (cpu time.Duration, peakMiB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1024
}

// BenchmarkScan reports CPU time as a multiple of grep -c's on the same file,
// and the peak memory of the whole test process.
func BenchmarkScan(b *testing.B) {
	q := caseQuestion(b, "valkey", "module.basket_cache.google_memorystore_instance.this", "desired_auto_created_endpoints")
	path := writeLargeLog(b, "valkey", "basket-cache")
	var scanCPU, grepCPU time.Duration
	for b.Loop() {
		grep := exec.CommandContext(b.Context(), "grep", "-c", "Google API Request", path)
		// Output, because GNU grep stops at the first match when it writes to /dev/null.
		if _, err := grep.Output(); err != nil {
			b.Fatal(err)
		}
		grepCPU += grep.ProcessState.UserTime() + grep.ProcessState.SystemTime()

		file, err := os.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		start, _ := usage(b)
		if f := answer(b, q, file); f.Outcome != StoredButNeverReturned {
			b.Fatalf("got %s", f.Outcome)
		}
		end, _ := usage(b)
		scanCPU += end - start
		_ = file.Close()
	}
	_, peak := usage(b)
	b.ReportMetric(float64(scanCPU)/float64(grepCPU), "x-grep")
	b.ReportMetric(scanCPU.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(peak, "peak-MiB")
}
