package answer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kgaudit/explore/llm"
	"kgaudit/jsonld/graph"
)

// Vectors are the embeddings of a graph's entities.
type Vectors struct {
	model    *llm.Client
	entities [][]float32
}

// Embedded lists the texts that Embed sends: each entity's name and the start of its prose, then the questions.
func Embedded(g *graph.Graph, questions []string) []string {
	const proseSize = 500
	texts := make([]string, len(g.Entities), len(g.Entities)+len(questions))
	for e := range g.Entities {
		texts[e] = oneLine(g.Entities[e].Name + " " + summaryOf(&g.Entities[e], proseSize))
	}
	return append(texts, questions...)
}

// Embed fetches a vector for each entity. The questions go in the same batches, which spares a call for each.
func Embed(ctx context.Context, model *llm.Client, g *graph.Graph, questions []string) (*Vectors, error) {
	vectors, err := model.Embed(ctx, Embedded(g, questions))
	if err != nil {
		return nil, err
	}
	return &Vectors{model, vectors[:len(g.Entities)]}, nil
}

// nearest returns the entities most like a question, best first.
func (v *Vectors) nearest(ctx context.Context, question string) ([]graph.EntityID, error) {
	const wanted = 16
	asked, err := v.model.Embed(ctx, []string{question})
	if err != nil {
		return nil, err
	}
	var alike []graph.EntityID
	likeness := make([]float64, len(v.entities))
	for e, vector := range v.entities {
		if likeness[e] = cosine(asked[0], vector); likeness[e] > 0 {
			alike = append(alike, graph.EntityID(e))
		}
	}
	slices.SortFunc(alike, func(a, b graph.EntityID) int { return cmp.Or(cmp.Compare(likeness[b], likeness[a]), cmp.Compare(a, b)) })
	return alike[:min(len(alike), wanted)], nil
}

// cosine is 0 if a vector is missing.
func cosine(a, b []float32) float64 {
	if len(a) != len(b) {
		return 0
	}
	var dot, aa, bb float32
	for i := range a {
		dot, aa, bb = dot+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	if dot == 0 {
		return 0
	}
	return float64(dot) / math.Sqrt(float64(aa)*float64(bb))
}
