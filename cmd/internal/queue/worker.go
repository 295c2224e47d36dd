package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/portfolio"
	"kgaudit/report"
)

// Worker carries out the tasks in a queue.
type Worker struct {
	Runner portfolio.Runner
	// Parallel is how many tasks it takes at once.
	Parallel int
	// Takeover is how long it may be silent before another worker takes its tasks.
	Takeover time.Duration
	Log      *slog.Logger

	pool   *pgxpool.Pool
	client *river.Client[pgx.Tx]
}

const (
	// maxTries keeps a site that ends its worker, as by using up its memory, from ending them all.
	maxTries = 3
	// keepFor is how long a task waits to be collected.
	keepFor = 7 * 24 * time.Hour
	// beats is how many signs of life a worker gives within Takeover.
	beats = 6
)

// Serve works until the context ends, and then hands its tasks back.
func (w *Worker) Serve(ctx context.Context, address string) (err error) {
	// Each task may be saving files and giving a sign of life at once. The rest are River's.
	if w.pool, err = connect(ctx, address, 2*w.Parallel+4); err != nil {
		return err
	}
	defer w.pool.Close()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(w.work))
	// River tells a dead worker by the age of its job, which would limit how long
	// an audit may take. So jobs have no time limit, and takeOver goes by signs of life.
	w.client, err = river.NewClient(riverpgxv5.New(w.pool), &river.Config{
		Schema: schema, Workers: workers, JobTimeout: -1, Logger: slog.New(warningsOnly{w.Log.Handler()}),
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: w.Parallel}},
	})
	if err != nil {
		return err
	}
	if err := w.client.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	w.Log.Info("waiting for sites")
	every(ctx, w.Takeover/beats, func() bool {
		if err := w.takeOver(ctx); err != nil && ctx.Err() == nil {
			w.Log.Warn("cannot look for abandoned sites", "error", err)
		}
		return true
	})
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer cancel()
	return w.client.StopAndCancel(stopping)
}

// warningsOnly keeps River's routine lines out of the log.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

var errNotOurs = errors.New("the site was withdrawn, or given to another worker")

func (w *Worker) work(ctx context.Context, j *river.Job[try]) error {
	audit := bundle{j.Args.Task, j.ID}
	var task portfolio.Task
	err := w.pool.QueryRow(ctx, `SELECT task FROM kgaudit.task WHERE id = $1 AND job = $2 AND outcome IS NULL`, audit.task, audit.job).Scan(&task)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err == nil {
		held, release := context.WithCancelCause(ctx)
		defer release(nil)
		go func() { release(w.hold(held, audit)) }()
		if err = w.carryOut(held, task, audit); err != nil {
			w.Log.Warn("gave up", "site", task.Name, "error", errors.Join(err, context.Cause(held)))
		}
	}
	if err != nil && ctx.Err() != nil {
		// The worker is stopping, which is not the site's fault and costs it no try.
		return river.JobSnooze(0)
	}
	return err
}

// hold gives signs of life, and returns when the task may be another worker's.
func (w *Worker) hold(ctx context.Context, audit bundle) (err error) {
	expires := time.Now().Add(w.Takeover)
	every(ctx, w.Takeover/beats, func() bool {
		ctx, cancel := context.WithDeadline(ctx, expires)
		defer cancel()
		sent := time.Now()
		renewed, failed := w.pool.Exec(ctx, `UPDATE kgaudit.task SET alive_until = now() + $3 WHERE id = $1 AND job = $2`, audit.task, audit.job, w.Takeover)
		switch {
		case failed == nil && renewed.RowsAffected() == 0:
			err = errNotOurs
		case failed == nil:
			expires = sent.Add(w.Takeover)
		case time.Now().After(expires):
			err = fmt.Errorf("lost touch with the queue: %w", failed)
		}
		return err == nil
	})
	return err
}

func (w *Worker) carryOut(ctx context.Context, task portfolio.Task, audit bundle) error {
	w.Log.Info("started", "site", task.Name)
	dir, err := os.MkdirTemp("", "kgaudit-worker-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(bundle{task: audit.task}.fetch(ctx, w.pool, dir), unpack(&task.Plan, dir)); err != nil {
		return err
	}
	task.Folder = filepath.Join(dir, "audit")
	var outcome report.SiteOutcome
	if err := admit(&task.Plan); err != nil {
		outcome = portfolio.Failure(job.Usage(err))
	} else {
		outcome = w.Runner(ctx, task)
	}
	var files map[string]string
	if outcome.Audited() {
		if files, err = filesIn(task.Folder); err != nil {
			return err
		}
	}
	// An audit that the context cut short gets no further than this.
	err = pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) error {
		if err := audit.store(ctx, tx, files); err != nil {
			return err
		}
		return finish(ctx, tx, audit, outcome)
	})
	if err == nil {
		w.Log.Info("finished", "site", task.Name, "status", outcome.Status)
	}
	return err
}

func finish(ctx context.Context, tx pgx.Tx, audit bundle, outcome report.SiteOutcome) error {
	written, err := tx.Exec(ctx, `UPDATE kgaudit.task SET outcome = $3 WHERE id = $1 AND job = $2 AND outcome IS NULL`, audit.task, audit.job, outcome)
	if err == nil && written.RowsAffected() == 0 {
		return errNotOurs
	}
	return err
}

// abandoned finds tasks whose job ended without an outcome, or whose worker fell silent.
const abandoned = `
SELECT t.id, t.job, t.tries, t.task->>'name', coalesce(j.errors[cardinality(j.errors)]->>'error', 'it fell silent')
FROM kgaudit.task t LEFT JOIN kgaudit.river_job j ON j.id = t.job
WHERE t.outcome IS NULL AND (j.id IS NULL OR j.finalized_at IS NOT NULL
	OR j.state = 'running' AND now() > CASE WHEN t.alive_until > j.attempted_at THEN t.alive_until ELSE j.attempted_at + $1 END)
FOR NO KEY UPDATE OF t SKIP LOCKED`

// takeOver queues abandoned tasks anew, and clears out those that nobody collected.
func (w *Worker) takeOver(ctx context.Context) error {
	type lost struct {
		Task        string
		Job         int64
		Tries       int
		Site, Cause string
	}
	err := pgx.BeginFunc(ctx, w.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, abandoned, w.Takeover)
		tasks, err := pgx.CollectRows(rows, pgx.RowToStructByPos[lost])
		if err != nil {
			return err
		}
		for _, t := range tasks {
			w.Log.Warn("a worker did not finish", "site", t.Site, "try", t.Tries, "cause", t.Cause)
			if _, err := w.client.JobCancelTx(ctx, tx, t.Job); err != nil && !errors.Is(err, river.ErrNotFound) {
				return err
			}
			if t.Tries >= maxTries {
				err = finish(ctx, tx, bundle{t.Task, t.Job}, portfolio.Failure(fmt.Errorf("%d workers in turn did not finish this site; of the last: %s", t.Tries, t.Cause)))
			} else if _, err = tx.Exec(ctx, `UPDATE kgaudit.task SET tries = tries + 1 WHERE id = $1`, t.Task); err == nil {
				err = enqueue(ctx, w.client, tx, t.Task)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		_, err = w.pool.Exec(ctx, `DELETE FROM kgaudit.task WHERE queued < now() - $1::interval`, keepFor)
	}
	return err
}
