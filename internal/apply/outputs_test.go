package apply

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan/planjson"
)

func TestLostKeys(t *testing.T) {
	for _, tt := range []struct{ before, after, want string }{
		{`{"zone":"a","size":1}`, `{"az":"a","size":1}`, "zone"},
		{`{"net":[{"zone":"a"}]}`, `{"net":[{"zone":null}]}`, "zone"},
		{`{"zone":"a"}`, `{"zone":"b","size":1}`, ""},
		{`{"zone":null}`, `{}`, ""},
		{`[{"a":1},{"b":1}]`, `[{"b":1}]`, ""},
	} {
		before, _ := planjson.ParseValue([]byte(tt.before))
		after, _ := planjson.ParseValue([]byte(tt.after))
		if got := strings.Join(lostKeys(before, after), " "); got != tt.want {
			t.Errorf("from %s to %s: got %q, want %q", tt.before, tt.after, got, tt.want)
		}
	}
}
