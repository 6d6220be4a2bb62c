package input

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/plantext"
	"github.com/planblame/planblame/internal/textfile"
)

// format is what a file in a folder turns out to be. Of two files that hold one
// plan, the one whose format comes first is read.
type format uint8

const (
	notPlan format = iota
	jsonPlan
	savedPlan
	// sealedPlan is a saved plan that is encrypted, or the bookmark of a remote one.
	sealedPlan
	textPlan
	earlierReport
	// damaged should hold a plan and does not. Reading it says why.
	damaged
)

// formatOf goes by a file's content, and by its name only where that is no plan.
// name is its path below the folder that was given.
func formatOf(path, name string) format {
	found, err := sniff(path)
	switch {
	case found != notPlan:
		return found
	case isPlanName(filepath.Base(name)), errors.Is(err, os.ErrPermission):
		return damaged
	case err != nil && isJSONName(filepath.Base(name)) && !strings.Contains("/"+name, "/."):
		// Hidden folders are full of tools' own JSON, in any dialect.
		return damaged
	}
	return notPlan
}

var engineError = regexp.MustCompile(`(?m)^(\x1b\[[0-9;]*m|│| )*Error: `)

var errNoDocument = errors.New("neither a plan nor the JSON of another program")

// sniff gives notPlan with no error only for JSON that is clearly something else.
func sniff(path string) (format, error) {
	file, err := os.Open(path)
	if err != nil {
		return notPlan, err
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.Reader(file)
	if err != nil {
		return notPlan, err
	}
	head, _ := text.Peek(sniffBytes) // What it gave is enough, and reading fails again.
	switch start := bytes.TrimSpace(head); {
	case bytes.HasPrefix(head, zipStart) && bytes.Contains(head, []byte("tfplan")):
		return savedPlan, nil
	case reportStart.Match(head[:min(len(head), 256)]) && bytes.Contains(head, []byte(`"format_version"`)):
		return earlierReport, nil
	case bytes.HasPrefix(start, []byte("{")) && !plantext.StartsWithRecord(start):
		return sniffJSON(text)
	case bytes.IndexByte(head, 0) >= 0:
	case bytes.HasPrefix(start, []byte("[")) && isJSONName(filepath.Base(path)) && !isJSON(head):
		return notPlan, jsontext.NewDecoder(text).SkipValue()
	case !mayBeOutput(filepath.Base(path)) && !saysPlan(filepath.Base(path)):
	case isJSON(head) && bytes.Contains(head, []byte(`{"format_version"`)):
		return jsonPlan, nil
	case holdsPlanText(text):
		return textPlan, nil
	case isLogName(filepath.Base(path)) && engineError.Match(head):
		// A plan that fails before its refresh prints nothing else.
		return damaged, nil
	}
	return notPlan, errNoDocument
}

// firstNames can open a plan: as the engines write it, with sorted names, and encrypted.
var firstNames = []string{"format_version", "applyable", "configuration", "encrypted_data"}

// sniffJSON reads the top-level names, up to the first that only a plan has.
func sniffJSON(text io.Reader) (format, error) {
	in := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	has := map[string]bool{}
	_, err := in.ReadToken()
	for err == nil {
		var name jsontext.Token
		if name, err = in.ReadToken(); err != nil || name.Kind() == '}' {
			break
		}
		if has[name.String()] = true; has["planned_values"] || has["resource_changes"] {
			return jsonPlan, nil
		}
		err = in.SkipValue()
	}
	isState := has["lineage"] || has["serial"]
	switch {
	case isState:
		return notPlan, errNoDocument
	case err != nil && slices.ContainsFunc(firstNames, func(name string) bool { return has[name] }):
		return damaged, nil
	case has["encrypted_data"], has["remote_plan_format"]:
		return sealedPlan, nil
	case has["provider_schemas"], has["diagnostics"]:
	case has["format_version"], has["@level"], len(has) == 0:
		// This is what the engine's neighbouring commands print in a plan's place.
		return notPlan, errNoDocument
	}
	return notPlan, nil
}

// holdsPlanText wants more than a stray line that looks like a change.
func holdsPlanText(text io.Reader) bool {
	plans, _ := plantext.Read(text)
	return slices.ContainsFunc(plans, func(p *plan.Plan) bool {
		onlyBegun := len(p.Changes) == 0
		return onlyBegun || p.Text.Whole || p.Errored || slices.ContainsFunc(p.Changes, func(c *plan.Change) bool { return c.Address != "" })
	})
}

// outputExtensions are what people redirect a command's output to. Source and
// documentation, which may quote a plan, have others.
var outputExtensions = []string{".plan", ".tfplan", ".out", ".bin", ".binary", ".json", ".txt"}

func extensionOf(name string) string { return filepath.Ext(strings.TrimSuffix("."+name, ".gz")) }

func mayBeOutput(name string) bool {
	extension := extensionOf(name)
	return !strings.Contains(name, ".") || extension == ".log" || slices.Contains(outputExtensions, extension)
}

// isPlanName is true of tfplan, plan.out and prod.plan.json, and not of plan.sh.
func isPlanName(name string) bool {
	return saysPlan(name) && slices.Contains(outputExtensions, extensionOf(name)) && !isConfigurationName(name)
}

func saysPlan(name string) bool {
	parts := strings.Split(name, ".")
	return slices.Contains(parts, "plan") || slices.Contains(parts, "tfplan")
}

// isWorthNaming reports whether a file that holds no plan may be where one should have gone.
func isWorthNaming(name string) bool {
	return isJSONName(name) || isLogName(name) || extensionOf(name) == ".jsonl"
}

func isLogName(name string) bool {
	return slices.Contains([]string{".log", ".txt", ".out"}, extensionOf(name))
}

// isJSONName leaves out the JSON that belongs to a configuration or to a tool.
func isJSONName(name string) bool {
	return extensionOf(name) == ".json" && !strings.HasPrefix(name, ".") && !isConfigurationName(name)
}

func isConfigurationName(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, filepath.Ext(strings.TrimSuffix(name, ".json")))
}

func promisesPlan(name string) bool { return isPlanName(name) || isJSONName(name) }
