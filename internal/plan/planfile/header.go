package planfile

import (
	"google.golang.org/protobuf/encoding/protowire"
)

// Fields of the tfplan member that no engine numbers otherwise.
const (
	fieldTargets   = 5
	fieldExcludes  = 6 // OpenTofu only
	fieldBackend   = 13
	fieldVersion   = 14
	fieldMode      = 17
	fieldWorkspace = 3 // inside the backend
	modeDestroy    = 1
)

func (s *Saved) readHeader(message []byte) {
	eachField(message, func(number protowire.Number, content []byte) {
		switch number {
		case fieldTargets, fieldExcludes:
			s.Targeted = true
		case fieldVersion:
			s.EngineVersion = string(content)
		case fieldMode:
			s.Destroy = len(content) == 1 && content[0] == modeDestroy
		case fieldBackend:
			eachField(content, func(number protowire.Number, content []byte) {
				if number == fieldWorkspace {
					s.Workspace = string(content)
				}
			})
		}
	})
}

func eachField(message []byte, visit func(protowire.Number, []byte)) {
	for len(message) > 0 {
		number, kind, tagSize := protowire.ConsumeTag(message)
		if tagSize < 0 {
			return
		}
		size := protowire.ConsumeFieldValue(number, kind, message[tagSize:])
		if size < 0 {
			return
		}
		content := message[tagSize : tagSize+size]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		visit(number, content)
		message = message[tagSize+size:]
	}
}
