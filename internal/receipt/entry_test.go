package receipt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
)

func stateWith(resources ...string) []byte {
	return fmt.Appendf(nil, `{"version":4,"serial":7,"lineage":"one","later":{"b":1,"a":2},"resources":[%s]}`, strings.Join(resources, ","))
}

func TestIntoKeepsAllElseAndReplacesAnEarlierEntry(t *testing.T) {
	const (
		managed  = `{"mode":"managed","type":"t","name":"n","instances":[{"attributes":{"big":123456789012345678901234567890.10},"private":"eA=="}]}`
		inModule = `{"module":"module.m","mode":"data","type":"terraform_remote_state","name":"planblame_receipt","instances":[{"attributes":{"backend":"s3"}}]}`
	)
	packed, err := stored(t, "", "").Pack()
	if err != nil {
		t.Fatal(err)
	}
	file := stateWith(managed, inModule)
	for _, entry := range []receipt.Packed{"earlier", packed} {
		if file, err = entry.Into(file, 8); err != nil {
			t.Fatal(err)
		}
	}
	for _, kept := range []string{managed, inModule, `"later":{"b":1,"a":2}`, `"serial":8`} {
		if !strings.Contains(string(file), kept) || strings.Contains(string(file), "earlier") {
			t.Errorf("want %s and one entry in %s", kept, file)
		}
	}
	state, err := planjson.ReadState(file)
	if err != nil {
		t.Fatal(err)
	}
	if r, err := receipt.TakeFrom(state).Unpack(""); err != nil || r.Objects[address] == nil || len(state.Objects) != 2 {
		t.Errorf("got %+v (%v), leaving %v", r, err, state.Objects)
	}
}

func TestALookupOfTheSameNameIsTheUsers(t *testing.T) {
	file := stateWith(`{"mode":"data","type":"terraform_remote_state","name":"planblame_receipt","instances":[{"attributes":{"backend":"s3"}}]}`)
	if _, err := receipt.Packed("new").Into(file, 8); err == nil {
		t.Error("it was replaced")
	}
	if state, _ := planjson.ReadState(file); receipt.TakeFrom(state) != "" || len(state.Objects) != 1 {
		t.Error("it was taken for a receipt")
	}
}

// BenchmarkPack reports the size of a receipt for 20,000 resources with 8 arguments each, no two alike.
func BenchmarkPack(b *testing.B) {
	r := receipt.New(&plan.State{Lineage: "one"}, "")
	for i := range 20_000 {
		fields := map[string]plan.Value{}
		for j := range 8 {
			fields[fmt.Sprint("argument_", j)] = plan.String(fmt.Sprint(i, "-", j))
		}
		r.AddObject(plan.Address(fmt.Sprintf("module.part_%d.google_compute_instance.node[%d]", i/100, i%100)), plan.Object(fields), plan.Object(fields))
	}
	var packed receipt.Packed
	for b.Loop() {
		packed, _ = r.Pack()
	}
	file, _ := r.Marshal()
	b.ReportMetric(float64(len(packed))/1e6, "MB-in-state")
	b.ReportMetric(float64(len(file))/1e6, "MB-in-file")
}
