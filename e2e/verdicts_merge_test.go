package e2e_test

import "testing"

func TestVerdictsAcrossMerges(t *testing.T) { runSituations(t, mergeSituations) }

var twoPets = petBlock("db", `prefix = "small"`) + petBlock("vm", `prefix = "a"`)

const (
	dbLost  = "replace random_pet.db unknown"
	vmAsked = "replace random_pet.vm requested config-edit"
)

// branchOff edits the vm on a new branch.
func branchOff(s *stack) {
	s.edit("main.tf", `"a"`, `"b"`)
	s.commitOnBranch()
}

// commitSize rewrites the database's size.
func commitSize(s *stack, from, to string) {
	s.edit("main.tf", from, to)
	s.commit("Resize the database")
}

// deployOnMain gives the database each size in turn, and goes back to the branch.
func deployOnMain(s *stack, sizes ...string) (deployed string) {
	s.must("git", "checkout", "--quiet", "main")
	for _, size := range sizes {
		s.write("main.tf", petBlock("db", `prefix = "`+size+`"`)+petBlock("vm", `prefix = "a"`))
		s.deploy()
	}
	defer s.must("git", "checkout", "--quiet", "proposal")
	return s.headCommit()
}

func keepOurs(s *stack) {
	s.must("git", "merge", "--quiet", "--no-edit", "--strategy=ours", "main")
	s.plan()
}

var mergeSituations = []situation{
	{
		name: "a merge loses what was deployed", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			s.must("git", "checkout", "--quiet", "main")
			s.write("queue.tf", petBlock("queue"))
			s.commit("Add a queue")
			deployed := deployOnMain(s, "large")
			keepOurs(s)
			want := []ruling{dbLost, "delete random_pet.queue unknown", vmAsked}
			s.wantMention(s.checks("", want...), "A merge has put")
			s.must("git", "checkout", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--no-edit", "--no-ff", "proposal")
			s.checks("", want...)
			s.cloneElsewhere("--depth=2")
			s.plan()
			s.wantMention(s.checks("--base "+deployed, "replace|delete * unknown"), "fetch-depth: 0")
		},
	},
	{
		name: "the branch has a commit that does not load, and an experiment that it took back", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			commitSize(s, `"small"`, `"huge`)
			commitSize(s, `"huge`, `"huge"`)
			commitSize(s, "huge", "small")
			deployOnMain(s, "large")
			keepOurs(s)
			s.checks("", dbLost, vmAsked)
		},
	},
	{
		name: "the branch's edit was deployed and then overtaken", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			commitSize(s, "small", "medium")
			deployOnMain(s, "medium", "large")
			keepOurs(s)
			s.checks("", dbLost, vmAsked)
		},
	},
	{
		name: "a merge that is not committed yet", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			deployed := deployOnMain(s, "large")
			s.must("git", "checkout", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--no-commit", "--strategy=ours", "proposal")
			s.must("git", "checkout", "--quiet", "proposal", "--", "main.tf")
			s.plan()
			s.checks("--base "+deployed, dbLost, vmAsked)
		},
	},
	{
		name: "the branch's own edit wins a conflict", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			commitSize(s, "small", "medium")
			deployed := deployOnMain(s, "large")
			keepOurs(s)
			s.checks("", dbAsked, vmAsked)
			s.must("git", "checkout", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--no-edit", "--no-ff", "proposal")
			s.checks("--base "+deployed, dbAsked, vmAsked)
		},
	},
	{
		name: "a merge brings a commit that takes back what was deployed", main: twoPets,
		then: func(s *stack) {
			branchOff(s)
			deployed := deployOnMain(s, "large")
			s.must("git", "checkout", "--quiet", "main")
			commitSize(s, "large", "small")
			s.must("git", "checkout", "--quiet", "proposal")
			s.must("git", "merge", "--quiet", "--no-edit", "main")
			s.plan()
			s.checks("--base "+deployed, dbAsked, vmAsked)
		},
	},
	{
		name: "a forge's merge in a clone of two commits", main: twoPets,
		then: func(s *stack) {
			deployed := s.headCommit()
			branchOff(s)
			s.must("git", "checkout", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--no-edit", "--no-ff", "proposal")
			s.cloneElsewhere("--depth=2")
			s.plan()
			s.checks("--base "+deployed, vmAsked)
		},
	},
}
