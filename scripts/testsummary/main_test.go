package main

import (
	"strings"
	"testing"
)

func TestSummarize(t *testing.T) {
	const (
		pass = `{"Action":"output","Package":"p","Test":"TestA","Output":"chatter\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
`
		skips = `{"Action":"output","Package":"p","Test":"TestC","Output":"    c_test.go:9: needs tofu\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"    b_test.go:3: needs tofu\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"--- SKIP: TestB (0.00s)\n"}
{"Action":"skip","Package":"p","Test":"TestC"}
{"Action":"skip","Package":"p","Test":"TestB"}
`
		skipList = "\nSkipped: needs tofu\n  p TestB\n  p TestC\n\n0 passed, 0 failed, 2 skipped\n"
	)
	tests := []struct {
		name, in, want string
		ci, ok         bool
	}{
		{name: "pass", in: pass, ok: true, want: "\n1 passed, 0 failed, 0 skipped\n"},
		{name: "no test files", in: `{"Action":"skip","Package":"q"}`, ci: true, ok: true, want: "\n0 passed, 0 failed, 0 skipped\n"},
		{name: "skip", in: skips, ok: true, want: skipList},
		{name: "skip in CI", in: skips, ci: true, want: skipList + "With CI=true, a skipped test fails the run.\n"},
		{name: "failure", in: strings.Replace(pass, `"pass"`, `"fail"`, 1), want: "chatter\n\n0 passed, 1 failed, 0 skipped\n"},
		{
			name: "timeout",
			in: `{"Action":"output","Package":"p","Test":"TestA","Output":"panic: test timed out\n"}
{"Action":"fail","Package":"p"}`,
			want: "panic: test timed out\n\n0 passed, 0 failed, 0 skipped\n",
		},
		{
			name: "build failure",
			in: `{"Action":"build-output","ImportPath":"p","Output":"undefined: x\n"}
{"Action":"fail","Package":"p"}`,
			want: "undefined: x\n\n0 passed, 0 failed, 0 skipped\n",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var out strings.Builder
			if ok := summarize(strings.NewReader(tt.in), &out, tt.ci); ok != tt.ok || out.String() != tt.want {
				t.Errorf("got %t, %q; want %t, %q", ok, out.String(), tt.ok, tt.want)
			}
		})
	}
}
