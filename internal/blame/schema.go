package blame

import (
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

type schemaKey struct {
	provider, resourceType string
	base                   *facts.Base
}

func (j *judge) schema(o *facts.Object) cause.Schema {
	key := schemaKey{o.Change.Provider, o.Type(), o.Base}
	schema, known := j.schemas[key]
	if !known {
		schema = j.probes.Of(o)
		j.schemas[key] = schema
	}
	return schema
}

// hideBySchema marks what the provider calls sensitive and the plan does not, as
// with engines before 0.15. It comes after all verdicts, which must not depend on it.
func (j *judge) hideBySchema(judgements []*Judgement) {
	for _, judged := range judgements {
		schema := j.schema(j.scene.Object(judged.Change))
		if !schema.IsKnown() {
			continue
		}
		for i := range judged.Attributes {
			a := &judged.Attributes[i]
			a.Before, a.After = schema.Hide(a.Path, a.Before), schema.Hide(a.Path, a.After)
		}
		for _, side := range []plan.Value{judged.Change.Before, judged.Change.After} {
			judged.SchemaSecrets = append(judged.SchemaSecrets, secret.Marked(schema.Hide(nil, side))...)
		}
	}
}
