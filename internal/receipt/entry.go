package receipt

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

// In a state, a receipt is the result of a data source that no configuration has.
// The engines plan nothing for it, need no provider for it, and drop it at the next whole apply.
const (
	entryType    = "terraform_remote_state"
	entryName    = "planblame_receipt"
	entryBackend = "planblame"
	// EntryAddress is what `state list` shows.
	EntryAddress plan.Address = "data." + entryType + "." + entryName

	entryFormat = `{"mode": "data", "type": %q, "name": %q, "provider": "provider[\"terraform.io/builtin/terraform\"]",
		"instances": [{"schema_version": 0, "attributes": {"backend": %q, "outputs": {"type": "string", "value": %q}},
		"sensitive_attributes": [[{"type": "get_attr", "value": "outputs"}]]}]}`

	maxUnpackedBytes = 1 << 30
)

// Packed is a receipt as a state holds it: JSON, gzip, base64.
type Packed string

// TakeFrom removes the receipt's entry from a state, which may be nil, and returns
// it, or "". What is left is the user's.
func TakeFrom(state *plan.State) Packed {
	entry := state.Object(EntryAddress)
	if entry == nil || entry.Source.Field("backend").Text() != entryBackend {
		return ""
	}
	delete(state.Objects, EntryAddress)
	return Packed(entry.Source.Field("outputs").Text())
}

// Pack returns the receipt for a state.
func (r *Receipt) Pack() (Packed, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := json.MarshalWrite(zipper, r, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	err = errors.Join(err, zipper.Close())
	return Packed(base64.StdEncoding.EncodeToString(packed.Bytes())), err
}

// Unpack is Parse for a receipt from a state.
func (p Packed) Unpack(key string) (*Receipt, error) {
	var data []byte
	unzipper, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(string(p))))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(unzipper, maxUnpackedBytes))
	}
	if err != nil {
		return nil, errors.New("it is damaged; write a new one with `planblame record`")
	}
	return Parse(data, key)
}

// Into returns a state file with the receipt in it, in place of any earlier one,
// and with another serial. All else keeps its text.
func (p Packed) Into(stateFile []byte, serial uint64) ([]byte, error) {
	var members map[string]jsontext.Value
	var resources []jsontext.Value
	if err := json.Unmarshal(stateFile, &members); err != nil {
		return nil, errors.New("the state is not readable JSON")
	}
	if err := json.Unmarshal(members["resources"], &resources); err != nil {
		return nil, errors.New("the state has no list of resources")
	}
	if at := slices.IndexFunc(resources, hasEntryAddress); at >= 0 {
		if !isEntry(resources[at]) {
			return nil, fmt.Errorf("the configuration has a %s of its own", EntryAddress)
		}
		resources = slices.Delete(resources, at, at+1)
	}
	list, err := json.Marshal(append(resources, fmt.Appendf(nil, entryFormat, entryType, entryName, entryBackend, p)))
	if err != nil {
		return nil, err
	}
	members["resources"], members["serial"] = list, strconv.AppendUint(nil, serial, 10)
	return json.Marshal(members, json.Deterministic(true))
}

func hasEntryAddress(resource jsontext.Value) bool {
	type header struct{ Module, Mode, Type, Name string }
	var got header
	err := json.Unmarshal(resource, &got, json.MatchCaseInsensitiveNames(true))
	return err == nil && got == header{Mode: "data", Type: entryType, Name: entryName}
}

func isEntry(resource jsontext.Value) bool {
	var got struct {
		Instances []struct{ Attributes struct{ Backend string } }
	}
	err := json.Unmarshal(resource, &got, json.MatchCaseInsensitiveNames(true))
	return err == nil && len(got.Instances) == 1 && got.Instances[0].Attributes.Backend == entryBackend
}
