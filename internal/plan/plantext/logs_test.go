package plantext

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/planblame/planblame/e2e/toolchain"
)

func numbered(format string) func(string) string {
	return func(text string) string {
		n := 0
		return eachLine(func(l string) string { n++; return fmt.Sprintf(format, n) + l })(text)
	}
}

// maskBraces leaves heredocs alone, whose content nothing can restore.
func maskBraces(text string) string {
	if strings.Contains(text, "<<-") {
		return text
	}
	return replacing(`(?m)^( *)\}`, "$1***")(replacing(`(?m)\{( # forces replacement)?$`, "***$1")(text))
}

// asRecords cuts the text wherever a pipe might.
func asRecords(text string) (log string) {
	for piece := range slices.Chunk([]rune(text), 97) {
		message, _ := json.Marshal(string(piece))
		log += `{"time":"2026-01-02T09:00:00Z", "level":"stdout", "working-dir":"db", "tf-path":"tofu", "msg":` + string(message) + "}\n"
	}
	return log
}

// noise returns at least size bytes of what other steps of a job print.
func noise(size int) string {
	lines := []string{
		"Downloading https://downloads.example/tools/part-%d.tar.gz (12.4 MB)", "+ make build TARGET=service-%d", "ok  \texample.test/shop/pkg%d\t0.412s",
		`time="10:00:00" level=info msg="request served" status=200 id=%d`, "#8 sha256:4f4fb700ef54461cfa02571ae0db9a0d %d.2MB / 90MB 0.4s done",
		"  \x1b[32m✓\x1b[0m renders the basket with %d items (14 ms)", `{"event":"upload","part":%d,"tags":["a","b"]}`, "- Installing example/widgets v1.%d.0",
		"   Compiling parser v0.%d.1 (/home/runner/work/shop/parser)", "drwxr-xr-x 2 runner docker 4096 May  1 10:00 build-%d",
	}
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		text := lines[i%len(lines)]
		if i%500 == 499 {
			text = "lrwxrwxrwx 1 runner docker 7 May  1 10:00 current -> build-%d"
		}
		fmt.Fprintf(&b, "2024-05-01T10:00:00.1234567Z "+text+"\n", i)
	}
	return b.String()
}

// BenchmarkLog shows what skimming gains over reading every line.
func BenchmarkLog(b *testing.B) {
	log := noise(4<<20) + prefixed("2024-05-01T10:00:00.1234567Z ")(wholePlan) + noise(4<<20)
	for name, attention := range map[string]int{"skimmed": attentiveLines, "every line": len(log)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if plans, err := read(strings.NewReader(log), attention); err != nil || states(plans) != "1 whole" {
					b.Fatal(states(plans), err)
				}
			}
		})
	}
}

func TestAFragmentIsFoundInALongLog(t *testing.T) {
	for _, path := range glob(t, "testdata/pastes/*/plan.txt") {
		text := readFile(t, path)
		if got, want := sketch(mustRead(t, noise(30_000)+text)), sketch(mustRead(t, text)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
}

func TestAGarbledErrorFailsThePlan(t *testing.T) {
	const diagnostic = "╷\n│ Error: Invalid reference\n│ \n╵\n"
	garbled := []string{diagnostic}
	for _, wrong := range slices.Concat(charmap.All, []encoding.Encoding{japanese.ShiftJIS, japanese.EUCJP, korean.EUCKR, simplifiedchinese.GBK}) {
		if text, _ := wrong.NewDecoder().String(diagnostic); strings.Contains(text, "Error: ") { // not EBCDIC
			garbled = append(garbled, text)
		}
	}
	for _, box := range []string{"", " ", "? ", "??? ", "鈹?", "\xb3 ", `â"‚ `, "b ", `\u2502 `, `\xe2\x94\x82 `, "<E2><94><82> ", "M-bM-^TM-^B ", "&#9474; ", "%E2%94%82 ", "Ã¢â€\u009dâ€š "} {
		garbled = append(garbled, box+"Error: Invalid reference\n", "\x1b[31m"+box+"\x1b[1mError: \x1b[0mInvalid reference\n")
	}
	for _, text := range garbled {
		for _, prefix := range []string{"", "    ", "2024-05-01T10:00:00Z ", "job 7 :: "} {
			if got := states(mustRead(t, prefixed(prefix)(noChanges+text))); got != "0 errored" {
				t.Errorf("%q behind %q: got %s", text, prefix, got)
			}
		}
	}
	for _, text := range []string{`echo "Error: no plan"`, "TypeError: x is undefined", "IOError: busy", "retried after an Error: busy", "# Error: handling", `log "1 Error: x"`} {
		if got := states(mustRead(t, noChanges+text)); got != "0 whole" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestArgumentsNamedLikeKeywords(t *testing.T) {
	for _, name := range []string{"action", "data", "resource", "ephemeral"} {
		for _, argument := range []string{`  NAME = "x"`, `+ NAME = "x"`, "~ NAME = {\n          + k = 1\n        }", "~ NAME {\n          + k = 1\n        }", "~ NAME \"k\" {\n          + k = 1\n        }"} {
			body := "      " + strings.Replace(argument, "NAME", name, 1) + "\n      ~ size = 1 -> 2\n"
			plans := mustRead(t, announcement+"  # a_b.c will be updated in-place\n  ~ resource \"a_b\" \"c\" {\n"+body+"    }\n\nPlan: 0 to add, 1 to change, 0 to destroy.")
			if got := sketch(plans); states(plans) != "1 whole" || !strings.Contains(got, "size 1 > 2") || strings.Contains(got, name) == (argument[0] == ' ') {
				t.Errorf("%s: got %s: %s", body, states(plans), got)
			}
		}
	}
}

func TestRecordsOfRealTerragrunt(t *testing.T) {
	for _, version := range []string{"0.79.3", toolchain.Terragrunt} {
		t.Run(version, func(t *testing.T) {
			binary, dir := toolchain.Engine(t, "terragrunt", version), t.TempDir()
			// The two units run at once, so that their records mix.
			env := append(toolchain.Env(t, toolchain.Mirror(t), toolchain.Tool(t, "tofu")), "TG_PARALLELISM=2")
			for unit, input := range map[string]string{"good": `{ action = "a\nb" }`, "bad": `tonumber("x")`} {
				err := os.CopyFS(filepath.Join(dir, unit), fstest.MapFS{
					"terragrunt.hcl": {}, "main.tf": {Data: []byte("resource \"terraform_data\" \"a\" {\n input = " + input + "\n}")},
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			plan := func(dir string, flags ...string) []string {
				cmd := exec.CommandContext(t.Context(), binary, slices.Concat([]string{"run", "--non-interactive", "--log-format=json"}, flags, []string{"--", "plan"})...)
				cmd.Dir, cmd.Env = dir, env
				log, _ := cmd.CombinedOutput() // One unit fails.
				if !StartsWithRecord(log) {
					t.Errorf("this is not taken for records:\n%s", log)
				}
				// Older versions give each unit's whole path.
				relative := strings.NewReplacer(dir+"/", "", dir+" ", "")
				return strings.Split(relative.Replace(states(mustRead(t, string(log)))), ", ")
			}
			if got := plan(dir, "--all"); !slices.Contains(got, "good 1 whole") || !slices.Contains(got, "bad 0 errored") {
				t.Errorf("got %q", got)
			}
			if got := plan(filepath.Join(dir, "good")); !slices.Equal(got, []string{"1 whole"}) {
				t.Errorf("one unit gave %q", got)
			}
		})
	}
}
