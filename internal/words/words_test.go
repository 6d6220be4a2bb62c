package words_test

import (
	"testing"

	"github.com/planblame/planblame/internal/words"
)

func TestWording(t *testing.T) {
	letters := []string{"a", "b", "c", "d"}
	for _, test := range [][2]string{
		{words.Count(1, "plan"), "1 plan"}, {words.Count(1002003, "plan"), "1,002,003 plans"},
		{words.List(nil), ""}, {words.List(letters[:1]), "a"},
		{words.Some(letters, 2), "a, b and 2 more"}, {words.Some(letters, 4), "a, b, c and d"},
		{words.Shell("t.n"), "t.n"}, {words.Shell(""), "''"}, {words.Shell(`t.n["$(it's)"]`), `'t.n["$(it'\''s)"]'`},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}
