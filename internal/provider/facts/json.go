package facts

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

type plainArgument Argument

type argumentJSON struct {
	ForcesReplacement *bool     `json:"forces_replacement"`
	Default           valueJSON `json:"default"`
	plainArgument
}

// MarshalJSON adds forces_replacement, which is null unless the answer is a
// plain yes or no, and default.
func (a Argument) MarshalJSON() ([]byte, error) {
	out := argumentJSON{Default: valueJSON{a.Default}, plainArgument: plainArgument(a)}
	if a.ForcesReplacement() || a.Replacement == ReplacementInPlace {
		out.ForcesReplacement = new(a.ForcesReplacement())
	}
	return json.Marshal(out, json.Deterministic(true))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (a *Argument) UnmarshalJSON(data []byte) error {
	var in argumentJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*a = Argument(in.plainArgument)
	a.Default = in.Default.value
	return nil
}

// valueJSON carries a wholly known value and keeps its numbers exact.
type valueJSON struct{ value plan.Value }

func (v valueJSON) MarshalJSONTo(enc *jsontext.Encoder) error {
	switch v.value.Kind() {
	case plan.KindBool, plan.KindNumber:
		return enc.WriteValue(jsontext.Value(v.value.Text()))
	case plan.KindString:
		return enc.WriteToken(jsontext.String(v.value.Text()))
	case plan.KindList:
		var items []valueJSON
		for _, item := range v.value.Items() {
			items = append(items, valueJSON{item})
		}
		return json.MarshalEncode(enc, items)
	case plan.KindObject:
		fields := map[string]valueJSON{}
		for key, item := range v.value.Fields() {
			fields[key] = valueJSON{item}
		}
		return json.MarshalEncode(enc, fields)
	default:
		return enc.WriteToken(jsontext.Null)
	}
}

func (v *valueJSON) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '[':
		var list []valueJSON
		err := json.UnmarshalDecode(dec, &list)
		items := make([]plan.Value, len(list))
		for i, item := range list {
			items[i] = item.value
		}
		v.value = plan.List(items...)
		return err
	case '{':
		var object map[string]valueJSON
		err := json.UnmarshalDecode(dec, &object)
		fields := make(map[string]plan.Value, len(object))
		for key, item := range object {
			fields[key] = item.value
		}
		v.value = plan.Object(fields)
		return err
	}
	token, err := dec.ReadToken()
	switch token.Kind() {
	case 't', 'f':
		v.value = plan.Bool(token.Bool())
	case '0':
		v.value = plan.Number(token.String())
	case '"':
		v.value = plan.String(token.String())
	}
	return err
}
