package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/portfolio"
	"kgaudit/report"
)

// Submitter has workers carry out tasks.
type Submitter struct {
	pool   *pgxpool.Pool
	client *river.Client[pgx.Tx]
	wait   time.Duration

	// mutex guards the last look at the queue, which all waiting tasks share.
	mutex      sync.Mutex
	looked     time.Time
	unfinished map[string]bool
	lookErr    error
	lastLife   time.Time
}

const lookEvery = 250 * time.Millisecond

// Open connects to a queue. Its tasks fail once no worker has been at work for as long as wait.
func Open(ctx context.Context, address string, wait time.Duration) (*Submitter, error) {
	pool, err := connect(ctx, address, 4)
	if err != nil {
		return nil, err
	}
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &Submitter{pool: pool, client: client, wait: wait, lastLife: time.Now()}, nil
}

// Close disconnects. Tasks that are still queued stay so, for a resumed run to collect.
func (s *Submitter) Close() { s.pool.Close() }

// Run is a portfolio.Runner.
func (s *Submitter) Run(ctx context.Context, task portfolio.Task) report.SiteOutcome {
	var outcome report.SiteOutcome
	err := s.submit(ctx, task)
	if err == nil {
		err = s.await(ctx, task.ID)
	}
	if err == nil {
		outcome, err = s.collect(ctx, task)
	}
	// This does nothing in an interrupted run. Workers clear out what no run comes back for.
	_, _ = s.pool.Exec(ctx, `DELETE FROM kgaudit.task WHERE id = $1`, task.ID)
	if err != nil {
		return portfolio.Failure(err)
	}
	return outcome
}

// submit queues a task, unless an interrupted run has.
func (s *Submitter) submit(ctx context.Context, task portfolio.Task) error {
	plan, files, err := pack(task.Plan)
	if err != nil {
		return job.Usage(err)
	}
	task.Plan = plan
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		added, err := tx.Exec(ctx, `INSERT INTO kgaudit.task (id, task) VALUES ($1, $2) ON CONFLICT DO NOTHING`, task.ID, task)
		if err != nil || added.RowsAffected() == 0 {
			return err
		}
		if err := (bundle{task: task.ID}).store(ctx, tx, files); err != nil {
			return err
		}
		return enqueue(ctx, s.client, tx, task.ID)
	})
}

// await returns once a task has its outcome. It outlasts a restart of the database.
func (s *Submitter) await(ctx context.Context, task string) (err error) {
	submitted := time.Now()
	every(ctx, lookEvery, func() bool {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.looked.Before(submitted) || time.Since(s.looked) >= lookEvery {
			s.look(ctx)
		}
		if s.lookErr == nil && !s.unfinished[task] {
			s.lastLife = time.Now()
			return false
		}
		if time.Since(s.lastLife) > s.wait {
			err = errors.Join(fmt.Errorf("no worker was at work for %s: start kgaudit worker on this queue", s.wait), s.lookErr)
		}
		return err == nil
	})
	return errors.Join(err, ctx.Err())
}

func (s *Submitter) look(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	s.looked, s.unfinished = time.Now(), map[string]bool{}
	rows, _ := s.pool.Query(ctx, `SELECT id, coalesce(alive_until > now(), false) FROM kgaudit.task WHERE outcome IS NULL`)
	var task string
	var atWork bool
	_, s.lookErr = pgx.ForEachRow(rows, []any{&task, &atWork}, func() error {
		if s.unfinished[task] = true; atWork {
			s.lastLife = s.looked
		}
		return nil
	})
}

// collect brings a finished task's audit into its folder, whole or not at all.
func (s *Submitter) collect(ctx context.Context, task portfolio.Task) (outcome report.SiteOutcome, err error) {
	audit := bundle{task: task.ID}
	err = s.pool.QueryRow(ctx, `SELECT job, outcome FROM kgaudit.task WHERE id = $1`, task.ID).Scan(&audit.job, &outcome)
	if err != nil || !outcome.Audited() {
		return outcome, err
	}
	aside := filepath.Join(filepath.Dir(task.Folder), ".incoming")
	if err := os.RemoveAll(aside); err != nil {
		return outcome, err
	}
	if err := audit.fetch(ctx, s.pool, aside); err != nil {
		return outcome, err
	}
	if err := os.RemoveAll(task.Folder); err != nil {
		return outcome, err
	}
	return outcome, os.Rename(aside, task.Folder)
}
