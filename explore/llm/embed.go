package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	embeddingsPath = "embeddings"
	// With these two, a batch stays under OpenAI's limits for one input and for one request.
	embeddingBatch = 32
	embeddedRunes  = 2000
)

// EstimateEmbedding is the most that Embed costs.
func EstimateEmbedding(texts []string) Usage {
	return Usage{Calls: (len(texts) + embeddingBatch - 1) / embeddingBatch, InputTokens: EstimateTokens(strings.Join(texts, " "))}
}

// Embed returns a vector for the first 2,000 characters of each text. A blank text has a nil vector,
// as has one that the budget did not reach. Any other failure is an error, since a search over
// some of the vectors would mislead.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if c.endpoint.noEmbeddings {
		return nil, fmt.Errorf("%s serves no embeddings: name another provider's model for them", c.endpoint.name)
	}
	keys := make([]string, len(texts))
	var wanted []string
	for i, text := range texts {
		text = fmt.Sprintf("%.*s", embeddedRunes, strings.TrimSpace(text))
		keys[i] = c.storeKey(embeddingsPath, text)
		if _, ok := c.store.get(keys[i]); !ok && text != "" {
			wanted = append(wanted, text)
		}
	}
	slices.Sort(wanted)
	group, ctx := errgroup.WithContext(ctx)
	for batch := range slices.Chunk(slices.Compact(wanted), embeddingBatch) {
		group.Go(func() error { return c.embedBatch(ctx, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for i, key := range keys {
		found, _ := c.store.get(key)
		vectors[i] = found.Vector
	}
	return vectors, nil
}

func (c *Client) embedBatch(ctx context.Context, texts []string) error {
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.slots.Release(1)
	body, err := json.Marshal(struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{c.endpoint.model, texts})
	if err != nil {
		return err
	}
	result, err := c.pay(ctx, embeddingsPath, body, EstimateEmbedding(texts))
	if err != nil || result.outcome == OverBudget {
		return err
	}
	if result.outcome == Failed {
		return fmt.Errorf("no embeddings from %s: %s", c.endpoint.model, result.detail)
	}
	vectors, err := readVectors(result.body, len(texts))
	if err != nil {
		return fmt.Errorf("no embeddings from %s: %w", c.endpoint.model, err)
	}
	for i, vector := range vectors {
		if err := c.store.put(record{Key: c.storeKey(embeddingsPath, texts[i]), Vector: vector}); err != nil {
			return err
		}
	}
	return nil
}

func readVectors(body []byte, count int) ([][]float32, error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	var list struct{ Data []item }
	if json.Unmarshal(body, &list) != nil || len(list.Data) != count {
		return nil, errors.New("the response does not hold one vector for each text")
	}
	// The sort is stable for servers that leave the index out.
	slices.SortStableFunc(list.Data, func(a, b item) int { return a.Index - b.Index })
	vectors := make([][]float32, count)
	for i, item := range list.Data {
		if vectors[i] = item.Embedding; len(vectors[i]) == 0 || len(vectors[i]) != len(vectors[0]) {
			return nil, errors.New("the vectors are empty or differ in length")
		}
	}
	return vectors, nil
}
