package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"kgaudit/crawl/page"
)

// FileName is the name of the log inside an audit folder.
const FileName = "snapshot.bin"

// The log is a header line and then records. A record is a 4-byte length, a
// CRC-32C of what follows, a byte for its kind, and its fields. The version
// changes only when an older reader could no longer skip what is new.
const (
	magic      = "kgaudit snapshot "
	header     = magic + "1\n"
	frameSize  = 8
	sealedSize = frameSize + 1 + 8
)

// The kinds of record.
const (
	settingsRecord byte = iota + 1
	entryRecord
	summaryRecord
	// sealRecord ends a finished log, and holds the offset of its summary.
	sealRecord
)

var (
	// ErrUnfinished is returned by Load for a gathering that was interrupted.
	ErrUnfinished = errors.New("the audit is unfinished: run its command again to resume it")
	errDamaged    = errors.New("the snapshot is damaged: audit the source again")
)

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}

// record replaces the encoder's content with one framed record.
func (e *encoder) record(kind byte, write func(*encoder)) []byte {
	e.buf = append(e.buf[:0], 0, 0, 0, 0, 0, 0, 0, 0, kind)
	write(e)
	binary.LittleEndian.PutUint32(e.buf, uint32(len(e.buf)-frameSize))
	binary.LittleEndian.PutUint32(e.buf[4:], checksum(e.buf[frameSize:]))
	return e.buf
}

// Log reads the entries that a gathering had recorded when it was opened.
type Log struct {
	file     *os.File
	size     int64
	settings Settings
	entries  map[string]int64
}

// OpenLog opens the log of an earlier audit, finished or not.
func OpenLog(dir string) (*Log, error) {
	log, err := openForReading(dir)
	if err == nil {
		log.index()
	}
	return log, err
}

func openForReading(dir string) (*Log, error) {
	file, err := os.Open(filepath.Join(dir, FileName))
	if err != nil {
		return nil, fmt.Errorf("%s holds no audit: %w", dir, err)
	}
	log, err := newLog(file)
	if err != nil {
		file.Close()
	}
	return log, err
}

// newLog checks the header. A file that ends inside it counts as empty.
func newLog(file *os.File) (*Log, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := make([]byte, min(info.Size(), int64(len(header))))
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(header, string(start)):
		return &Log{file: file, size: info.Size()}, nil
	case strings.HasPrefix(string(start), magic):
		return nil, fmt.Errorf("%s was written by a newer kgaudit: upgrade to read it", file.Name())
	}
	return nil, fmt.Errorf("%s is not a kgaudit snapshot: choose another folder", file.Name())
}

// Close releases the file.
func (l *Log) Close() error { return l.file.Close() }

// Settings returns what the entries were gathered with.
func (l *Log) Settings() Settings { return l.settings }

// read returns the kind and fields of the record at an offset, using buf for
// room. The kind is 0 where no whole, sound record stands.
func (l *Log) read(offset int64, buf *[]byte) (kind byte, fields []byte) {
	var frame [frameSize]byte
	if _, err := l.file.ReadAt(frame[:], offset); err != nil {
		return 0, nil
	}
	size := int64(binary.LittleEndian.Uint32(frame[:]))
	if size == 0 || size > l.size-offset-frameSize {
		return 0, nil
	}
	*buf = slices.Grow((*buf)[:0], int(size))[:size]
	if _, err := l.file.ReadAt(*buf, offset+frameSize); err != nil || checksum(*buf) != binary.LittleEndian.Uint32(frame[4:]) {
		return 0, nil
	}
	return (*buf)[0], (*buf)[1:]
}

// index finds the entries, and returns the offset at which the last one ends.
func (l *Log) index() (end int64) {
	l.entries = map[string]int64{}
	var buf []byte
	var d decoder
	for end = int64(len(header)); ; end += frameSize + int64(len(buf)) {
		switch kind, fields := l.read(end, &buf); kind {
		case 0, summaryRecord:
			return end
		case settingsRecord:
			l.settings = d.settings(string(fields))
		case entryRecord:
			if id, key, _, ok := nextField(string(fields)); ok && id == 1 {
				l.entries[strings.Clone(key.text)] = end
			}
		}
	}
}

// Entry returns the entry under a key, or nil. It is safe for concurrent use.
func (l *Log) Entry(key string) *Entry {
	offset, found := l.entries[key]
	if !found {
		return nil
	}
	var buf []byte
	var d decoder
	kind, fields := l.read(offset, &buf)
	entry := d.entry(string(fields))
	if kind != entryRecord || d.damaged {
		return nil
	}
	entry.offset = offset
	return entry
}

// Load reads the finished snapshot in an audit folder.
func Load(dir string) (*Snapshot, error) {
	log, err := openForReading(dir)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	snapshot, err := log.load()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return snapshot, nil
}

func (l *Log) load() (*Snapshot, error) {
	var buf []byte
	kind, fields := l.read(l.size-sealedSize, &buf)
	if kind != sealRecord || len(fields) != 8 {
		return nil, ErrUnfinished
	}
	kind, fields = l.read(int64(binary.LittleEndian.Uint64(fields)), &buf)
	var d decoder
	snapshot, offsets := d.summary(string(fields))
	if kind != summaryRecord || d.damaged {
		return nil, errDamaged
	}
	if len(offsets) > 0 {
		snapshot.Pages = make([]*page.Page, len(offsets))
	}
	const batch = 256
	var group errgroup.Group
	group.SetLimit(8)
	for start := 0; start < len(offsets); start += batch {
		group.Go(func() error {
			var buf []byte
			for i := start; i < min(start+batch, len(offsets)); i++ {
				if snapshot.Pages[i] = l.page(offsets[i], &buf); snapshot.Pages[i] == nil {
					return errDamaged
				}
			}
			return nil
		})
	}
	return snapshot, group.Wait()
}

// page decodes only the page of the entry at an offset.
func (l *Log) page(offset int64, buf *[]byte) (p *page.Page) {
	kind, fields := l.read(offset, buf)
	var d decoder
	for id, v := range d.fields(string(fields)) {
		if id == entryPage {
			p = d.page(strings.Clone(v.text))
			break
		}
	}
	if kind != entryRecord || d.damaged {
		return nil
	}
	return p
}
