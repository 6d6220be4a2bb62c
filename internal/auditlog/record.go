package auditlog

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient takes what real logs hold, and saves the time of checking.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// record has the fields of every cloud's shape. Those that are filled tell the cloud.
type record struct {
	trailRecord
	googleRecord
	azureRecord
}

// eventOf returns nil for JSON that is no event.
func eventOf(raw jsontext.Value) *event {
	if raw.Kind() == '"' {
		// lookup-events gives each record as a string.
		raw, _ = jsontext.AppendUnquote(nil, raw)
	}
	var r record
	if json.Unmarshal(raw, &r, lenient) != nil {
		return nil
	}
	var e *event
	switch {
	case len(r.CloudTrailEvent) > 0:
		return r.lookedUp()
	case r.EventTime != "":
		e = r.trailRecord.event()
	case r.Payload.MethodName != "":
		e = r.googleRecord.event()
	case r.OperationName != "":
		e = r.azureRecord.event()
	}
	if e == nil || e.when.IsZero() {
		return nil
	}
	return e
}

// timeOf returns the zero time for what is none.
func timeOf(stamp string) time.Time {
	when, _ := time.Parse(time.RFC3339Nano, stamp)
	return when
}

// loose is a field that exports spell as a string, as another scalar, or as {"value": ...}.
type loose string

func (l *loose) UnmarshalJSON(raw []byte) error {
	switch jsontext.Value(raw).Kind() {
	case '{':
		var wrapped struct {
			Value loose `json:"value"`
		}
		err := json.Unmarshal(raw, &wrapped, lenient)
		*l = wrapped.Value
		return err
	case '"':
		text, _ := jsontext.AppendUnquote(nil, raw)
		*l = loose(text)
	case 'n':
	default:
		*l = loose(raw)
	}
	return nil
}
