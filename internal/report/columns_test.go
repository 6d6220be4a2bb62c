package report

import (
	"slices"
	"strings"
	"testing"
)

func TestClipCountsColumnsAndKeepsCharactersWhole(t *testing.T) {
	const accented = "e\u0301"
	for text, want := range map[string]string{
		"abcdef":                    "abcdef",
		"abcdefg":                   "abcde…",
		"本番環境":                      "本番…",
		strings.Repeat(accented, 6): strings.Repeat(accented, 6),
		strings.Repeat(accented, 7): strings.Repeat(accented, 5) + "…",
	} {
		if got := clip(text, 6); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWideTextWrapsAndShowsItsDifference(t *testing.T) {
	if got := Wrap("本番 環境 a", 8); !slices.Equal(got, []string{"本番", "環境 a"}) {
		t.Errorf("got %q", got)
	}
	for size := range 60 {
		shared := strings.Repeat("環", size)
		before, after := clipPair(shared+"旧", shared+"新", 30)
		if !strings.Contains(before, "旧") || !strings.Contains(after, "新") || columns(before) > 30 {
			t.Fatalf("after %d characters: got %q and %q", size, before, after)
		}
	}
}
