package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"kgaudit/crawl/snapshot"
)

// partSize bounds the memory that a file takes on its way, however large it is.
const partSize = 4 << 20

// bundle names the files of one task: its inputs, or the audit that one job made.
type bundle struct {
	task string
	job  int64
}

// store saves local files, each under its slash-separated key.
func (b bundle) store(ctx context.Context, tx pgx.Tx, files map[string]string) error {
	buffer := make([]byte, partSize)
	for name, path := range files {
		if err := b.storeFile(ctx, tx, name, path, buffer); err != nil {
			return err
		}
	}
	return nil
}

func (b bundle) storeFile(ctx context.Context, tx pgx.Tx, name, path string, buffer []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for part := 0; ; part++ {
		size, err := io.ReadFull(file, buffer)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO kgaudit.file VALUES ($1, $2, $3, $4, $5)`, b.task, b.job, name, part, buffer[:size])
		if err != nil || size < len(buffer) {
			return err
		}
	}
}

// fetch writes the files into a folder, which must hold none of them yet.
func (b bundle) fetch(ctx context.Context, pool *pgxpool.Pool, dir string) error {
	rows, _ := pool.Query(ctx, `SELECT name, data FROM kgaudit.file WHERE task = $1 AND job = $2 ORDER BY name, part`, b.task, b.job)
	var name string
	var data []byte
	_, err := pgx.ForEachRow(rows, []any{&name, &data}, func() error {
		path, err := within(dir, name)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	})
	return err
}

// within places a name from the database in a folder, which it may not leave.
func within(dir, name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("the queue names a file outside its folder: %q", name)
	}
	return filepath.Join(dir, filepath.FromSlash(name)), nil
}

// filesIn lists an audit folder, for store.
func filesIn(dir string) (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != snapshot.LockName {
			files[name] = filepath.Join(dir, name)
		}
		return err
	})
}
