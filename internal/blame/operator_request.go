package blame

import "github.com/planblame/planblame/internal/plan"

func (s *subject) operatorRequest() *Finding {
	sentence := ""
	switch {
	case s.change.Reason == plan.Tainted:
		sentence = "The object is tainted: by an operator, or by a create that failed part of the way."
	case s.change.Reason == plan.ReplaceRequested:
		sentence = "The plan was made with -replace for this address."
	case s.Plan.Destroy && s.change.Action == plan.Delete:
		sentence = "The plan was made with -destroy."
	default:
		return nil
	}
	return found(Requested, OperatorRequest, OnPlan, sentence)
}
