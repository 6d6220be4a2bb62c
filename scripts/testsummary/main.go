// Command testsummary reads the output of go test -json. It prints a line for
// each package, the output of what failed, and every skipped test under its
// reason. It exits 1 on a failure and, when CI is "true", on a skip.
package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

func main() {
	if !summarize(os.Stdin, os.Stdout, os.Getenv("CI") == "true") {
		os.Exit(1)
	}
}

// An event is one line of go test -json. Test is empty for a whole package.
type event struct{ Action, Package, Test, Output string }

type summary struct {
	out io.Writer
	// running holds the output of each test and package that has not ended.
	running map[[2]string]string
	// skipped lists tests by the reason they gave.
	skipped              map[string][]string
	passes, fails, skips int
	broken               bool
}

func summarize(in io.Reader, out io.Writer, failOnSkip bool) (ok bool) {
	s := summary{out: out, running: map[[2]string]string{}, skipped: map[string][]string{}}
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		var e event
		if err := json.Unmarshal(lines.Bytes(), &e); err != nil {
			e = event{Action: "build-output", Output: lines.Text() + "\n"}
		}
		s.take(e)
	}
	if err := lines.Err(); err != nil {
		fmt.Fprintln(out, "reading the output of go test:", err)
		s.broken = true
	}
	// A test that timed out or crashed its package never ends.
	for _, output := range slices.Sorted(maps.Values(s.running)) {
		fmt.Fprint(out, output)
	}

	for _, reason := range slices.Sorted(maps.Keys(s.skipped)) {
		slices.Sort(s.skipped[reason])
		fmt.Fprintf(out, "\nSkipped: %s\n  %s\n", reason, strings.Join(s.skipped[reason], "\n  "))
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d skipped\n", s.passes, s.fails, s.skips)
	if failOnSkip && s.skips > 0 {
		fmt.Fprintln(out, "With CI=true, a skipped test fails the run.")
		return false
	}
	return !s.broken
}

func (s *summary) take(e event) {
	key := [2]string{e.Package, e.Test}
	switch e.Action {
	case "build-output":
		fmt.Fprint(s.out, e.Output)
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") && e.Output != "PASS\n" {
			s.running[key] += e.Output
		}
	case "pass", "fail", "skip":
		s.end(e, s.running[key])
		delete(s.running, key)
	}
}

func (s *summary) end(e event, output string) {
	s.broken = s.broken || e.Action == "fail"
	switch {
	case e.Test == "" && e.Action == "skip": // no test files
	case e.Test == "":
		fmt.Fprint(s.out, output)
	case e.Action == "pass":
		s.passes++
	case e.Action == "fail":
		s.fails++
		fmt.Fprint(s.out, output)
	default:
		s.skips++
		reason := strings.TrimSpace(notReason.ReplaceAllString(output, ""))
		s.skipped[reason] = append(s.skipped[reason], e.Package+" "+e.Test)
	}
}

// notReason matches the parts of a skipped test's output that differ from test to test.
var notReason = regexp.MustCompile(`(?m)^ *(--- SKIP.*|\S+\.go:\d+: )`)
