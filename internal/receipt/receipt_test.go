package receipt_test

import (
	"bytes"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

const address = "t.n"

var size, password = plan.String("large"), plan.String("hunter2-hunter2")

// stored returns a receipt that was written with one key and read with another.
func stored(t *testing.T, writeKey, readKey string) *receipt.Receipt {
	t.Helper()
	r := receipt.New(&plan.State{Lineage: "one", Serial: 3}, writeKey)
	r.AddObject(address, plan.Value{}, plan.Object(map[string]plan.Value{"size": size, "password": plan.Sensitive(password)}))
	r.AddVariable("password", plan.Sensitive(password), password, receipt.Route{Way: receipt.ByFlag})
	data, err := r.Marshal()
	if err != nil || bytes.Contains(data, []byte(size.Text())) || bytes.Contains(data, []byte(password.Text())) {
		t.Fatalf("%v\n%s", err, data)
	}
	if r, err = receipt.Parse(data, readKey); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRecallKnowsOnlyTheValueThatWasApplied(t *testing.T) {
	r, other := stored(t, "", ""), plan.String("small")
	if got := r.Recall(address, "size", other, size); !got.Equal(size) {
		t.Errorf("got %s", got)
	}
	if got := r.Recall(address, "size", other); got.Equal(other) || !got.IsScalar() {
		t.Errorf("without the value among the hints, got %s", got)
	}
}

func TestASecretIsComparedOnlyUnderItsKey(t *testing.T) {
	for keys, want := range map[[2]string]bool{{"", ""}: false, {"k", "k"}: true, {"k", ""}: false, {"k", "other"}: false} {
		r := stored(t, keys[0], keys[1])
		changed, known := r.VariableChanged("password", plan.String("another"))
		if recalled := r.Recall(address, "password", password); recalled.Equal(password) != want || known != want || changed != want {
			t.Errorf("keys %q: recalled %t, known %t, changed %t", keys, recalled.Equal(password), known, changed)
		}
	}
}

func TestAReceiptOfAnotherStateIsNamed(t *testing.T) {
	r := stored(t, "", "")
	for state, matches := range map[*plan.State]bool{{Lineage: "one", Serial: 3}: true, {Lineage: "one", Serial: 4}: true, {Lineage: "two", Serial: 3}: false} {
		if mismatch := r.Match(&plan.Plan{State: state}, ""); (mismatch == "") != matches {
			t.Errorf("%+v: %q", state, mismatch)
		}
	}
}
