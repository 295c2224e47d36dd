package explore

import (
	"archive/zip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore/search"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

// A stored site is a zip archive of lists, each cut into gob streams of
// chunkSize items, which are read in parallel. A stream is written in messages of
// messageSize items, since gob's buffer is slow to grow and is not kept between streams.
const (
	storedFormat = 1
	chunkSize    = 2048
	messageSize  = 64
)

// ErrStale is returned for a site that another version stored, or that was
// stored from another snapshot.
var ErrStale = errors.New("the stored graph does not belong to this snapshot and version")

func stamp(snap *snapshot.Snapshot) string {
	version := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	return fmt.Sprint(storedFormat, " ", version, " ", snap.Taken.UnixNano(), " ", len(snap.Pages), " ", len(snap.Visits))
}

// Store writes what is slow to work out again of a site as Open returned it:
// its statements, graph and analysed texts.
func (s *Site) Store(w io.Writer) error {
	s.Walker()
	archive := zip.NewWriter(w)
	stems, texts, textAt := s.texts.Contents()
	d, g := s.Dataset, s.Graph
	return errors.Join(
		archive.SetComment(stamp(s.Snapshot)),
		writeList(archive, "terms", d.Terms.Len(), func(i int) rdf.Term { return d.Terms.Term(rdf.ID(i)) }),
		writeList(archive, "blocks", len(d.Documents), func(i int) []jsonld.Block { return d.Documents[i].Blocks }),
		writeSlice(archive, "entities", g.Entities), writeSlice(archive, "links", g.Links),
		writeSlice(archive, "subjects", g.Subjects), writeSlice(archive, "references", g.References),
		writeSlice(archive, "stems", stems), writeList(archive, "texts", texts, textAt),
		archive.Close(),
	)
}

func chunkName(list string, first int) string { return fmt.Sprint(list, "/", first) }

func writeSlice[T any](archive *zip.Writer, list string, items []T) error {
	return writeList(archive, list, len(items), func(i int) T { return items[i] })
}

func writeList[T any](archive *zip.Writer, list string, count int, item func(int) T) error {
	stream, err := newStream(archive, list+"/count")
	if err == nil {
		err = stream.Encode(count)
	}
	message := make([]T, 0, messageSize)
	for first := 0; first < count && err == nil; first += messageSize {
		if first%chunkSize == 0 {
			if stream, err = newStream(archive, chunkName(list, first)); err != nil {
				break
			}
		}
		message = message[:0]
		for i := first; i < min(count, first+messageSize); i++ {
			message = append(message, item(i))
		}
		err = stream.Encode(message)
	}
	return err
}

func newStream(archive *zip.Writer, name string) (*gob.Encoder, error) {
	w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	return gob.NewEncoder(w), err
}

// Restore returns the same site as Open, from what Store wrote.
func Restore(snap *snapshot.Snapshot, archive *zip.Reader) (*Site, error) {
	if archive.Comment != stamp(snap) {
		return nil, ErrStale
	}
	dataset, base := &jsonld.Dataset{}, newBase(snap)
	var g *graph.Graph
	var parts errgroup.Group
	parts.Go(func() error { return readDataset(archive, snap, dataset) })
	parts.Go(func() (err error) {
		g, err = readGraph(archive)
		return err
	})
	parts.Go(func() error {
		stems, stemsErr := readList[string](archive, "stems")
		texts, textsErr := readList[search.StoredText](archive, "texts")
		base.texts = search.RestoreCache(stems, texts)
		return errors.Join(stemsErr, textsErr)
	})
	if err := parts.Wait(); err != nil {
		return nil, err
	}
	return base.first(dataset, g), nil
}

func readDataset(archive *zip.Reader, snap *snapshot.Snapshot, d *jsonld.Dataset) error {
	terms, err := readList[rdf.Term](archive, "terms")
	if err != nil {
		return err
	}
	d.Terms = rdf.NewDictionaryFor(len(terms))
	for _, term := range terms {
		d.Terms.Intern(term)
	}
	blocks, err := readList[[]jsonld.Block](archive, "blocks")
	if err != nil {
		return err
	}
	for i, p := range snap.Pages {
		if i >= len(blocks) || len(blocks[i]) != len(p.Blocks) {
			return ErrStale
		}
		d.Documents = append(d.Documents, jsonld.Document{Page: p, Blocks: blocks[i]})
	}
	return nil
}

func readGraph(archive *zip.Reader) (*graph.Graph, error) {
	entities, entitiesErr := readList[graph.Entity](archive, "entities")
	links, linksErr := readList[graph.Link](archive, "links")
	subjects, subjectsErr := readList[graph.EntityID](archive, "subjects")
	references, referencesErr := readList[graph.Reference](archive, "references")
	if err := errors.Join(entitiesErr, linksErr, subjectsErr, referencesErr); err != nil {
		return nil, err
	}
	g := graph.New(entities, links)
	g.Subjects, g.References = subjects, references
	return g, nil
}

func readList[T any](archive *zip.Reader, list string) ([]T, error) {
	var count int
	err := readStream(archive, list+"/count", func(stream *gob.Decoder) error { return stream.Decode(&count) })
	if err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	var chunks errgroup.Group
	chunks.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < count; first += chunkSize {
		chunks.Go(func() error {
			return readStream(archive, chunkName(list, first), func(stream *gob.Decoder) error {
				for room := range slices.Chunk(items[first:min(count, first+chunkSize)], messageSize) {
					// gob fills a slice in place if it has the room.
					if err := stream.Decode(&room); err != nil {
						return err
					}
				}
				return nil
			})
		})
	}
	return items, chunks.Wait()
}

func readStream(archive *zip.Reader, name string, read func(*gob.Decoder) error) error {
	file, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := read(gob.NewDecoder(file)); err != nil {
		return err
	}
	// The checksum is tested at the end of the file.
	_, err = io.Copy(io.Discard, file)
	return err
}
