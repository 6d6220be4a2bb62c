package planfile

import (
	"archive/zip"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planblame/planblame/internal/plan"
)

// Step is what a plan does to one managed object.
type Step struct {
	Address plan.Address
	Deposed string
	Action  plan.Action
}

// The fields of one change in the tfplan member.
const (
	fieldChanges = 3
	fieldDeposed = 7
	fieldChange  = 9
	fieldAddress = 13
	fieldAction  = 1 // inside the change
)

// stepActions has the actions that all engines number alike.
var stepActions = map[byte]plan.Action{1: plan.Create, 3: plan.Update, 5: plan.Delete, 6: plan.Replace, 7: plan.Replace}

// Steps returns what the saved plan at path creates, updates and destroys. It
// needs no engine, and fails for plans from before Terraform 1.1.
func Steps(path string) (map[Step]bool, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		if file.Name == "tfplan" {
			message, err := unpack(file, MaxUnpackedBytes)
			if err != nil {
				return nil, err
			}
			return readSteps(message)
		}
	}
	return nil, errors.New("this zip is not a saved plan")
}

func readSteps(message []byte) (steps map[Step]bool, err error) {
	steps = map[Step]bool{}
	eachField(message, func(number protowire.Number, content []byte) {
		if number != fieldChanges {
			return
		}
		step := readStep(content)
		switch instance, ok := step.Address.Parse(); {
		case !ok:
			err = errors.New("the saved plan does not spell out its addresses")
		case step.Action != "" && !instance.Data:
			steps[step] = true
		}
	})
	return steps, err
}

func readStep(message []byte) (step Step) {
	eachField(message, func(number protowire.Number, content []byte) {
		switch number {
		case fieldAddress:
			step.Address = plan.Address(content).Canonical()
		case fieldDeposed:
			step.Deposed = string(content)
		case fieldChange:
			eachField(content, func(number protowire.Number, content []byte) {
				if number == fieldAction && len(content) == 1 {
					step.Action = stepActions[content[0]]
				}
			})
		}
	})
	return step
}
