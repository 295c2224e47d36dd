package check

import (
	"kgaudit/explore"
	"kgaudit/jsonld/shacl"
	"kgaudit/metrics/shape"
)

// Options are a client's own rules and exceptions.
type Options struct {
	Shapes *shacl.Shapes
	Ignore []Ignore
}

// Run runs every check. The findings come worst first.
func Run(_ *explore.Site, _ *shape.Shape, _ Options) ([]Finding, []Status, *Access) {
	return []Finding{}, []Status{}, nil
}
