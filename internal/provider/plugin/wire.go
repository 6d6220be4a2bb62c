package plugin

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protobuf message. The protocol's few calls are read
// field by field, so that of a schema of many megabytes only the types asked
// for are ever decoded. Reading stops at a malformed field.
type message []byte

func (m message) with(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

// fields yields the encoded value of each field of that number and wire type.
func (m message) fields(number protowire.Number, wireType protowire.Type) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := m; len(rest) > 0; {
			n, t, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			if n == number && t == wireType && !yield(rest[tagSize:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func (m message) each(number protowire.Number) iter.Seq[message] {
	return func(yield func(message) bool) {
		for encoded := range m.fields(number, protowire.BytesType) {
			if content, _ := protowire.ConsumeBytes(encoded); !yield(content) {
				return
			}
		}
	}
}

// child returns an embedded message, string or bytes, and nil if there is none.
func (m message) child(number protowire.Number) message {
	for content := range m.each(number) {
		return content
	}
	return nil
}

func (m message) text(number protowire.Number) string { return string(m.child(number)) }

func (m message) integer(number protowire.Number) int {
	for encoded := range m.fields(number, protowire.VarintType) {
		value, _ := protowire.ConsumeVarint(encoded)
		return int(value)
	}
	return 0
}

func (m message) flag(number protowire.Number) bool { return m.integer(number) != 0 }

// rawCodec lets gRPC carry a *message as it is.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*message), nil }

func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*message) = data
	return nil
}
