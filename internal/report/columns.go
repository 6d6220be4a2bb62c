package report

import "github.com/rivo/uniseg"

// columns returns how wide a terminal shows s.
func columns(s string) int { return uniseg.StringWidth(s) }

// splitAt cuts s after as many whole characters as fit in width columns.
func splitAt(s string, width int) (fits, rest string) {
	for rest = s; rest != ""; {
		_, next, taken, _ := uniseg.FirstGraphemeClusterInString(rest, -1)
		if width -= taken; width < 0 {
			break
		}
		rest = next
	}
	return s[:len(s)-len(rest)], rest
}

// clip cuts s to width columns.
func clip(s string, width int) string {
	if _, rest := splitAt(s, width); rest == "" {
		return s
	}
	fits, _ := splitAt(s, width-1)
	return fits + "…"
}

// clipPair cuts two values to width columns each, keeping in view the first
// place at which they differ.
func clipPair(before, after string, width int) (string, string) {
	longest := max(columns(before), columns(after))
	if longest <= width {
		return before, after
	}
	same := sharedColumns(before, after)
	if skip := min(same-width/3, longest-width+1); skip > 1 && same > width*2/3 {
		before, after = "…"+dropColumns(before, skip), "…"+dropColumns(after, skip)
	}
	return clip(before, width), clip(after, width)
}

// dropColumns returns s without the characters that start in its first width columns.
func dropColumns(s string, width int) string {
	for width > 0 && s != "" {
		_, rest, taken, _ := uniseg.FirstGraphemeClusterInString(s, -1)
		s, width = rest, width-taken
	}
	return s
}

// sharedColumns returns the width of the characters that both start with.
func sharedColumns(a, b string) (width int) {
	for a != "" {
		first, restOfA, taken, _ := uniseg.FirstGraphemeClusterInString(a, -1)
		other, restOfB, _, _ := uniseg.FirstGraphemeClusterInString(b, -1)
		if first != other {
			break
		}
		a, b, width = restOfA, restOfB, width+taken
	}
	return width
}
