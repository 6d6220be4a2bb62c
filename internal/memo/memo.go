// Package memo keeps answers that every instance of a block asks for, so that a
// large collection is gone through once and not once for each of its entries.
package memo

// Map holds the answers so far. Its zero value is ready, and it is for one goroutine.
type Map[Key comparable, Answer any] map[Key]Answer

// Of returns the key's answer, and calls find if there is none yet.
func (m *Map[Key, Answer]) Of(key Key, find func() Answer) Answer {
	answer, known := (*m)[key]
	if !known {
		answer = find()
		if *m == nil {
			*m = Map[Key, Answer]{}
		}
		(*m)[key] = answer
	}
	return answer
}
