package scratch

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/planblame/planblame/internal/config"
)

// constraint is where a module limits the version of the provider with a local name.
type constraint struct {
	name  string
	where hcl.Range
}

// requirements is what one module says about its providers.
type requirements struct {
	// sources gives the source of each local name that has one.
	sources     map[string]string
	constraints []constraint
	files       map[string][]byte
}

// forceVersions rewrites every module's constraints on the swapped providers.
// An override file would not do: it also drops configuration_aliases.
func (l *Lab) forceVersions(s *site, swaps map[string]string) error {
	for _, dir := range s.moduleDirs() {
		for path, text := range readRequirements(dir).forced(swaps) {
			if err := l.tree.write(path, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// forced returns the files that change, with every line where it was.
func (r *requirements) forced(swaps map[string]string) map[string][]byte {
	slices.SortFunc(r.constraints, func(a, b constraint) int { return b.where.Start.Byte - a.where.Start.Byte })
	changed := map[string][]byte{}
	for _, c := range r.constraints {
		source, ok := r.sources[c.name]
		if !ok {
			source = c.name
		}
		if !strings.Contains(source, "/") {
			source = "hashicorp/" + source
		}
		for address, version := range swaps {
			if path := c.where.Filename; strings.HasSuffix("/"+address, "/"+strings.ToLower(source)) {
				text := r.files[path]
				r.files[path] = slices.Concat(text[:c.where.Start.Byte], []byte(strconv.Quote(version)), text[c.where.End.Byte:])
				changed[path] = r.files[path]
			}
		}
	}
	return changed
}

// readRequirements skips what it cannot parse, which the engine will report.
func readRequirements(dir string) *requirements {
	r := &requirements{sources: map[string]string{}, files: map[string][]byte{}}
	for _, path := range configurationFiles(dir) {
		text, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		file, diagnostics := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
		if strings.HasSuffix(path, ".json") {
			file, diagnostics = hcljson.Parse(text, path)
		}
		if !diagnostics.HasErrors() {
			r.files[path] = text
			r.readFile(file.Body)
		}
	}
	return r
}

func (r *requirements) readFile(body hcl.Body) {
	for _, provider := range blocks(body, "provider", "name") {
		content, _, _ := provider.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "version"}}})
		if version, ok := content.Attributes["version"]; ok {
			r.constraints = append(r.constraints, constraint{provider.Labels[0], version.Expr.Range()})
		}
	}
	for _, settings := range blocks(body, "terraform") {
		for _, required := range blocks(settings.Body, "required_providers") {
			entries, _ := required.Body.JustAttributes()
			for name, entry := range entries {
				r.readEntry(name, entry.Expr)
			}
		}
	}
}

func (r *requirements) readEntry(name string, entry hcl.Expression) {
	pairs, diagnostics := hcl.ExprMap(entry)
	if diagnostics.HasErrors() { // The old form is the constraint alone.
		r.constraints = append(r.constraints, constraint{name, entry.Range()})
	}
	for _, pair := range pairs {
		switch config.Literal(pair.Key) {
		case "source":
			r.sources[name] = config.Literal(pair.Value)
		case "version":
			r.constraints = append(r.constraints, constraint{name, pair.Value.Range()})
		}
	}
}

func blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}
