package engine

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// document returns the first JSON object in output that starts a line and has
// the key, or nil. Hooks and warnings write around it.
func document(output []byte, key string) []byte {
	offset := 0
	for line := range bytes.Lines(output) {
		if line[0] == '{' {
			var members map[string]jsontext.Value
			decoder := jsontext.NewDecoder(bytes.NewReader(output[offset:]))
			if json.UnmarshalDecode(decoder, &members) == nil && members[key] != nil {
				return output[offset : offset+int(decoder.InputOffset())]
			}
		}
		offset += len(line)
	}
	return nil
}
