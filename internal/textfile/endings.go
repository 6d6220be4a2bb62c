package textfile

import "strings"

// Unix returns text with \n for each \r\n.
func Unix[Text string | []byte](text Text) string {
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Same reports whether two texts differ in line endings at most.
func Same[Text string | []byte](a, b Text) bool { return Unix(a) == Unix(b) }
