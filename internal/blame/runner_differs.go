package blame

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

var (
	absolutePath = regexp.MustCompile(`^(/|[A-Za-z]:[\\/])(?i:home|users|root|tmp|var|builds?|workspaces?|github|runner|opt|mnt|srv|private|work|agent|app|codebuild|[\w.-]+[\\/].*\.\w{1,5}$)`)
	hashText     = regexp.MustCompile(`^([0-9a-f]{32,128}|[A-Za-z0-9+/]{22,86}={1,2})$`)
)

func weighRunnerDiffers(a *attribute) weight {
	from, to := a.relation.From, a.relation.To
	switch {
	case a.refreshMoved == yes:
		return ruledOut
	case a.edit.lineEndings, a.shape() == likeness.Respelled && sameButLineEndings(from, to), isSameFileElsewhere(from.Text(), to.Text()) && !a.hasSources():
		return shown
	case a.shape() != likeness.Swapped && a.shape() != likeness.Respelled:
		return ruledOut
	case len(a.written.Reads.Of(config.ReadsMachine)) > 0, isSameFileElsewhere(from.Text(), to.Text()),
		slices.ContainsFunc(a.written.Reads.Of(config.ReadsFile), func(read config.Read) bool { return a.now.HasCRLF(read.Name) }):
		return shown
	case hashText.MatchString(from.Text()) && hashText.MatchString(to.Text()):
		// Archives and rendered files carry times and line endings into their hash.
		return max(likely, when(a.readsLocalFiles(), shown))
	}
	return ruledOut
}

// readsLocalFiles reports whether the value comes from files on the machine.
func (a *attribute) readsLocalFiles() bool {
	data, _ := readsData(a.written.Reads).Parse()
	return len(a.written.Reads.Of(config.ReadsFile)) > 0 || strings.HasPrefix(data.Type, "archive_") || strings.HasPrefix(data.Type, "local_")
}

func isSameFileElsewhere(a, b string) bool {
	name := func(text string) string { return path.Base(strings.ReplaceAll(text, `\`, "/")) }
	slashesOnly := strings.ReplaceAll(a, `\`, "/") == strings.ReplaceAll(b, `\`, "/")
	return a != b && (slashesOnly || name(a) == name(b) && (absolutePath.MatchString(a) || absolutePath.MatchString(b)))
}

func sameButLineEndings(a, b plan.Value) bool {
	return a.Text() != b.Text() && textfile.Same(a.Text(), b.Text())
}

// onlyLineEndings reports whether two versions give different values only
// because their files were checked out with other line endings.
func onlyLineEndings(old, now *config.Instance, at plan.Path, s sides) bool {
	if old.Fingerprint(at) != now.Fingerprint(at) && !sameButLineEndings(s.was, s.now) {
		return false
	}
	files := now.Argument(at).Reads.Of(config.ReadsFile)
	for _, definition := range now.Definitions(at) {
		files = append(files, config.Read{Name: definition.Expr.Location().File})
	}
	return slices.ContainsFunc(files, func(file config.Read) bool { return now.OnlyLineEndingsEdited(old, file.Name) })
}

func explainRunnerDiffers(a *attribute) string {
	switch reads := a.written.Reads.Of(config.ReadsMachine); {
	case a.edit.lineEndings || sameButLineEndings(a.relation.From, a.relation.To):
		return fmt.Sprintf("%s differs only because this checkout has other line endings.", a.Path)
	case len(reads) > 0:
		return fmt.Sprintf("%s is computed from %s, which depends on where the configuration is checked out.", a.Path, reads[0].Name)
	}
	return fmt.Sprintf("%s has not been edited, and depends on paths, times or line endings of files on this machine.", a.Path)
}
