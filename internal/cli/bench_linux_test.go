package cli_test

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

// usage is a command's median CPU time and its largest memory.
type usage struct{ cpuSeconds, mebibytes float64 }

// Short commands need more rounds for a steady median.
const fewRounds, manyRounds = 5, 21

// measure runs the commands in turn, so that a slow spell of the machine reaches them alike.
func measure(b *testing.B, rounds int, commands ...[]string) []usage {
	b.Helper()
	usages, seconds := make([]usage, len(commands)), make([][]float64, len(commands))
	for range rounds {
		for i, command := range commands {
			cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
			cmd.Dir = b.TempDir()
			if err := cmd.Run(); err != nil {
				b.Fatalf("%s: %v", command[0], err)
			}
			state := cmd.ProcessState
			seconds[i] = append(seconds[i], (state.UserTime() + state.SystemTime()).Seconds())
			usages[i].mebibytes = max(usages[i].mebibytes, float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
		}
	}
	for i := range usages {
		slices.Sort(seconds[i])
		usages[i].cpuSeconds = seconds[i][rounds/2]
	}
	return usages
}

func build(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "planblame")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "../../cmd/planblame").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

var (
	otherBinary = flag.String("against", "", "another build of planblame, for BenchmarkAgainst")
	otherPlan   = flag.String("plan", "", "the plan for BenchmarkAgainst, in place of the synthetic one")
)

// BenchmarkAgainst sets this tree against another build. Run it with -benchtime 1x.
func BenchmarkAgainst(b *testing.B) {
	if *otherBinary == "" {
		b.Skip("give the other build with -against")
	}
	binary, large := build(b), *otherPlan
	if large == "" {
		large = writePlan(b, b.TempDir(), "large", 20_000)
	}
	for b.Loop() {
		usages := measure(b, manyRounds, []string{*otherBinary, "explain", large}, []string{binary, "explain", large})
		b.ReportMetric(usages[1].cpuSeconds/usages[0].cpuSeconds, "cpu/other")
		b.ReportMetric(usages[0].mebibytes, "MiB-other")
		b.ReportMetric(usages[1].mebibytes, "MiB")
	}
}

// BenchmarkLargePlan needs jq. Run it with -benchtime 1x.
func BenchmarkLargePlan(b *testing.B) {
	binary, dir := build(b), b.TempDir()
	large, small := writePlan(b, dir, "large", 20_000), writePlan(b, dir, "small", 2_000)
	now, base := writeConfiguration(b, dir, "now", 20_000, 8), writeConfiguration(b, dir, "base", 20_000, 4)
	for b.Loop() {
		usages := measure(b, fewRounds,
			[]string{"jq", "empty", large},
			[]string{binary, "explain", large},
			[]string{binary, "explain", large, "--dir", now, "--base-dir", base},
			[]string{binary, "explain", small})
		jq, alone, based, tenth := usages[0], usages[1], usages[2], usages[3]
		info, _ := os.Stat(large)
		b.ReportMetric(float64(info.Size())/1e6, "MB-plan")
		b.ReportMetric(alone.cpuSeconds/jq.cpuSeconds, "alone/jq")
		b.ReportMetric(alone.mebibytes, "MiB-alone")
		b.ReportMetric(based.cpuSeconds/jq.cpuSeconds, "with-base/jq")
		b.ReportMetric(alone.cpuSeconds/tenth.cpuSeconds, "tenfold-cost")
	}
}

// BenchmarkFleet needs jq. Run it with -benchtime 1x.
func BenchmarkFleet(b *testing.B) {
	binary, dir := build(b), b.TempDir()
	readAll := []string{"jq", "empty"}
	for i := range 500 {
		readAll = append(readAll, writePlan(b, dir, fmt.Sprint("stack", i), 200))
	}
	for b.Loop() {
		usages := measure(b, fewRounds, readAll, []string{binary, "explain", dir, "--format", "markdown"})
		jq, all := usages[0], usages[1]
		comment, err := exec.CommandContext(b.Context(), binary, "explain", dir, "--format", "markdown").Output()
		if err != nil || len(comment) > report.GitHubCommentLimit {
			b.Fatalf("the comment has %d bytes: %v", len(comment), err)
		}
		b.ReportMetric(all.cpuSeconds/jq.cpuSeconds, "cpu/jq")
		b.ReportMetric(all.mebibytes, "MiB")
		b.ReportMetric(float64(len(comment)), "comment-bytes")
	}
}

// The synthetic plan calls one module of 20 resources many times, and changes
// two in each call: one for an edited size, one for a moved default.
const perModule = 20

func object(module, index, size, throughput int) string {
	var b strings.Builder
	name := fmt.Sprintf("svc-%04d-%d", module, index)
	fmt.Fprintf(&b, `{"boot_disk":[{"auto_delete":true,"device_name":"persistent-disk-0","key_raw":"k3y-%s","params":[{"image":"https://api.example/v1/projects/images/global/images/base-v1","labels":{},"size":10}]}]`, name)
	for field := range 19 {
		fmt.Fprintf(&b, `,"field_%02d_flag":false,"field_%02d_link":%s`, field, field, [...]string{`""`, `null`, `"https://api.example/v1/projects/acme/zones/a/things/` + name + `"`, `[]`, `"READY"`}[field%5])
	}
	fmt.Fprintf(&b, `,"id":"projects/acme/things/%s","labels":{"env":"prod","team":"platform"},"name":%q,"size":%d,"throughput":%d}`, name, name, size, throughput)
	return b.String()
}

func writePlan(b *testing.B, dir, name string, resources int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(dir, name+".json"))
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(file)
	put := func(format string, arguments ...any) { _, _ = fmt.Fprintf(w, format, arguments...) }
	each := func(n int, visit func(int)) {
		for i := range n {
			if i > 0 {
				put(",")
			}
			visit(i)
		}
	}
	identify := func(m, i int) {
		put(`{"address":"module.svc_%04d.acme_thing.r%d","mode":"managed","type":"acme_thing","name":"r%[2]d","provider_name":"registry.terraform.io/acme/acme",`, m, i)
	}
	before := func(m, i int) string {
		return object(m, i, map[bool]int{true: 4, false: 8}[i == 0], map[bool]int{true: 1000, false: 300}[i == 1])
	}
	after := func(m, i int) string { return object(m, i, 8, 300) }
	mask := func(i int) string {
		return fmt.Sprintf(`{"boot_disk":[{"key_raw":%t,"params":[{"labels":{}}]}],"labels":{}}`, i%4 == 0)
	}
	values := func(side func(m, i int) string) {
		put(`{"root_module":{"child_modules":[`)
		each(resources/perModule, func(m int) {
			put(`{"resources":[`)
			each(perModule, func(i int) { identify(m, i); put(`"values":%s,"sensitive_values":%s}`, side(m, i), mask(i)) })
			put(`],"address":"module.svc_%04d"}`, m)
		})
		put(`]}}`)
	}
	put(`{"format_version":"1.2","terraform_version":"1.15.5","planned_values":`)
	values(after)
	put(`,"resource_changes":[`)
	each(resources, func(n int) {
		m, i := n/perModule, n%perModule
		identify(m, i)
		actions := [...]string{`["update"]`, `["delete","create"],"replace_paths":[["throughput"]]`, `["no-op"]`}[min(i, 2)]
		put(`"change":{"actions":%s,"before":%s,"after":%s,"after_unknown":{},"before_sensitive":%s,"after_sensitive":%[4]s}}`, actions, before(m, i), after(m, i), mask(i))
	})
	put(`],"prior_state":{"values":`)
	values(before)
	put(`},"configuration":{"root_module":{"module_calls":{`)
	each(resources/perModule, func(m int) {
		put(`"svc_%04d":{"source":"./service","expressions":{"name":{"constant_value":"svc-%04[1]d"},"size":{"constant_value":8}},"module":{"resources":[`, m)
		each(perModule, func(i int) {
			put(`{"address":"acme_thing.r%d","mode":"managed","expressions":{"name":{"references":["var.name"]},"size":{"references":["var.size"]}}}`, i)
		})
		put(`],"variables":{"name":{},"size":{}}}}`)
	})
	put("}}}}\n")
	if err := w.Flush(); err != nil || file.Close() != nil {
		b.Fatal(err)
	}
	return file.Name()
}

func writeConfiguration(b *testing.B, dir, name string, resources, size int) string {
	b.Helper()
	var root, module strings.Builder
	for m := range resources / perModule {
		fmt.Fprintf(&root, "module \"svc_%04d\" {\n  source = \"./service\"\n  name   = \"svc-%04[1]d\"\n  size   = %d\n}\n\n", m, size)
	}
	module.WriteString("variable \"name\" {}\nvariable \"size\" {}\n")
	for i := range perModule {
		fmt.Fprintf(&module, "resource \"acme_thing\" \"r%d\" {\n  name = \"${var.name}-%[1]d\"\n  size = %[1]d == 0 ? var.size : 8\n}\n", i)
	}
	write(b, filepath.Join(dir, name, "service", "main.tf"), module.String())
	return filepath.Dir(write(b, filepath.Join(dir, name, "main.tf"), root.String()))
}
