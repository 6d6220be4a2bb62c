package input

import (
	"fmt"
	"path/filepath"

	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/words"
)

// Source is one file to read, or standard input when Path is empty.
type Source struct {
	Name, Path string
	// Unit is the file's folder below the folder that was given.
	Unit string
	// Saved is the saved plan that lies beside a JSON plan in such a folder.
	Saved string
}

// Sources expands the command line's arguments: "-" is standard input, and a
// folder stands for the plans and reports below it. say gets an account of each folder.
func Sources(arguments []string, say func(format string, arguments ...any)) ([]Source, error) {
	var sources []Source
	for _, argument := range arguments {
		if argument == "-" {
			sources = append(sources, Source{Name: "standard input"})
			continue
		}
		if !paths.IsDir(argument) {
			sources = append(sources, Source{Name: argument, Path: argument})
			continue
		}
		found, err := sourcesIn(argument, say)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

func sourcesIn(dir string, say func(string, ...any)) ([]Source, error) {
	listing, err := list(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; a plan could lie there, so make it readable or name the plans", err)
	}
	var candidates []*candidate
	var others []string
	for _, path := range listing.files {
		switch format := formatOf(path, paths.Name(dir, path)); {
		case format != notPlan:
			candidates = append(candidates, &candidate{Source: Source{Name: path, Path: path, Unit: unitOf(dir, path)}, format: format})
		case isWorthNaming(filepath.Base(path)):
			others = append(others, path)
		}
	}
	const few = 5
	if len(others) > 0 {
		say("Passed over files that hold no plan: %s", words.Some(others, few))
	}
	if len(listing.unfollowed) > 0 {
		say("Passed over links that lead nowhere, or to a folder above: %s", words.Some(listing.unfollowed, few))
	}
	sources := distinct(candidates)
	if len(sources) == 0 {
		return nil, fmt.Errorf("there is no plan in %s; to plan a configuration's folder, use --run --dir %[1]s", dir)
	}
	say("Reading %s in %s", words.Count(len(sources), "plan"), dir)
	return sources, nil
}
