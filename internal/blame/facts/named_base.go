package facts

// UnconfirmedBase returns the commit that a flag names as the base, or nil. Neither
// a receipt nor the state has been asked whether it was applied.
func (o *Object) UnconfirmedBase() *Revision {
	revisions := o.Base.Readable()
	if len(revisions) == 0 || o.Base.Guessed || o.Receipt() != nil || revisions[0].Commit == "" {
		return nil
	}
	return revisions[0]
}
