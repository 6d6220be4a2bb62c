package planjson

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/s2"
)

// plainBytes is how much of a state is kept as it is. Compressing pays only past it.
const plainBytes = 1 << 20

// shelf keeps the JSON of a state's objects, which is most of what a large plan
// costs in memory. Objects of one type are much alike, so the first is the dictionary for the rest.
type shelf struct {
	bytes        int
	dictionaries map[string]*s2.Dict
	buffer       []byte
}

// shelved is one object's JSON, compressed if it has a dictionary.
type shelved struct {
	data       []byte
	dictionary *s2.Dict
}

// keep takes a copy.
func (s *shelf) keep(resourceType string, object []byte) shelved {
	if s.bytes += len(object); s.bytes <= plainBytes {
		return shelved{data: bytes.Clone(object)}
	}
	dictionary := s.dictionaries[resourceType]
	if dictionary == nil {
		if s.dictionaries == nil {
			s.dictionaries = map[string]*s2.Dict{}
		}
		kept := bytes.Clone(object)
		// It is nil for an object that is too short to be one.
		s.dictionaries[resourceType] = s2.MakeDict(kept, nil)
		return shelved{data: kept}
	}
	s.buffer = dictionary.Encode(s.buffer[:cap(s.buffer)], object)
	return shelved{bytes.Clone(s.buffer), dictionary}
}

var unpacked = sync.Pool{New: func() any { return new([]byte) }}

// open lends the JSON to read.
func (s shelved) open(read func(object []byte)) {
	if s.dictionary == nil {
		read(s.data)
		return
	}
	buffer := unpacked.Get().(*[]byte)
	defer unpacked.Put(buffer)
	// The only error is damaged data, and keep wrote these.
	*buffer, _ = s.dictionary.Decode(*buffer, s.data)
	read(*buffer)
}
