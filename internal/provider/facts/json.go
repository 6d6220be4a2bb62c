package facts

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan/planjson"
)

type plainArgument Argument

type argumentJSON struct {
	ForcesReplacement *bool          `json:"forces_replacement"`
	Default           jsontext.Value `json:"default"`
	plainArgument
}

// MarshalJSON adds forces_replacement, which is null unless the answer is a
// plain yes or no, and default.
func (a Argument) MarshalJSON() ([]byte, error) {
	out := argumentJSON{Default: a.Default.AppendJSON(nil), plainArgument: plainArgument(a)}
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
	a.Default, _ = planjson.ParseValue(in.Default)
	return nil
}
