package blame

func (a *attribute) sensitivityOnly() *Finding {
	if !a.MarksOnly {
		return nil
	}
	return found(Unrequested, SensitivityOnly, OnPlan, "The value stays as it is; only its sensitive mark changes.")
}
