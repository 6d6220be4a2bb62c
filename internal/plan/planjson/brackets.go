package planjson

import (
	"encoding/binary"
	"math/bits"
)

// brackets follows the nesting of JSON objects through successive chunks.
type brackets struct {
	depth             int
	inString, escaped bool
}

// close returns the offset after the brace that ends the first object, or -1.
func (b *brackets) close(chunk []byte) int {
	for i := 0; i < len(chunk); i++ {
		if b.escaped {
			b.escaped = false
			continue
		}
		if i += b.skipPlain(chunk[i:]); i == len(chunk) {
			break
		}
		switch c := chunk[i]; {
		case c == '"':
			b.inString = !b.inString
		case c == '\\':
			b.escaped = true
		case b.inString:
		case c == '{':
			b.depth++
		case c == '}':
			if b.depth--; b.depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// skipPlain goes eight bytes at a time up to the next brace or backslash, and counts the quotes on the way.
func (b *brackets) skipPlain(text []byte) (skipped int) {
	var quotes uint64
	for ; skipped+8 <= len(text); skipped += 8 {
		word := binary.LittleEndian.Uint64(text[skipped:])
		if stops := firstMatch(word, '{') | firstMatch(word, '}') | firstMatch(word, '\\'); stops != 0 {
			before := stops&-stops - 1
			quotes ^= matches(word, '"') & before
			skipped += bits.TrailingZeros64(stops) / 8
			break
		}
		quotes ^= matches(word, '"')
	}
	b.inString = b.inString != (bits.OnesCount64(quotes)%2 == 1)
	return skipped
}

// matches sets the top bit of each byte of word that is c.
func matches(word uint64, c byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	x := word ^ ones*uint64(c)
	return ^((x&low + low) | x | low)
}

// firstMatch is a cheaper matches that is right up to the first byte that is c.
func firstMatch(word uint64, c byte) uint64 {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	x := word ^ ones*uint64(c)
	return (x - ones) &^ x & high
}
