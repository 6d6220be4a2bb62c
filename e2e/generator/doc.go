// Package generator tests the verdict rule against the engine itself. It sees
// planblame only as a binary.
//
// A seed makes a story: a configuration that is committed and applied, edits of
// it, and changes of the world. The engine plans twice. Its plan with the edits
// alone is the truth, and its plan with edits and world is what planblame checks,
// once with git alone and once with the receipt.
//
// Each destructive change gets a class (see class_test.go), which says whether
// it must pass, must be blocked, or may do either.
//
// go test plays a few seeds. scripts/generate plays many, or keeps one's folder.
package generator
