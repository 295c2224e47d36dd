package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// withProgram builds this checkout's kgaudit into a folder that lasts as long as use runs.
func withProgram(use func(program string) error) error {
	work, err := os.MkdirTemp("", "kgaudit-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := build(".", work, "./cmd/kgaudit"); err != nil {
		return err
	}
	return use(filepath.Join(work, "kgaudit"))
}

func build(module, into, packages string) error {
	command := exec.Command("go", "build", "-o", into+string(filepath.Separator), packages)
	command.Dir, command.Stderr = module, os.Stderr
	return command.Run()
}

// A timing is one run of a whole process.
type timing struct {
	wall, cpu time.Duration
	peakMiB   int64
}

func (t timing) String() string {
	return fmt.Sprintf("%.2f | %.2f | %d", t.wall.Seconds(), t.cpu.Seconds(), t.peakMiB)
}

// timed runs a command, with its output in a file. Linux counts the memory that
// this process has when it starts another as that one's too, so it is kept small.
func timed(output string, words []string, environment ...string) (timing, error) {
	stdout, err := os.Create(output)
	if err != nil {
		return timing{}, err
	}
	defer stdout.Close()
	var stderr bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stdout, command.Stderr, command.Env = stdout, &stderr, append(os.Environ(), environment...)
	start := time.Now()
	if err := command.Run(); err != nil {
		return timing{}, fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, stderr.Bytes())
	}
	wall, state := time.Since(start), command.ProcessState
	return timing{wall, state.UserTime() + state.SystemTime(), peakMiB(state)}, nil
}
