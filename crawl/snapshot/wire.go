package snapshot

import (
	"encoding/binary"
	"iter"
)

// A record is a run of fields, each a tag and a value. The tag holds the
// field's number and the shape of its value, so a reader can skip numbers that
// it does not know. Zero values are left out. A number is never reused.
const (
	shapeNumber = iota // a uvarint
	shapeText          // a uvarint length, then bytes
	shapeGroup         // a 4-byte length, then fields
	shapeBits   = 2
)

type encoder struct{ buf []byte }

func (e *encoder) tag(id, shape uint64) {
	e.buf = binary.AppendUvarint(e.buf, id<<shapeBits|shape)
}

func (e *encoder) number(id, n uint64) {
	if n != 0 {
		e.tag(id, shapeNumber)
		e.buf = binary.AppendUvarint(e.buf, n)
	}
}

func (e *encoder) int(id uint64, n int) { e.number(id, uint64(n)) }

func (e *encoder) flag(id uint64, set bool) {
	if set {
		e.number(id, 1)
	}
}

func (e *encoder) text(id uint64, s string) {
	if s != "" {
		e.item(id, s)
	}
}

// item writes one element of a list, even an empty one.
func (e *encoder) item(id uint64, s string) {
	e.tag(id, shapeText)
	e.buf = binary.AppendUvarint(e.buf, uint64(len(s)))
	e.buf = append(e.buf, s...)
}

func (e *encoder) items(id uint64, list []string) {
	for _, s := range list {
		e.item(id, s)
	}
}

func (e *encoder) group(id uint64, write func()) {
	e.tag(id, shapeGroup)
	e.buf = append(e.buf, 0, 0, 0, 0)
	start := len(e.buf)
	write()
	binary.LittleEndian.PutUint32(e.buf[start-4:], uint32(len(e.buf)-start))
}

// value is a decoded field. Its text is a slice of the record, so that a whole
// page costs one allocation for its strings.
type value struct {
	number uint64
	text   string
}

func (v value) int() int   { return int(v.number) }
func (v value) flag() bool { return v.number != 0 }

// decoder remembers whether any field was malformed.
type decoder struct{ damaged bool }

func (d *decoder) fields(data string) iter.Seq2[uint64, value] {
	return func(yield func(uint64, value) bool) {
		for data != "" {
			id, v, rest, ok := nextField(data)
			if !ok {
				d.damaged = true
				return
			}
			if data = rest; !yield(id, v) {
				return
			}
		}
	}
}

func nextField(data string) (id uint64, v value, rest string, ok bool) {
	tag, data, ok := uvarint(data)
	if !ok {
		return 0, v, "", false
	}
	id = tag >> shapeBits
	var size uint64
	switch tag & (1<<shapeBits - 1) {
	case shapeNumber:
		v.number, data, ok = uvarint(data)
	case shapeText:
		size, data, ok = uvarint(data)
	case shapeGroup:
		if ok = len(data) >= 4; ok {
			size, data = uint64(binary.LittleEndian.Uint32([]byte(data[:4]))), data[4:]
		}
	default:
		ok = false
	}
	if !ok || size > uint64(len(data)) {
		return 0, v, "", false
	}
	v.text = data[:size]
	return id, v, data[size:], true
}

func uvarint(data string) (n uint64, rest string, ok bool) {
	for i := 0; i < len(data) && i < binary.MaxVarintLen64; i++ {
		n |= uint64(data[i]&0x7f) << (7 * i)
		if data[i] < 0x80 {
			return n, data[i+1:], true
		}
	}
	return 0, "", false
}
