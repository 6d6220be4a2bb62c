package plugin

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planblame/planblame/internal/plan"
)

// protocol holds what differs between the versions.
type protocol struct {
	service                         string
	getSchema, configure, validate  string
	writeOnlyField, nestedTypeField protowire.Number
}

var protocols = map[int]protocol{
	5: {service: "/tfplugin5.Provider/", getSchema: "GetSchema", configure: "Configure", validate: "ValidateResourceTypeConfig", writeOnlyField: 10},
	6: {service: "/tfplugin6.Provider/", getSchema: "GetProviderSchema", configure: "ConfigureProvider", validate: "ValidateResourceConfig", writeOnlyField: 11, nestedTypeField: 10},
}

// engineVersion is what the provider is told runs it.
const engineVersion = "1.11.0"

// Diagnostic is an error that a provider reports. Path may be empty.
type Diagnostic struct {
	Text string
	Path plan.Path
}

// Rejection is the error of a call that the provider answered with errors.
type Rejection []Diagnostic

func (r Rejection) Error() string {
	texts := make([]string, len(r))
	for i, diagnostic := range r {
		texts[i] = diagnostic.Text
	}
	return strings.Join(texts, "; ")
}

// exchange makes a call whose response has diagnostics in the given field.
func (c *Client) exchange(ctx context.Context, method string, request message, diagnostics protowire.Number) (message, error) {
	response, err := c.invoke(ctx, method, request)
	if err != nil {
		return nil, err
	}
	var rejection Rejection
	for diagnostic := range response.each(diagnostics) {
		if diagnostic.integer(diagnosticSeverity) == severityError {
			text := strings.TrimSuffix(diagnostic.text(diagnosticSummary)+": "+diagnostic.text(diagnosticDetail), ": ")
			rejection = append(rejection, Diagnostic{Text: text, Path: readPath(diagnostic.child(diagnosticPath))})
		}
	}
	if rejection != nil {
		return nil, rejection
	}
	return response, nil
}

// readPath ends a path at a set: the protocol cannot name a set's element.
func readPath(m message) plan.Path {
	var path plan.Path
	for step := range m.each(pathSteps) {
		if name := step.text(stepAttribute) + step.text(stepKey); name != "" {
			path = append(path, plan.Attr(name))
		} else {
			path = append(path, plan.Index(step.integer(stepIndex)))
		}
	}
	return path
}

// Schema must be the first call on a client.
func (c *Client) Schema(ctx context.Context) (*Schema, error) {
	response, err := c.exchange(ctx, c.protocol.getSchema, nil, schemasDiagnostics)
	if err != nil {
		return nil, err
	}
	schema := readSchema(c.protocol, response)
	meta, err := c.protocol.block(schema.meta.child(schemaBlock))
	if err != nil {
		return nil, err
	}
	if len(meta.Fields) > 0 {
		c.meta = encode(plan.Value{}, meta)
	}
	return schema, nil
}

// Configure gives the provider its settings. It must come before Plan.
func (c *Client) Configure(ctx context.Context, t *Type, settings plan.Value) error {
	request := message{}.with(configureVersion, []byte(engineVersion)).with(configureConfig, encode(settings, t))
	_, err := c.exchange(ctx, c.protocol.configure, request, configureDiagnostics)
	return err
}

// Validate checks a resource's configuration.
func (c *Client) Validate(ctx context.Context, name string, t *Type, config plan.Value) error {
	request := message{}.with(validateType, []byte(name)).with(validateConfig, encode(config, t))
	_, err := c.exchange(ctx, c.protocol.validate, request, validateDiagnostics)
	return err
}

// Planned is a provider's plan for one object.
type Planned struct {
	State plan.Value
	// Replace holds the paths that force replacement and whose value changes.
	Replace []plan.Path
	// Legacy is set by the older SDK, which confuses null, zero and empty.
	Legacy bool
}

// Plan does what an engine does to plan one object. A null prior plans a
// create. Neither value may hold an unknown.
func (c *Client) Plan(ctx context.Context, name string, t *Type, prior, config plan.Value) (Planned, error) {
	request := message{}.with(planType, []byte(name)).with(planPrior, encode(prior, t)).
		with(planProposed, encode(propose(t, prior, config), t)).with(planConfig, encode(config, t))
	if c.meta != nil {
		request = request.with(planProviderMeta, c.meta)
	}
	response, err := c.exchange(ctx, "PlanResourceChange", request, plannedDiagnostics)
	if err != nil {
		return Planned{}, err
	}
	planned := Planned{Legacy: response.flag(plannedLegacy)}
	if planned.State, err = decode(response.child(plannedState), t); err != nil {
		return Planned{}, Rejection{{Text: fmt.Sprintf("the planned state is unreadable: %v", err)}}
	}
	for encoded := range response.each(plannedReplace) {
		if path := readPath(encoded); !prior.At(path).Equal(planned.State.At(path)) {
			planned.Replace = append(planned.Replace, path)
		}
	}
	return planned, nil
}

// propose returns an object's configuration with each unset computed attribute
// kept from prior.
func propose(t *Type, prior, config plan.Value) plan.Value {
	if config.IsNull() {
		return config
	}
	keys, items := make([]string, len(t.Fields)), make([]plan.Value, len(t.Fields))
	for i, field := range t.Fields {
		before, item := prior.Field(field.Name), config.Field(field.Name)
		switch {
		case field.WriteOnly:
			item = plan.Value{}
		case item.IsNull() && field.Computed:
			item = before
		case item.IsNull():
			item = field.Absent()
		case field.Nested:
			item = proposeNested(field, before, item)
		}
		keys[i], items[i] = field.Name, item
	}
	return plan.ObjectOf(keys, items)
}

func proposeNested(field *Field, prior, config plan.Value) plan.Value {
	if field.Type.Kind == Object {
		return propose(field.Type, prior, config)
	}
	return config.Map(func(step plan.Step, element plan.Value) plan.Value {
		if field.Type.Kind != Set {
			return propose(field.Body(), prior.At(plan.Path{step}), element)
		}
		for _, candidate := range prior.Items() {
			if propose(field.Body(), candidate, element).Equal(candidate) {
				return candidate
			}
		}
		return propose(field.Body(), plan.Value{}, element)
	})
}
