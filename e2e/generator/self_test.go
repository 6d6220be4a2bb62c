package generator

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestASeedGivesOneValidConfiguration(t *testing.T) {
	for seed := range uint64(20) {
		for _, happened := range []func(event) bool{by(), by(past, colleague), by(past, editor, pipeline, world)} {
			out := layoutAfter(seed, "/outside", happened)
			if !reflect.DeepEqual(out, layoutAfter(seed, "/outside", happened)) {
				t.Fatalf("seed %d gives two layouts", seed)
			}
			for name, text := range out.files {
				if !strings.HasSuffix(name, ".tf") {
					continue
				}
				if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); diags.HasErrors() {
					t.Fatalf("seed %d: %v", seed, diags)
				}
			}
		}
	}
}

const (
	rootAddress   = "random_id.root[0]"
	readerAddress = "module.reader_main.random_id.this"
)

// cascade is an outcome in which the second commit on main replaces an object, and with it one that reads its id.
func cascade() *outcome {
	root := &block{name: "root"}
	reader := &block{name: "reader", upstream: root, link: readsID}
	plan := func() map[string]destruction {
		return map[string]destruction{
			rootAddress:   {rootAddress, []string{"delete", "create"}, map[string]string{"prefix": "a -> b"}},
			readerAddress: {readerAddress, []string{"delete", "create"}, map[string]string{"keepers": "x -> unknown"}},
		}
	}
	return &outcome{
		story:  &story{blocks: []*block{root, reader}, commits: 2, events: []event{{actor: editor, block: root, intent: meant, commit: 1}}},
		hashes: []string{"older", "newer"},
		truth:  plan(),
		actual: plan(),
	}
}

func TestClasses(t *testing.T) {
	add := func(o *outcome, by actor, index int, why intent) {
		o.events = append(o.events, event{actor: by, block: o.blocks[index], intent: why, commit: 1})
	}
	for name, c := range map[string]struct {
		vary         func(*outcome)
		root, reader class
	}{
		"an edit":                {func(*outcome) {}, plainEdit, plainEdit},
		"harmless alone":         {func(o *outcome) { o.truth = nil }, notByEdit, notByEdit},
		"a side effect":          {func(o *outcome) { o.events[0].intent = unmeant }, sideEffect, sideEffect},
		"a deferred read":        {func(o *outcome) { o.blocks[1].link = waitsFor }, plainEdit, sideEffect},
		"an older commit":        {func(o *outcome) { o.events[0].commit = 0 }, beyondGit, beyondGit},
		"a branch's commit":      {func(o *outcome) { o.events[0].commit, o.onBranch = 0, true }, plainEdit, plainEdit},
		"an outside variable":    {func(o *outcome) { o.events[0].actor = pipeline }, beyondGit, beyondGit},
		"the world, downstream":  {func(o *outcome) { add(o, world, 1, "") }, plainEdit, besideWorld},
		"a sibling's drift":      {func(o *outcome) { o.drifted = map[string]string{"random_id.root[1]": ""} }, plainEdit, besideWorld},
		"an edit and a rename":   {func(o *outcome) { o.events[0].intent = unmeant; add(o, editor, 1, meant) }, sideEffect, doubtful},
		"a refactor, a rename":   {func(o *outcome) { o.events[0].intent = unmeant; add(o, editor, 1, refactor) }, sideEffect, sideEffect},
		"one attribute, by both": {func(o *outcome) { add(o, colleague, 0, ""); o.actual[rootAddress].forcing["prefix"] = "c -> b" }, meetsWorld, besideWorld},
	} {
		o := cascade()
		c.vary(o)
		if root, reader := o.classify(rootAddress, withGit), o.classify(readerAddress, withGit); root != c.root || reader != c.reader {
			t.Errorf("%s: got %q and %q, want %q and %q", name, root, reader, c.root, c.reader)
		}
	}
}

func TestEveryFaultIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		vary func(*outcome, *reported)
		want []fault
	}{
		"a right report": {func(*outcome, *reported) {}, nil},
		"harmless alone": {func(o *outcome, _ *reported) { o.truth = nil }, []fault{wrongRequested}},
		"a side effect":  {func(o *outcome, _ *reported) { o.events[0].intent = unmeant }, []fault{wrongRequested}},
		"blocked":        {func(_ *outcome, r *reported) { r.Verdict, r.Blocked = "unknown", true }, []fault{blockedPlain}},
		"let through":    {func(_ *outcome, r *reported) { r.Verdict = "unknown" }, []fault{gateOpened}},
		"no request":     {func(_ *outcome, r *reported) { r.Request.Kind = "" }, []fault{noRequest}},
		"another commit": {func(_ *outcome, r *reported) { r.Commit.Hash = "older" }, []fault{wrongAuthor}},
		"another kind":   {func(_ *outcome, r *reported) { r.Request.Kind = "uncommitted" }, []fault{wrongAuthor}},
		"left out":       {func(_ *outcome, r *reported) { r.Address = "random_id.other" }, []fault{notReported}},
		"a pipeline's value, blocked with a receipt": {func(o *outcome, r *reported) {
			o.events[0].actor, r.Verdict, r.Blocked = pipeline, "unknown", true
		}, []fault{blockedPlain}},
	} {
		o := cascade()
		delete(o.actual, readerAddress)
		r := reported{Address: rootAddress, Verdict: "requested"}
		r.Request.Kind, r.Commit.Hash = "commit", "newer"
		c.vary(o, &r)
		o.reports = map[mode][]reported{withReceipt: {r}}
		var got []fault
		for _, f := range o.judge(withReceipt, newTotals()) {
			got = append(got, f.fault)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAStoryThatTheEngineContradictsIsFound(t *testing.T) {
	if found := cascade().contradictions(); found != nil {
		t.Errorf("a true story: %q", found)
	}
	for name, vary := range map[string]func(*outcome){
		"a refactor destroys":          func(o *outcome) { o.events[0].intent = refactor },
		"the plans differ by no cause": func(o *outcome) { o.actual[rootAddress].forcing["prefix"] = "a -> c" },
	} {
		o := cascade()
		vary(o)
		if o.contradictions() == nil {
			t.Errorf("%s: not found", name)
		}
	}
}
