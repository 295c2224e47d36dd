// Package sandbox runs a model's Starlark programs, one after another and with
// shared variables, under limits of steps, time, memory and output.
//
// Starlark can reach no file or network, but it counts only steps, and a single
// step can take any time or memory. So programs run in a second process, which
// can be ended: this executable again, with no environment.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// Limits hold for each program.
type Limits struct {
	Steps uint64
	// Time counts the program's own work, and not that of the functions it calls.
	Time time.Duration
	// Memory and Output are in bytes. Memory includes earlier programs' variables.
	Memory uint64
	Output int
}

// Call is a program's call of one of the host's functions. Arguments are JSON.
type Call struct {
	Function   string
	Positional []json.RawMessage
	Named      map[string]json.RawMessage
}

// Outcome is how a program ended.
type Outcome struct {
	// Output is what it printed, and then the value of its last line.
	Output string
	// Error is the program's fault, or the limit that stopped it.
	Error string
}

// The host sends a job, and then a reply to each call. The interpreter sends calls, and then an outcome.
type (
	job struct {
		Program   string
		Functions []string
		Limits    Limits
	}
	reply struct {
		Value json.RawMessage
		Error string
	}
	report struct {
		Call    *Call
		Outcome Outcome
	}
)

// Sandbox is one set of variables.
type Sandbox struct {
	limits    Limits
	functions []string

	process *exec.Cmd
	input   io.Writer
	output  *json.Decoder
}

// New returns a sandbox whose programs may call the named functions. It must be closed.
func New(limits Limits, functions []string) *Sandbox {
	return &Sandbox{limits: limits, functions: functions}
}

func (s *Sandbox) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(self)
	// The second thread is for the watch on memory. Without the last, glibc reserves 64 MiB of the limit for each thread.
	process.Env = []string{interpreterVariable + "=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1"}
	if s.input, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.output = process, json.NewDecoder(output)
	return nil
}

// Run runs a program, and passes its calls to serve, whose error ends it. Run's
// own error means that no program can be run.
func (s *Sandbox) Run(ctx context.Context, program string, serve func(Call) ([]byte, error)) (Outcome, error) {
	if s.process == nil {
		if err := s.start(); err != nil {
			return Outcome{}, fmt.Errorf("cannot start the interpreter: %w", err)
		}
	}
	process := s.process.Process
	kill := func() { _ = process.Kill() }
	defer context.AfterFunc(ctx, kill)()

	message, _ := json.Marshal(job{program, s.functions, s.limits})
	for left := s.limits.Time; ; {
		var got report
		began, timer := time.Now(), time.AfterFunc(left, kill)
		_, err := s.input.Write(message)
		if err == nil {
			err = s.output.Decode(&got)
		}
		late := !timer.Stop()
		left -= time.Since(began)
		if late || err != nil || ctx.Err() != nil {
			s.Close()
			// Short of the time limit, an interpreter ends only for want of memory, by its own watch or the system's.
			reason := fmt.Sprintf("it needed more than %d MiB of memory", s.limits.Memory>>20)
			if late {
				reason = fmt.Sprintf("it ran for more than %s", s.limits.Time)
			}
			return Outcome{Error: "the program was stopped, as " + reason + ". All variables are lost."}, ctx.Err()
		}
		if got.Call == nil {
			return got.Outcome, nil
		}
		var answer reply
		if answer.Value, err = serve(*got.Call); err != nil {
			answer = reply{Error: err.Error()}
		}
		if message, err = json.Marshal(answer); err != nil {
			s.Close()
			return Outcome{}, errors.New("a function's result is not JSON")
		}
	}
}

// Close ends the interpreter and drops the variables.
func (s *Sandbox) Close() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
