package cause

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// RunnerDiffers means that the value depends on the machine.
var RunnerDiffers = &Cause{
	Name: "runner-differs", Because: "the value depends on the machine that plans", Remedy: Ignore, Owner: Author, ByHand: true,
	Advice: "Make it the same on every machine: build first, keep paths relative to path.module, line endings in .gitattributes, and file modes in archives.",
	Lasts:  true,
	weigh:  weighRunnerDiffers, explain: explainRunnerDiffers,
}

var absolutePath = regexp.MustCompile(`^(/|[A-Za-z]:[\\/])(?i:home|users|root|tmp|var|builds?|workspaces?|github|runner|opt|mnt|srv|private|work|agent|app|codebuild|[\w.-]+[\\/].*\.\w{1,5}$)`)

func weighRunnerDiffers(a Hearing) weight {
	from, to := a.From, a.To
	switch {
	case a.RefreshMoved == facts.Yes:
		return ruledOut
	case a.Argument.MovedFile() != nil, a.onlyLineEndings(), a.Shape == likeness.Respelled && facts.SameButLineEndings(from, to), isSameFileElsewhere(from.Text(), to.Text()) && !a.HasSources():
		return shown
	case a.Shape != likeness.Swapped && a.Shape != likeness.Respelled:
		return ruledOut
	case len(a.Written.Reads.Of(config.ReadsMachine)) > 0, isSameFileElsewhere(from.Text(), to.Text()),
		slices.ContainsFunc(a.Written.Reads.Of(config.ReadsFile), func(read config.Read) bool { return a.Now.HasCRLF(read.Name) }):
		return shown
	case facts.IsHash(from) && facts.IsHash(to) && a.ReadsLocalFiles():
		return shown
	case a.swapsDigests() && !a.isSpelledOut():
		// Archives and rendered files carry times and line endings into their hash.
		return likely
	}
	// With no API behind it, an unedited value comes from a look-up or from the machine.
	return when(a.HasNoAPI() && a.Configured == facts.Maybe, possible)
}

// isSpelledOut reports whether the sources give the value, and it reads nothing.
func (a Hearing) isSpelledOut() bool {
	return a.HasSources() && a.Configured == facts.Yes && len(a.Written.Reads) == 0
}

// swapsDigests passes over secrets, which in base64 look like digests.
func (a Hearing) swapsDigests() bool {
	return facts.IsHash(a.From) && facts.IsHash(a.To) && !a.Shown.After.Has(plan.KindSensitive)
}

// ReadsLocalFiles reports whether the value comes from files on the machine.
func (a Hearing) ReadsLocalFiles() bool {
	data, _ := facts.FirstData(a.Written.Reads).Parse()
	return len(a.Written.Reads.Of(config.ReadsFile)) > 0 || strings.HasPrefix(data.Type, "archive_") || strings.HasPrefix(data.Type, "local_")
}

func isSameFileElsewhere(a, b string) bool {
	name := func(text string) string { return path.Base(strings.ReplaceAll(text, `\`, "/")) }
	slashesOnly := strings.ReplaceAll(a, `\`, "/") == strings.ReplaceAll(b, `\`, "/")
	absolute := absolutePath.MatchString(a) || absolutePath.MatchString(b)
	elsewhere := absolute && name(a) == name(b)
	sameFile := slashesOnly || elsewhere
	return sameFile && a != b
}

func (a Hearing) onlyLineEndings() bool {
	return slices.ContainsFunc(a.Base.Readable(), a.OnlyLineEndingsSince)
}

func explainRunnerDiffers(a Hearing) string {
	if moved := a.Argument.MovedFile(); moved != nil {
		return moved.Story
	}
	switch reads := a.Written.Reads.Of(config.ReadsMachine); {
	case a.onlyLineEndings() || facts.SameButLineEndings(a.From, a.To):
		return fmt.Sprintf("%s differs only because this checkout has other line endings.", a.Path)
	case len(reads) > 0:
		return fmt.Sprintf("%s is computed from %s, which depends on where the configuration is checked out.", a.Path, reads[0].Name)
	case !a.ReadsLocalFiles():
		return fmt.Sprintf("%s has not been edited, and probably depends on paths, times or line endings of files on this machine.", a.Path)
	}
	return fmt.Sprintf("%s has not been edited, and depends on paths, times or line endings of files on this machine.", a.Path)
}
