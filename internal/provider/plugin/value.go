package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planblame/planblame/internal/plan"
)

// encode returns v as a DynamicValue. Fields that v lacks are absent; a
// dynamic value must be a scalar.
func encode(v plan.Value, t *Type) message {
	var buffer bytes.Buffer
	write(msgpack.NewEncoder(&buffer), v, t)
	return message{}.with(valueMsgpack, buffer.Bytes())
}

var scalarKinds = map[plan.Kind]Kind{plan.KindString: String, plan.KindNumber: Number, plan.KindBool: Bool}

// write drops the encoder's errors: writing to memory has none.
func write(enc *msgpack.Encoder, v plan.Value, t *Type) {
	switch {
	case v.IsNull(), t.Kind == Dynamic && !v.IsScalar():
		_ = enc.EncodeNil()
	case t.Kind == Dynamic:
		kind := scalarKinds[v.Kind()]
		_ = enc.EncodeArrayLen(2)
		_ = enc.EncodeBytes([]byte(strconv.Quote(string(kind))))
		write(enc, v, &Type{Kind: kind})
	case t.Kind == Object:
		_ = enc.EncodeMapLen(len(t.Fields))
		for _, field := range t.Fields {
			item := v.Field(field.Name)
			if item.IsNull() {
				item = field.Absent()
			}
			_ = enc.EncodeString(field.Name)
			write(enc, item, field.Type)
		}
	case t.Kind == Map:
		_ = enc.EncodeMapLen(len(v.Keys()))
		for key, item := range v.Fields() {
			_ = enc.EncodeString(key)
			write(enc, item, t.Element)
		}
	case t.Kind == List, t.Kind == Set:
		_ = enc.EncodeArrayLen(len(v.Items()))
		for _, item := range v.Items() {
			write(enc, item, t.Element)
		}
	case t.Kind == Bool:
		_ = enc.EncodeBool(v.Text() == "true")
	default: // The protocol takes a number as its decimal string too.
		_ = enc.EncodeString(v.Text())
	}
}

func decode(dynamicValue message, t *Type) (plan.Value, error) {
	return read(msgpack.NewDecoder(bytes.NewReader(dynamicValue.child(valueMsgpack))), t)
}

func read(dec *msgpack.Decoder, t *Type) (plan.Value, error) {
	code, err := dec.PeekCode()
	switch {
	case err != nil:
		return plan.Value{}, err
	case code == msgpcode.Nil:
		return plan.Value{}, dec.Skip()
	case msgpcode.IsExt(code):
		return plan.Unknown(), dec.Skip()
	}
	switch t.Kind {
	case Object, Map:
		return readObject(dec, t)
	case List, Set:
		return readList(dec, t.Element)
	case Dynamic:
		return readDynamic(dec)
	case Number:
		return readNumber(dec)
	case Bool:
		b, err := dec.DecodeBool()
		return plan.Bool(b), err
	default:
		s, err := dec.DecodeString()
		return plan.String(strings.ToValidUTF8(s, "\uFFFD")), err
	}
}

func readObject(dec *msgpack.Decoder, t *Type) (plan.Value, error) {
	size, err := dec.DecodeMapLen()
	var keys []string
	var items []plan.Value
	for ; err == nil && size > 0; size-- {
		var key string
		if key, err = dec.DecodeString(); err != nil {
			break
		}
		itemType := t.Element
		if field := t.Field(key); field != nil {
			itemType = field.Type
		}
		if itemType == nil {
			return plan.Value{}, fmt.Errorf("the schema has no attribute %q", key)
		}
		var item plan.Value
		item, err = read(dec, itemType)
		keys, items = append(keys, key), append(items, item)
	}
	return plan.ObjectOf(keys, items), err
}

func readList(dec *msgpack.Decoder, element *Type) (plan.Value, error) {
	size, err := dec.DecodeArrayLen()
	var items []plan.Value
	for ; err == nil && size > 0; size-- {
		var item plan.Value
		item, err = read(dec, element)
		items = append(items, item)
	}
	return plan.List(items...), err
}

func readDynamic(dec *msgpack.Decoder) (plan.Value, error) {
	if size, err := dec.DecodeArrayLen(); err != nil || size != 2 {
		return plan.Value{}, errors.New("a dynamic value lacks its type")
	}
	declared, err := dec.DecodeBytes()
	if err != nil {
		return plan.Value{}, err
	}
	t, err := ctyjson.UnmarshalType(declared)
	if err != nil {
		return plan.Value{}, err
	}
	return read(dec, typeOf(t))
}

func readNumber(dec *msgpack.Decoder) (plan.Value, error) {
	raw, err := dec.DecodeInterfaceLoose()
	if err != nil {
		return plan.Value{}, err
	}
	const enginePrecision = 512
	number, _, err := big.ParseFloat(fmt.Sprint(raw), 10, enginePrecision, big.ToNearestEven)
	if err != nil || number.IsInf() {
		return plan.Value{}, fmt.Errorf("%q is not a finite number", fmt.Sprint(raw))
	}
	return plan.Number(number.Text('f', -1)), nil
}
