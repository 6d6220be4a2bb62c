package planjson

import (
	"maps"
	"testing"

	"github.com/planblame/planblame/internal/plan"
)

func TestStateProviders(t *testing.T) {
	got := StateProviders([]byte(`{"version": 4, "resources": [
		{"mode": "managed", "type": "a_b", "name": "c", "provider": "provider[\"example.com/Acme/a\"].west", "instances": [{}]},
		{"module": "module.m[\"x.y\"]", "mode": "managed", "type": "a_b", "name": "c", "provider": "module.m.provider[\"example.com/acme/a-beta\"]"},
		{"mode": "data", "type": "d_e", "name": "f", "provider": "provider[\"example.com/acme/d\"]"}]}`))
	if want := (map[plan.Address]string{"a_b.c": "example.com/acme/a", "module.m.a_b.c": "example.com/acme/a-beta"}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
