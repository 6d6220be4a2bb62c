package report

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var hostilePieces = []string{
	"`", "``", "```", "\n```\n", "~~~", "|", `\|`, `\`, " ", " ", "  ", "\n", "\r", "\t", "word", "1.", "2)", "-", ".", ":", ";", "#", "# h", "> q", "---",
	"<img src=x>", "</details>", "<!--", "&amp;", "@name", "#12", "GH-12", ":smile:", "**b**", "_i_", "~~s~~", "$x$", "[l](u)", "![i](u)", "www.example.com",
	"https://example.com", "a@example.com", "/merge", "::error::x", "::", "##[error]", "##", "[", "##vso[task]", "%0A", ",line=9", "{0}",
	`"]`, "-->", "%%{init}%%", "click root", "direction TB", "\x1b[2J", "\u009b", "\x7f", "\u202e", "\u2028", "\u00a0", "\U000e0041", "é", strings.Repeat("x", 70),
}

func hostileText(random *rand.Rand) string {
	s := ""
	for range 1 + random.IntN(6) {
		s += hostilePieces[random.IntN(len(hostilePieces))]
	}
	return s
}

// corrupt replaces every string in v but the verdicts and most actions. Equal
// strings stay equal, so cascades keep their roots.
func corrupt(v reflect.Value, random *rand.Rand, seen map[string]string) {
	switch v.Kind() {
	case reflect.String:
		s := v.String()
		if slices.Contains([]string{"", FormatVersion, Requested, Unrequested, unknown, "replace", "update"}, s) {
			return
		}
		if seen[s] == "" {
			seen[s] = hostileText(random)
		}
		v.SetString(seen[s])
	case reflect.Pointer:
		corrupt(v.Elem(), random, seen)
	case reflect.Slice:
		for i := range v.Len() {
			corrupt(v.Index(i), random, seen)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			corrupt(v.Field(i), random, seen)
		}
	default:
	}
}

var (
	ownColor      = regexp.MustCompile("\x1b\\[(?:0|1|2|1;31|32|33)m")
	ownAnnotation = regexp.MustCompile(`^::(?:error|warning|notice) (?:file=[^,:]*,line=\d+,)?title=[^,:]*::`)
	ownHTML       = regexp.MustCompile(`^(?:<details><summary>[\w ,:]+</summary>|</details>)\n$`)
	ownMermaid    = regexp.MustCompile(`^(?:flowchart LR|  root(?: -->(?:\|"(?:[\pL\d_.]|#\d+;)+"\|)? \w+)?\["(?:[\pL\d_.]|#\d+;)+"\])\n$`)
	activeProse   = regexp.MustCompile("[@#$&<>*_~`|\\[\\\\/]|:\\w|GH-\\d")
)

func TestHostileTextStaysText(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := []Report{mixedReport(), fleetReport(2), upgradeReport(), driftReport()}[seed%4]
		corrupt(reflect.ValueOf(&r), random, map[string]string{})
		if r.Totals != nil {
			r.Totals = r.Count()
		}
		o := Options{Enforcing: seed%3 == 0, Color: seed%5 == 0, Width: 40 + random.IntN(60)}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			for _, format := range Formats {
				out := render(t, r, format, o)
				checkInertInLog(t, format, ownColor.ReplaceAllString(out, ""))
				switch format {
				case "markdown":
					checkInertMarkdown(t, out)
				case "sarif":
					checkSARIF(t, out)
				case "json":
					got, err := Read(strings.NewReader(out))
					if diff := cmp.Diff(r, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
						t.Errorf("escaping changed the JSON's meaning: %v\n%s", err, diff)
					}
				}
			}
		})
	}
}

func checkInertInLog(t *testing.T, format, out string) {
	t.Helper()
	for line := range strings.SplitSeq(strings.TrimSuffix(out, "\n"), "\n") {
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("%s: a control character in %q", format, line)
		}
		isCommand := strings.HasPrefix(strings.TrimSpace(line), "::")
		if strings.Contains(line, "##[") || strings.Contains(line, "##vso[") || isCommand && format != "github" {
			t.Errorf("%s: a log command in %q", format, line)
		}
		if format == "github" && !ownAnnotation.MatchString(line) {
			t.Errorf("not an annotation: %q", line)
		}
		if format == "markdown" && strings.HasPrefix(line, "/") {
			t.Errorf("a quick action: %q", line)
		}
	}
}

func parseMarkdown(source []byte) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
}

// checkInertMarkdown allows only the structure that the renderer writes itself.
func checkInertMarkdown(t *testing.T, out string) {
	t.Helper()
	source := []byte(out)
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		ok := true
		switch n := node.(type) {
		case *ast.CodeSpan:
			return
		case *ast.Text:
			ok = !activeProse.Match(n.Value(source))
		case *ast.HTMLBlock:
			ok = ownHTML.Match(n.Lines().Value(source))
		case *ast.FencedCodeBlock:
			language := string(n.Language(source))
			ok = slices.Contains([]string{"diff", "text", "hcl", "mermaid"}, language)
			for line := range strings.Lines(string(n.Lines().Value(source))) {
				ok = ok && (language != "mermaid" || ownMermaid.MatchString(line))
			}
		case *ast.Heading:
			ok = n.Level == 3 && n.PreviousSibling() == nil || n.Level == 4
		case *ast.Emphasis:
			ok = n.Level == 2 && n.PreviousSibling() == nil && n.NextSibling() == nil
		case *ast.List:
			ok = !n.IsOrdered() && n.Parent().Kind() == ast.KindDocument
		case *ast.Document, *ast.Paragraph, *ast.ListItem, *ast.TextBlock, *east.Table, *east.TableHeader, *east.TableRow, *east.TableCell:
		default:
			ok = false
		}
		if !ok {
			t.Fatalf("hostile text became a %s at %.60q in:\n%s", node.Kind(), out[max(node.Pos(), 0):], out)
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(parseMarkdown(source))
}

func TestCodeKeepsItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		s := "a" + hostileText(random)
		if random.IntN(2) == 0 {
			s = s[1:] + "a"
		}
		source := []byte(CodeSpan(s))
		span := parseMarkdown(source).FirstChild().FirstChild()
		if span == nil || span.Kind() != ast.KindCodeSpan || span.NextSibling() != nil || string(span.FirstChild().(*ast.Text).Value(source)) != Printable(s) {
			t.Fatalf("CodeSpan(%q) = %s", s, source)
		}
		source = []byte(CodeBlock("text", s))
		block := parseMarkdown(source).FirstChild()
		if block.NextSibling() != nil || strings.TrimSpace(string(block.Lines().Value(source))) != strings.TrimSpace(Printable(s)) {
			t.Fatalf("CodeBlock(%q) = %s", s, source)
		}
		if once := Printable(s); Printable(once) != once {
			t.Fatalf("Printable changes %q again", once)
		}
	}
}

func TestPrintable(t *testing.T) {
	for input, want := range map[string]string{
		`a["é::b"] # c`:  `a["é::b"] # c`,
		"a\r\n\x1b[0m":   `a\r\n\u001b[0m`,
		"\u202eabc\xff":  `\u202eabc\ufffd`,
		"  ::error::x":   `  \u003a:error::x`,
		"see ##[group]x": `see #\u0023[group]x`,
	} {
		if got := Printable(input); got != want {
			t.Errorf("Printable(%q) = %s, want %s", input, got, want)
		}
	}
}
