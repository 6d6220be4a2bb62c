package report

// Wrap returns hostile text as Printable lines of at most width columns. A
// longer word stays whole.
func Wrap(text string, width int) []string {
	lines := wrap(Printable(text), width)
	for i, line := range lines {
		lines[i] = defuse(line)
	}
	return lines
}
