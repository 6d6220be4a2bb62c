package provider

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/plugin"
	"github.com/planblame/planblame/internal/provider/sandbox"
)

const settingsFile = "--provider-config"

// builtInSettings let a provider start without a cloud. The key is the prefix
// of its resource types. A setting that a version lacks is left out.
var builtInSettings = map[string]map[string]string{
	"google": {
		"access_token": sandbox.Marker, "project": sandbox.Marker + "-project",
		"region": sandbox.Marker + "-region1", "zone": sandbox.Marker + "-region1-a",
	},
	"aws": {
		"access_key": sandbox.Marker, "secret_key": sandbox.Marker, "region": "us-" + sandbox.Marker + "-1", "max_retries": "1",
		"skip_credentials_validation": "true", "skip_requesting_account_id": "true", "skip_region_validation": "true",
		"skip_metadata_api_check": "true", "skip_get_ec2_platforms": "true",
	},
	"azurerm": {
		"subscription_id": sandbox.MadeUpID, "tenant_id": sandbox.MadeUpID, "client_id": sandbox.MadeUpID,
		"use_msi": "true", "use_cli": "false", "environment": "public", "skip_provider_registration": "true", "features": "",
	},
}

// settings is a provider's configuration.
type settings struct {
	schema *plugin.Type
	value  plan.Value
	// given holds the strings of the user's file, which may be secrets.
	given []string
}

// parseSettings reads the body of a provider block, or that whole block, in HCL or JSON.
func parseSettings(source []byte) (plan.Value, error) {
	var file *hcl.File
	var diags hcl.Diagnostics
	if bytes.HasPrefix(bytes.TrimSpace(source), []byte("{")) {
		file, diags = hcljson.Parse(source, settingsFile)
	} else {
		file, diags = hclsyntax.ParseConfig(source, settingsFile, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return plan.Value{}, settingsError(diags)
	}
	body := file.Body
	if native, ok := body.(*hclsyntax.Body); ok && len(native.Attributes) == 0 && len(native.Blocks) == 1 && native.Blocks[0].Type == "provider" {
		body = native.Blocks[0].Body
		delete(native.Blocks[0].Body.Attributes, "alias")
	}
	return bodyValue(body)
}

// settingsError leaves out the details, which can quote the file.
func settingsError(diags hcl.Diagnostics) error {
	where := settingsFile
	if subject := diags[0].Subject; subject != nil {
		where = fmt.Sprintf("%s, line %d", where, subject.Start.Line)
	}
	return fmt.Errorf("%s: %s; write the provider's arguments with literal values, in HCL or JSON", where, diags[0].Summary)
}

func bodyValue(body hcl.Body) (plan.Value, error) {
	fields := map[string]plan.Value{}
	attributes, diags := body.JustAttributes()
	if native, ok := body.(*hclsyntax.Body); ok {
		diags = nil // The complaint about blocks.
		for _, block := range native.Blocks {
			inner, err := bodyValue(block.Body)
			if err != nil {
				return plan.Value{}, err
			}
			fields[block.Type] = plan.List(append(fields[block.Type].Items(), inner)...)
		}
	}
	for name, attribute := range attributes {
		value, more := attribute.Expr.Value(nil)
		if diags = diags.Extend(more); !diags.HasErrors() {
			fields[name] = fromCty(value)
		}
	}
	if diags.HasErrors() {
		return plan.Value{}, settingsError(diags)
	}
	return plan.Object(fields), nil
}

func fromCty(v cty.Value) plan.Value {
	switch t := v.Type(); {
	case v.IsNull():
		return plan.Value{}
	case t == cty.String:
		return plan.String(v.AsString())
	case t == cty.Number:
		return plan.Number(v.AsBigFloat().Text('f', -1))
	case t == cty.Bool:
		return plan.Bool(v.True())
	case t.IsObjectType(), t.IsMapType():
		fields := map[string]plan.Value{}
		for key, item := range v.AsValueMap() {
			fields[key] = fromCty(item)
		}
		return plan.Object(fields)
	}
	var items []plan.Value
	for _, item := range v.AsValueSlice() {
		items = append(items, fromCty(item))
	}
	return plan.List(items...)
}

// newSettings lays the user's settings over the built-in ones, and makes up
// what is required and still missing.
func newSettings(schema *plugin.Schema, given plan.Value) (*settings, error) {
	t, err := schema.Settings()
	if err != nil {
		return nil, err
	}
	if given, err = conform(given, t, nil); err != nil {
		return nil, err
	}
	s := &settings{schema: t, value: newSampler().minimal(t, 0)}
	for name, text := range builtInSettings[commonPrefix(schema.Types())] {
		if field := t.Field(name); field != nil && field.Block {
			s.value = with(s.value, name, wrap(field.Type, plan.Object(nil)))
		} else if field != nil {
			s.value = with(s.value, name, plan.String(text))
		}
	}
	for name, value := range given.Fields() {
		s.value = with(s.value, name, value)
	}
	const shortestSecret = 4
	for scalar := range given.Scalars() {
		if text := scalar.Text(); scalar.Kind() == plan.KindString && len(text) >= shortestSecret {
			s.given = append(s.given, text)
		}
	}
	slices.SortFunc(s.given, func(a, b string) int { return len(b) - len(a) })
	return s, nil
}

func commonPrefix(types []string) string {
	if len(types) == 0 {
		return ""
	}
	prefix, _, _ := strings.Cut(types[len(types)/2], "_")
	return prefix
}

// conform checks v against t. One block may stand for a list of one, and the reverse.
func conform(v plan.Value, t *plugin.Type, path plan.Path) (plan.Value, error) {
	isList := t.Kind == plugin.List || t.Kind == plugin.Set
	switch {
	case v.IsNull():
		return v, nil
	case isList && v.Kind() == plan.KindObject:
		v = plan.List(v)
	case t.Kind == plugin.Object && v.Kind() == plan.KindList && len(v.Items()) == 1:
		v = v.Items()[0]
	}
	isObject := t.Kind == plugin.Object || t.Kind == plugin.Map
	sameShape := isList == (v.Kind() == plan.KindList) && isObject == (v.Kind() == plan.KindObject)
	noBool := t.Kind == plugin.Bool && v.Text() != "true" && v.Text() != "false"
	if !sameShape || noBool {
		return v, fmt.Errorf("%s: %s must be of type %s", settingsFile, path, t.Kind)
	}
	var firstErr error
	v = v.Map(func(step plan.Step, item plan.Value) plan.Value {
		if firstErr != nil {
			return item
		}
		if field := t.Field(step.Name); field != nil {
			item, firstErr = conform(item, field.Type, path.Append(step))
		} else if t.Element != nil {
			item, firstErr = conform(item, t.Element, path.Append(step))
		} else {
			firstErr = fmt.Errorf("%s: the provider has no setting %s; see its documentation", settingsFile, path.Append(step))
		}
		return item
	})
	return v, firstErr
}

// redact takes the user's settings out of a provider's message.
func (s *settings) redact(text string) string {
	for _, given := range s.given {
		text = strings.ReplaceAll(text, given, "(setting)")
	}
	return text
}

// shaped reports whether v holds a made-up name or one of the user's settings.
func (s *settings) shaped(v plan.Value) bool {
	text := v.String()
	if strings.Contains(strings.ToLower(text), sandbox.Marker) || strings.Contains(text, sandbox.MadeUpID) {
		return true
	}
	for scalar := range v.Scalars() {
		if s.redact(scalar.Text()) != scalar.Text() {
			return true
		}
	}
	return false
}
