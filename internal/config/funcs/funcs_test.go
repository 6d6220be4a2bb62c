package funcs

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/enginetest"
)

// folder is a Host that marks nothing.
type folder string

func (f folder) ReadFile(name string) ([]byte, cty.ValueMarks, error) {
	content, err := os.ReadFile(f.Abs(name))
	return content, nil, err
}

func (f folder) Walk(dir string) (names []string, _ cty.ValueMarks) {
	_ = fs.WalkDir(os.DirFS(f.Abs(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, nil
}

func (f folder) Abs(name string) string        { return filepath.Join(string(f), name) }
func (folder) Unstable(string) cty.ValueMarks  { return nil }
func (folder) Machine(string) cty.ValueMarks   { return nil }
func (folder) Unmatched(string) cty.ValueMarks { return nil }
func (folder) Missing(string) cty.ValueMarks   { return nil }
func (folder) Opaque() cty.ValueMarks          { return nil }

func (folder) Call(string, []cty.Value) cty.ValueMarks { return nil }

func (folder) Attempt(expr hcl.Expression, context *hcl.EvalContext) (cty.Value, bool) {
	value, diagnostics := expr.Value(context)
	return value, !diagnostics.HasErrors()
}

func evaluate(t *testing.T, table Table, text string) cty.Value {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	StandInForMissing(table, expr, folder(""))
	value, diagnostics := expr.Value(&hcl.EvalContext{Functions: table})
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	return value
}

func ask(t *testing.T, p *enginetest.Project, answer any, name string, args ...string) {
	t.Helper()
	path, _ := p.Env.LookPath(name)
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	output, err := cmd.Output()
	enginetest.Check(t, err)
	enginetest.Check(t, json.Unmarshal(output, answer))
}

// Each expression has the engine's value and type, or fails as it does: try()
// and == make a value of both.
func TestAgreesWithTheEngines(t *testing.T) {
	text, err := os.ReadFile("testdata/expressions.txt")
	enginetest.Check(t, err)
	for name, lacks := range map[string][]string{"terraform": {"base64gunzip", "cidrcontains", "urldecode"}, "tofu": {"convert("}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var expressions []string
			var outputs strings.Builder
			for line := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n") {
				if !slices.ContainsFunc(lacks, func(function string) bool { return strings.Contains(line, function) }) {
					tried := fmt.Sprintf(`try([%s], "fails")`, strings.TrimSpace(line))
					fmt.Fprintf(&outputs, "output \"o%d\" { value = %s }\n", len(expressions), tried)
					expressions = append(expressions, tried)
				}
			}
			env := toolchain.Env(t, toolchain.Mirror(t), toolchain.Engine(t, name, toolchain.DefaultVersion(name)))
			p := enginetest.New(t, env, ".", map[string]string{
				"main.tf": outputs.String(), "files/a.txt": "a\n", "files/binary": "\xff", "files/.hidden": "",
				"files/b.tpl": "%{ for n in names ~}\n${upper(n)},%{ endfor }", "files/sub/value.tpl": "${value}",
			})
			p.Run(name, "apply", "-auto-approve")
			var answers map[string]struct {
				Value jsontext.Value `json:"value"`
				Type  jsontext.Value `json:"type"`
			}
			ask(t, p, &answers, name, "output", "-json")
			table := All(folder(p.Dir))
			for i, expression := range expressions {
				answer := answers[fmt.Sprint("o", i)]
				kind, err := ctyjson.UnmarshalType(answer.Type)
				enginetest.Check(t, err)
				value := evaluate(t, table, expression)
				encoded, _ := ctyjson.Marshal(value, value.Type())
				got, want := jsontext.Value(encoded), answer.Value
				_, _ = got.Compact(), want.Compact()
				if got.String() != want.String() || !value.Type().Equals(kind) {
					t.Errorf("%s\n got %s, %#v\nwant %s, %#v", expression, got, value.Type(), want, kind)
				}
			}

			var listed struct {
				Functions map[string]any `json:"function_signatures"`
			}
			ask(t, p, &listed, name, "metadata", "functions", "-json")
			if len(listed.Functions) == 0 {
				t.Error("the engine lists no functions")
			}
			for function := range listed.Functions {
				if _, ok := table[function]; !ok && !strings.HasPrefix(function, "core::") {
					t.Errorf("%s is missing", function)
				}
			}
		})
	}
}

func TestDecodingLogsNoSecret(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	got := evaluate(t, All(folder("")), `can(base64decode("UzNDUjNU/w=="))`)
	if got.True() || logged.Len() > 0 {
		t.Errorf("got %#v, and logged %q", got, &logged)
	}
}

func TestWhatCannotBeEvaluatedIsNoFallback(t *testing.T) {
	for _, call := range []string{`issensitive(1)`, `core::rsadecrypt("a", "b")`, `provider::a::b()`} {
		if got := evaluate(t, All(folder("")), "try("+call+", 1)"); got.IsKnown() {
			t.Errorf("%s gave %#v", call, got)
		}
	}
}
