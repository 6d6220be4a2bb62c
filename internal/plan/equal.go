package plan

import (
	"math/big"
	"slices"
	"strings"
)

// Equal compares content, whatever the sensitive marks. Unknown and withheld
// values equal nothing. An absent field equals a null one.
func (v Value) Equal(other Value) bool { return equal(v, other, Value.IsNull) }

// Equivalent is Equal that also takes null and every zero value for the same.
func (v Value) Equivalent(other Value) bool { return equal(v, other, Value.IsZero) }

func equal(a, b Value, absent func(Value) bool) bool {
	a, b = a.unwrap(), b.unwrap()
	switch {
	case a == b:
		return !a.isInexact()
	case absent(a) && absent(b):
		return true
	case a.kind != b.kind, a.kind == KindUnknown, a.kind == KindSensitive:
		return false
	case a.kind == KindNumber:
		return sameNumber(a.text, b.text)
	case a.kind == KindList, a.kind == KindObject && slices.Equal(a.Keys(), b.Keys()):
		return slices.EqualFunc(a.items(), b.items(), func(x, y Value) bool { return equal(x, y, absent) })
	case a.kind == KindObject:
		return !slices.ContainsFunc(UnionKeys(a, b), func(key string) bool { return !equal(a.Field(key), b.Field(key), absent) })
	}
	return a.text == b.text
}

func (v Value) unwrap() Value {
	if v.kind == KindSensitive && v.items() != nil {
		return v.items()[0]
	}
	return v
}

func sameNumber(a, b string) bool {
	if a == b {
		return true
	}
	// Without a point or an exponent, a number has one spelling.
	if !strings.ContainsAny(a, ".eE") && !strings.ContainsAny(b, ".eE") {
		return false
	}
	const enginePrecision = 512
	x, _, errX := big.ParseFloat(a, 10, enginePrecision, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, enginePrecision, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// UnionKeys returns the keys of both objects in order. Do not change them.
func UnionKeys(a, b Value) []string {
	x, y := a.Keys(), b.Keys()
	if includes(x, y) {
		return x
	}
	keys := make([]string, 0, max(len(x), len(y)))
	for len(x) > 0 && len(y) > 0 {
		order := strings.Compare(x[0], y[0])
		if keys = append(keys, min(x[0], y[0])); order <= 0 {
			x = x[1:]
		}
		if order >= 0 {
			y = y[1:]
		}
	}
	return append(append(keys, x...), y...)
}

// includes reports whether one sorted list has all of another.
func includes(all, some []string) bool {
	for _, key := range all {
		if len(some) > 0 && some[0] == key {
			some = some[1:]
		}
	}
	return len(some) == 0
}
