package facts

// A memo keeps answers that every instance of a block asks for, so that a large
// collection is gone through once and not once for each of its entries.
type memo[Key comparable, Answer any] map[Key]Answer

func (m *memo[Key, Answer]) of(key Key, find func() Answer) Answer {
	answer, known := (*m)[key]
	if !known {
		answer = find()
		if *m == nil {
			*m = memo[Key, Answer]{}
		}
		(*m)[key] = answer
	}
	return answer
}
