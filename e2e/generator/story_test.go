package generator

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// An actor is who brings an event about.
type actor string

const (
	past      actor = "applied before"
	editor    actor = "edit"
	pipeline  actor = "pipeline"
	colleague actor = "colleague's deploy"
	world     actor = "world"
)

// An intent is what an editor or the pipeline means by an event. Whether the
// event destroys anything is for the engine to say.
type intent string

const (
	meant      intent = "meant"       // whatever it destroys was asked for
	refactor   intent = "refactor"    // every object and value is kept
	unmeant    intent = "side effect" // whatever it destroys was meant to be kept
	suspicious intent = "suspicious"  // meant, but it looks like an accident, so the rule may doubt it
)

// An event changes a story's blocks when do is called.
type event struct {
	actor   actor
	block   *block
	intent  intent
	commit  int // of an edit: its place among the story's commits, or one past them when it is not committed
	text    string
	do      func()
	removes bool // the block and its inputs go
}

func (e event) isRequest() bool { return e.actor == editor || e.actor == pipeline }

// A story is all that a seed decides.
type story struct {
	seed    uint64
	rng     *rand.Rand
	names   []string
	counter int

	blocks  []*block
	varFile string // the -var-file that is passed, if any
	events  []event
	drifts  []drift

	folder       string // of the configuration, in the repository
	onBranch     bool
	commits      int
	dirty        bool // some edits are not committed
	noteIsNewest bool // the applied commit changes only a comment

	wrongVarFile    bool
	hasColleague    bool
	fetched         bool // the colleague's commit is fetched, though not merged
	stateRewritten  bool // drift is stored with a new serial
	mistypedRemoved bool // a removed block may name nothing
}

// blockNames are far apart in spelling, so that a typing error in one is not another.
var blockNames = strings.Fields(`archive billing cache database exporter frontend gateway history indexer journal
	keyring ledger mailer network orders payments queue registry scheduler telemetry uploads vault warehouse
	bastion checkout dashboard firewall inventory monitor profiles reports sessions thumbnails webhook`)

const blocksPerStory = 20

func newStory(seed uint64) *story {
	s := &story{seed: seed, rng: rand.New(rand.NewPCG(seed, 0)), names: slices.Clone(blockNames), varFile: production}
	s.rng.Shuffle(len(s.names), func(i, j int) { s.names[i], s.names[j] = s.names[j], s.names[i] })
	s.drawHistory()
	// These take turns, as the engines do, so that the first few seeds have both.
	s.wrongVarFile = seed%9 < 2
	s.hasColleague = seed%5 == 2
	s.fetched = s.chance(50)
	s.stateRewritten = s.chance(30)
	s.mistypedRemoved = s.chance(15)

	for range blocksPerStory {
		s.drawLink(s.drawBlock())
	}
	wrongFile := pick(s, "", staging)
	for _, b := range slices.Clone(s.blocks) {
		s.drawPast(b)
		edit, worldChance := draft{}, 50
		if s.chance(72) {
			edit = s.drawEdit(b)
		}
		if edit.intent == meant { // most of these stay plain
			worldChance = 22
		}
		if s.chance(worldChance) {
			s.drawWorld(b, edit)
		}
		if s.wrongVarFile && b.reads(varFile) {
			s.happen(world, b, fmt.Sprintf("-var-file is %q", wrongFile), func() { s.varFile = wrongFile })
		}
	}
	s.drawNewBlocks()
	return s
}

func (s *story) engine() string { return []string{"terraform", "tofu"}[s.seed%2] }

func (s *story) drawHistory() {
	s.folder = pick(s, ".", "infra")
	s.noteIsNewest = s.chance(50)
	s.onBranch = s.chance(45)
	s.commits = pick(s, 0, 0, 1, 1, 1, 2)
	if s.onBranch {
		s.commits = pick(s, 1, 2, 3)
	}
	s.dirty = s.commits == 0 || s.chance(30)
}

// gitSees tells whether git's guess takes an edit for pending. On the default
// branch, it takes only the newest commit.
func (s *story) gitSees(e event) bool { return s.onBranch || e.commit >= s.commits-1 }

func (s *story) String() string {
	branch := "main"
	if s.onBranch {
		branch = "a branch"
	}
	return fmt.Sprintf("%s; %d commits on %s; uncommitted edits: %t; a colleague deployed: %t; wrong -var-file: %t; state rewritten: %t",
		s.engine(), s.commits, branch, s.dirty, s.hasColleague, s.wrongVarFile, s.stateRewritten)
}

func (s *story) chance(percent int) bool { return s.rng.IntN(100) < percent }

func pick[T any](s *story, options ...T) T { return options[s.rng.IntN(len(options))] }

// fresh returns a word that the story has not used. Later words sort later.
func (s *story) fresh() string {
	s.counter++
	return fmt.Sprintf("v%03d%c%c%c", s.counter, 'a'+s.rng.IntN(26), 'a'+s.rng.IntN(26), 'a'+s.rng.IntN(26))
}

func (s *story) happen(by actor, b *block, text string, do func()) {
	s.events = append(s.events, event{actor: by, block: b, text: text, do: do})
}

func (s *story) newBlock() *block {
	b := &block{
		name:      s.names[len(s.blocks)],
		kind:      pick(s, "random_id", "random_id", "random_pet"),
		file:      pick(s, tfFiles...),
		shape:     single,
		placement: inRoot,
		length:    4,
	}
	s.blocks = append(s.blocks, b)
	return b
}

var tfFiles = []string{"main.tf", "services.tf", "storage.tf"}

func (s *story) drawBlock() *block {
	b := s.newBlock()
	b.shape = pick(s, single, single, single, single, toggled, counted, listed, forEachSet, forEachSet, forEachMap)
	b.placement = pick(s, inRoot, inRoot, inRoot, inRoot, inModule, inNestedModule, inEachModule)
	b.ignoresKeepers = s.chance(12)
	b.createBeforeDestroy = s.chance(8)
	b.instances = s.drawInstances(b)
	b.prefix = s.drawText(b)
	b.keepers = s.drawText(b)
	return b
}

func (s *story) drawLink(b *block) {
	earlier := s.blocks[:len(s.blocks)-1]
	if len(earlier) == 0 || s.chance(75) {
		return
	}
	b.upstream = pick(s, earlier...)
	b.upstream.referenced = true
	// The engine finds a cycle when such a block is deleted while what it read is replaced.
	b.createBeforeDestroy, b.upstream.createBeforeDestroy = false, false
	b.link = pick(s, readsID, readsID, readsID, readsPrefix, throughLookup, waitsFor)
}

func (s *story) drawInstances(b *block) formula {
	keys := func() *input { return s.drawInput(b, []string{s.fresh(), s.fresh(), s.fresh()}) }
	switch b.shape {
	case toggled:
		in := s.drawInput(b, s.fresh())
		return formula{"(%s == " + encode(in.value) + " ? 1 : 0)", []*input{in}}
	case counted:
		if s.chance(40) {
			return formula{"max(0, %s + %s - 3)", []*input{s.drawInput(b, 3), s.drawInput(b, 3)}}
		}
		return formula{"%s", []*input{s.drawInput(b, 3)}}
	case listed:
		return formula{"%s", []*input{keys()}}
	case forEachSet:
		if s.chance(25) {
			return formula{"concat(%s, %s)", []*input{keys(), keys()}}
		}
		return formula{"%s", []*input{keys()}}
	case forEachMap:
		return formula{"%s", []*input{s.drawInput(b, map[string]string{s.fresh(): s.fresh(), s.fresh(): s.fresh(), s.fresh(): s.fresh()})}}
	}
	return formula{format: "null"}
}

func (s *story) drawText(b *block) formula {
	word := func() *input { return s.drawInput(b, s.fresh()) }
	first := word()
	switch s.rng.IntN(6) {
	case 0:
		return formula{"(%s == " + encode(first.value) + " ? %s : %s)", []*input{first, word(), word()}}
	case 1, 2:
		return formula{pick(s, `"${%s}.${%s}"`, `format("%%s_%%s", %s, %s)`, `join("+", [%s, %s])`), []*input{first, word()}}
	}
	return formula{pick(s, "%s", "%s", "upper(%s)", "substr(sha1(%s), 0, 10)", `replace(%s, "v", "r")`, `coalesce(%s, "none")`), []*input{first}}
}

func (s *story) drawInput(b *block, value any) *input {
	sources := slices.Concat(trackedSources, outsideVariables, worldSources, []source{literal, varFile, fileLookup, ignoredFile})
	if _, isList := value.([]string); isList {
		sources = slices.Concat(sources, filesets, filesets)
	} else {
		sources = slices.DeleteFunc(sources, func(from source) bool { return from.in(filesets) })
	}
	in := &input{name: b.name + "_" + s.fresh()[1:4], source: pick(s, sources...), value: value}
	in.guarded = in.source == varFile || s.chance(70)
	in.staging = s.drawChange(in).apply(value)
	switch value := value.(type) {
	case string:
		in.fallback = s.fresh()
	case int:
		in.fallback = 1
	case []string:
		in.fallback = value[:1]
	case map[string]string:
		in.fallback = map[string]string{slices.Min(slices.Collect(maps.Keys(value))): s.fresh()}
	}
	return in
}

func (b *block) reads(from source) bool {
	return slices.ContainsFunc(b.inputs(), func(in *input) bool { return in.source == from })
}

func (b *block) inputsFrom(groups ...[]source) []*input {
	return slices.DeleteFunc(b.inputs(), func(in *input) bool { return !in.source.in(groups...) })
}

// drawPast gives the block an edit that is in the history and was applied.
func (s *story) drawPast(b *block) {
	tracked := b.inputsFrom(trackedSources)
	switch {
	case s.chance(70):
	case !b.referenced && s.chance(30):
		b.absent = true
		s.happen(past, b, "the block is added", func() { b.absent = false })
	case len(tracked) > 0:
		in := pick(s, tracked...)
		if applied, ok := in.value.(string); ok {
			in.value = s.fresh()
			s.happen(past, b, in.String()+" gets its value", func() { in.value = applied })
		}
	}
}

func (in *input) String() string { return fmt.Sprintf("%s (%s)", in.name, in.source) }
