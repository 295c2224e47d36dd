// Package queue carries a portfolio's tasks to workers, and their audits back,
// through River on PostgreSQL.
//
// A row of kgaudit.task holds a task and, in the end, its outcome. Each try at
// it is one River job, and only the job that the row names may write to it: a
// worker that was given up for dead and comes back can change nothing.
package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"kgaudit/cmd/internal/job"
)

// schema holds all our tables and River's, apart from whatever else the database is used for.
const schema = "kgaudit"

const tables = `
CREATE TABLE IF NOT EXISTS kgaudit.task (
	id          text PRIMARY KEY,
	task        json NOT NULL,
	queued      timestamptz NOT NULL DEFAULT now(),
	job         bigint,
	tries       int NOT NULL DEFAULT 1,
	alive_until timestamptz,
	outcome     json
);
-- A task's inputs have job 0.
CREATE TABLE IF NOT EXISTS kgaudit.file (
	task text REFERENCES kgaudit.task ON DELETE CASCADE,
	job  bigint,
	name text,
	part int,
	data bytea NOT NULL,
	PRIMARY KEY (task, job, name, part)
)`

// try is the argument of a River job.
type try struct {
	Task string `json:"task"`
}

func (try) Kind() string { return "audit" }

// InsertOpts leaves every second try to takeOver, which makes it a new job.
func (try) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 1} }

// checkAddress never quotes the address. It refuses one in which a part of the
// password could be read as a host or database, as errors name those.
func checkAddress(address string) error {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return errors.New("--queue takes an address such as postgres://user@host/database")
	}
	login, _, hasLogin := strings.Cut(rest, "@")
	if _, err := url.Parse(address); err != nil || strings.Count(rest, "@") > 1 || hasLogin && strings.ContainsAny(login, "/?#") {
		return errors.New("the --queue address cannot be read: percent-encode any @ / ? # % or space in it, or give the password in PGPASSWORD")
	}
	return nil
}

// connect opens the database with room for so many connections, and makes the tables that it lacks.
func connect(ctx context.Context, address string, connections int) (*pgxpool.Pool, error) {
	if err := checkAddress(address); err != nil {
		return nil, job.Usage(err)
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, job.Usage(errors.New("the --queue address has a port, an option or a certificate file that cannot be used"))
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 15 * time.Second
	}
	config.MaxConns = int32(connections)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot open the queue: %w", err)
	}
	return pool, nil
}

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	// The transaction only holds a lock, for processes that start together.
	// River's migrations must each commit, so they use other connections.
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		var exists bool
		_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('kgaudit'))`)
		if err == nil {
			err = pool.QueryRow(ctx, `SELECT to_regnamespace('kgaudit') IS NOT NULL`).Scan(&exists)
		}
		// IF NOT EXISTS would ask for the right to create a schema even when there is one.
		if err == nil && !exists {
			_, err = pool.Exec(ctx, `CREATE SCHEMA kgaudit`)
		}
		if err == nil {
			_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		}
		if err == nil {
			_, err = pool.Exec(ctx, tables)
		}
		return err
	})
}

// enqueue starts a new try at a task.
func enqueue(ctx context.Context, client *river.Client[pgx.Tx], tx pgx.Tx, task string) error {
	inserted, err := client.InsertTx(ctx, tx, try{task}, nil)
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE kgaudit.task SET job = $2, alive_until = NULL WHERE id = $1`, task, inserted.Job.ID)
	}
	return err
}

// every calls step at an interval until it returns false or the context ends.
func every(ctx context.Context, interval time.Duration, step func() bool) {
	for step() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}
