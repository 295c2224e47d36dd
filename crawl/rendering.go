package crawl

import (
	"context"
	"errors"
	"net/http"

	"kgaudit/crawl/snapshot"
)

type renderer struct{}

func startRenderer(context.Context, *crawler) (*renderer, error) {
	return nil, errors.New("rendering is not available yet")
}
func (*renderer) close()                                                         {}
func (*renderer) complete(context.Context, *snapshot.Entry, http.Header, []byte) {}
