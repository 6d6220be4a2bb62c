// Package planjson reads the output of `show -json PLANFILE`, from Terraform
// 0.12 on and OpenTofu, in one streaming pass.
package planjson

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

const howToShow = "run `terraform plan -out=tfplan` and `terraform show -json tfplan > plan.json`"

// Read returns every plan in r. Lines that wrappers print around the JSON are
// passed over. Any other JSON is refused, and so is an error or another plan among those lines.
func Read(r io.Reader) ([]*plan.Plan, error) {
	var plans []*plan.Plan
	var passed passedText
	for {
		in := bufio.NewReaderSize(r, readSize)
		found, err := passed.seekDocument(in)
		if err != nil {
			return nil, err
		}
		if !found && len(plans) == 0 {
			return nil, errors.New("there is no plan JSON in it; " + howToShow)
		}
		if !found {
			if err := passed.checkAgainst(plans); err != nil {
				return nil, err
			}
			return plans, nil
		}
		w := &walker{dec: jsontext.NewDecoder(in, lenient...), source: in}
		p, err := readDocument(w)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
		r = w.rest()
	}
}

const readSize = 64 << 10

// describe words a decoding error without quoting the input, which holds secrets.
func describe(w *walker) error {
	var syntax *jsontext.SyntacticError
	switch offset := w.passed + w.dec.InputOffset(); {
	case errors.Is(w.err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON is cut off after about %d bytes; check that the step which wrote it finished, then %s", offset, howToShow)
	case errors.As(w.err, &syntax):
		return fmt.Errorf("the JSON is damaged, or nested more than 10,000 deep, at byte %d; %s", w.passed+syntax.ByteOffset, howToShow)
	case errors.Is(w.err, errShape):
		return fmt.Errorf("the JSON does not have a plan's shape at byte %d; %s", offset, howToShow)
	}
	return w.err
}

// wrongKind names a JSON document that is not a plan, from its top-level names.
func wrongKind(has map[string]bool) error {
	switch {
	case has["planned_values"], has["resource_changes"] && has["format_version"]:
		return nil
	case has["encrypted_data"]:
		return ErrEncrypted
	case has["@level"]:
		return errors.New("this is the event stream of `plan -json`, which holds no values; " + howToShow)
	case has["lineage"], has["serial"]:
		return errors.New("this is a state file, not a plan; " + howToShow)
	case has["remote_plan_format"]:
		return errors.New("this is a bookmark of a plan that ran remotely; run `terraform show -json FILE > plan.json` with admin rights on the workspace")
	case has["values"], has["format_version"] && len(has) <= 2 && !has["provider_schemas"]:
		return errors.New("this is state, which `show -json` prints when it is given no plan file; " + howToShow)
	}
	return errors.New("this JSON is not a plan; " + howToShow)
}

// ErrEncrypted is returned for a file that OpenTofu encrypted.
var ErrEncrypted = errors.New("this file is encrypted by OpenTofu; with its key set, run `tofu show -json FILE > plan.json` in the configuration's folder")
