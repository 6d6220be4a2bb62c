package facts

import "github.com/planblame/planblame/internal/plan"

// ByType returns the state's managed objects by their type. The plan must have a state.
func (s *Scene) ByType() map[string][]*plan.StateObject {
	if s.byType == nil {
		s.byType, s.byID = map[string][]*plan.StateObject{}, map[string]map[string][]*plan.StateObject{}
		for _, object := range s.Plan.State.Objects {
			if !object.Data {
				s.byType[object.Type] = append(s.byType[object.Type], object)
			}
		}
	}
	return s.byType
}

// WithID returns the state's objects of a type that have an id.
func (s *Scene) WithID(resourceType, id string) []*plan.StateObject {
	if objects := s.ByType()[resourceType]; s.byID[resourceType] == nil {
		s.byID[resourceType] = map[string][]*plan.StateObject{}
		for _, object := range objects {
			key := object.Source.Field("id").Text()
			s.byID[resourceType][key] = append(s.byID[resourceType][key], object)
		}
	}
	return s.byID[resourceType][id]
}
