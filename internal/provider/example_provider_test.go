package provider

import (
	"context"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// exampleProvider speaks protocol 6. The test binary serves it when it is
// started as a plugin.
type exampleProvider struct{ token string }

func (*exampleProvider) Metadata(_ context.Context, _ framework.MetadataRequest, response *framework.MetadataResponse) {
	response.TypeName = "example"
}

func (*exampleProvider) Schema(_ context.Context, _ framework.SchemaRequest, response *framework.SchemaResponse) {
	response.Schema.Attributes = map[string]providerschema.Attribute{
		"token":    providerschema.StringAttribute{Optional: true, Sensitive: true},
		"pid_file": providerschema.StringAttribute{Optional: true},
	}
	response.Schema.Blocks = map[string]providerschema.Block{
		"retry": providerschema.SingleNestedBlock{Attributes: map[string]providerschema.Attribute{"on": providerschema.BoolAttribute{Optional: true}}},
	}
}

func (p *exampleProvider) Configure(ctx context.Context, request framework.ConfigureRequest, response *framework.ConfigureResponse) {
	var token, pidFile types.String
	request.Config.GetAttribute(ctx, path.Root("token"), &token)
	request.Config.GetAttribute(ctx, path.Root("pid_file"), &pidFile)
	if p.token = token.ValueString(); strings.HasPrefix(p.token, "expired") {
		response.Diagnostics.AddError("Login failed", "\x1b[31mThe token "+p.token+" is not valid.")
	}
	if !pidFile.IsNull() {
		_ = os.WriteFile(pidFile.ValueString(), []byte(strconv.Itoa(os.Getpid())), 0o600)
	}
}

func (*exampleProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

type attributes = map[string]schema.Attribute

func (p *exampleProvider) Resources(context.Context) []func() resource.Resource {
	small := attributes{"name": forcing(), "note": schema.StringAttribute{Optional: true}, "trigger": schema.StringAttribute{Optional: true}}
	cwd, _ := os.Getwd()
	all := []exampleResource{
		{name: "server", schema: serverSchema()},
		{name: "recursive", schema: schema.Schema{Attributes: grammar(10)}},
		{name: "panics", schema: schema.Schema{Attributes: small}, onPlan: func(trigger string) string {
			if trigger != "" {
				panic("trigger is set")
			}
			return ""
		}},
		{name: "always_panics", schema: schema.Schema{Attributes: small}, onPlan: func(string) string { panic("always") }},
		{name: "hangs", schema: schema.Schema{Attributes: small}, onPlan: func(trigger string) string {
			if trigger != "" {
				time.Sleep(time.Hour)
			}
			return ""
		}},
		{name: "calls_api", schema: schema.Schema{Attributes: small}, onPlan: func(string) string {
			response, err := http.Get("http://" + os.Getenv("GCE_METADATA_HOST"))
			if err != nil {
				return err.Error()
			}
			defer response.Body.Close()
			return response.Status
		}},
		{name: "picky", schema: schema.Schema{Attributes: small}, onPlan: func(trigger string) string {
			if trigger != "" && trigger != "COLD" && trigger != "HOT" {
				return `value must be one of: ["HOT" "COLD"]`
			}
			return ""
		}},
		{name: "needy", schema: schema.Schema{Attributes: attributes{
			"trigger": schema.StringAttribute{Optional: true},
			"boot":    schema.SingleNestedAttribute{Optional: true, Attributes: attributes{"kind": defaulted("ssd")}},
		}}, onPlan: func(trigger string) string {
			if trigger == "" {
				return "trigger must be specified"
			}
			return ""
		}},
		{name: "mirrors", schema: schema.Schema{Attributes: attributes{
			"name": forcing(), "note": schema.StringAttribute{Optional: true}, "label": schema.StringAttribute{Optional: true},
			"effective_label": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{mirror{}, stringplanmodifier.RequiresReplace()}},
		}}},
		{name: "surroundings", schema: schema.Schema{Attributes: attributes{
			"inherited":   defaulted(os.Getenv("EXAMPLE_SECRET")),
			"starts_home": defaulted(strconv.FormatBool(sameFile(cwd, os.Getenv("HOME")))),
			"from_token":  schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{fromToken{provider: p}}},
		}}},
	}
	var constructors []func() resource.Resource
	for _, r := range all {
		constructors = append(constructors, func() resource.Resource { return r })
	}
	return constructors
}

// grammar unrolls a recursive schema to that depth.
func grammar(depth int) attributes {
	rule := attributes{"match": schema.StringAttribute{Optional: true}}
	if depth > 0 {
		inner := schema.SingleNestedAttribute{Optional: true, Attributes: grammar(depth - 1)}
		rule["and"], rule["or"] = inner, inner
	}
	return rule
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func forcing() schema.StringAttribute {
	return schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}}
}

func defaulted(value string, modifiers ...planmodifier.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString(value), PlanModifiers: modifiers}
}

func serverSchema() schema.Schema {
	shrinks := int64planmodifier.RequiresReplaceIf(func(_ context.Context, request planmodifier.Int64Request, response *int64planmodifier.RequiresReplaceIfFuncResponse) {
		response.RequiresReplace = request.PlanValue.ValueInt64() < request.StateValue.ValueInt64()
	}, "", "")
	pair := attributes{"kind": defaulted("ssd", stringplanmodifier.RequiresReplace()), "label": schema.StringAttribute{Optional: true}}
	return schema.Schema{
		Attributes: attributes{
			"id":       schema.StringAttribute{Computed: true},
			"name":     forcing(),
			"tier":     defaulted("basic", stringplanmodifier.RequiresReplace()),
			"zone":     schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), stringplanmodifier.RequiresReplace()}},
			"key":      schema.StringAttribute{Optional: true, Sensitive: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
			"password": schema.StringAttribute{Optional: true, WriteOnly: true},
			"size":     schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(10), PlanModifiers: []planmodifier.Int64{shrinks}},
			"ratio":    schema.Float64Attribute{Optional: true, Computed: true, Default: float64default.StaticFloat64(0.8)},
			"public":   schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(false)},
			"tags":     schema.MapAttribute{Optional: true, ElementType: types.StringType},
			"anything": schema.DynamicAttribute{Optional: true},
			"boot":     schema.SingleNestedAttribute{Optional: true, Attributes: pair},
			"disks":    schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: pair}},
			"mounts":   schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: pair}},
			"ports":    schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{"number": schema.Int64Attribute{Required: true}}}},
		},
		Blocks: map[string]schema.Block{"network": schema.ListNestedBlock{
			PlanModifiers: []planmodifier.List{listplanmodifier.RequiresReplace()},
			NestedObject:  schema.NestedBlockObject{Attributes: attributes{"mode": defaulted("nat")}},
		}},
	}
}

// fromToken plans an unset argument from the provider's settings.
type fromToken struct {
	planmodifier.Describer
	provider *exampleProvider
}

func (f fromToken) PlanModifyString(_ context.Context, request planmodifier.StringRequest, response *planmodifier.StringResponse) {
	if request.ConfigValue.IsNull() {
		response.PlanValue = types.StringValue("user:" + f.provider.token)
	}
}

func (fromToken) Description(context.Context) string { return "" }

// mirror plans a computed attribute as a copy of the argument named label.
type mirror struct{ planmodifier.Describer }

func (mirror) PlanModifyString(ctx context.Context, request planmodifier.StringRequest, response *planmodifier.StringResponse) {
	request.Config.GetAttribute(ctx, path.Root("label"), &response.PlanValue)
}

func (mirror) Description(context.Context) string { return "" }

// exampleResource can only be planned: any other call finds a nil Resource.
type exampleResource struct {
	resource.Resource
	name   string
	schema schema.Schema
	// onPlan gets the argument named trigger, and returns a complaint about it.
	onPlan func(trigger string) string
}

func (r exampleResource) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "example_" + r.name
}

func (r exampleResource) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	response.Schema = r.schema
}

func (r exampleResource) ModifyPlan(ctx context.Context, request resource.ModifyPlanRequest, response *resource.ModifyPlanResponse) {
	if r.onPlan == nil {
		return
	}
	var trigger types.String
	request.Config.GetAttribute(ctx, path.Root("trigger"), &trigger)
	if complaint := r.onPlan(trigger.ValueString()); complaint != "" {
		response.Diagnostics.AddAttributeError(path.Root("trigger"), "Invalid trigger", complaint)
	}
}
