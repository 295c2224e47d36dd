package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	starlarkjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

const (
	interpreterVariable = "KGAUDIT_INTERPRETER"
	maxArgumentBytes    = 256 << 10
	maxErrorBytes       = 500
)

// Any program that imports this package, a test included, can thus be its own interpreter.
func init() {
	if os.Getenv(interpreterVariable) != "" {
		interpret()
	}
}

type interpreter struct {
	messages chan json.RawMessage
	host     *json.Encoder
	globals  starlark.StringDict
}

// interpret serves the host, and never returns.
func interpret() {
	in := &interpreter{messages: make(chan json.RawMessage), host: json.NewEncoder(os.Stdout)}
	// Reading goes on beside any program, so that the process ends when its host does.
	go func() {
		for decoder := json.NewDecoder(os.Stdin); ; {
			var message json.RawMessage
			if decoder.Decode(&message) != nil {
				os.Exit(0)
			}
			in.messages <- message
		}
	}()
	for {
		var next job
		if json.Unmarshal(<-in.messages, &next) != nil {
			os.Exit(1)
		}
		if in.globals == nil {
			in.globals = starlark.StringDict{}
			confine(next.Limits.Memory)
			go watchMemory(next.Limits.Memory)
		}
		outcome := in.run(next)
		// A quick program may end between two looks of the watch.
		exitIfOver(next.Limits.Memory)
		_ = in.host.Encode(report{Outcome: outcome})
	}
}

// watchMemory ends the process once it holds too much. A huge value is counted as soon as it is reserved, which is
// before most of it has been filled.
func watchMemory(limit uint64) {
	debug.SetMemoryLimit(int64(limit / 2))
	for range time.Tick(2 * time.Millisecond) {
		exitIfOver(limit)
	}
}

func exitIfOver(limit uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > limit {
		os.Exit(1)
	}
}

func (in *interpreter) run(j job) Outcome {
	// An earlier program may have used a function's name for a variable.
	for _, name := range j.Functions {
		in.globals[name] = starlark.NewBuiltin(name, in.callHost)
	}
	var output strings.Builder
	printed := 0
	thread := &starlark.Thread{
		Print: func(_ *starlark.Thread, text string) {
			printed += len(text) + 1
			if room := j.Limits.Output - output.Len(); room > 0 {
				output.WriteString(text[:min(len(text), room)] + "\n")
			}
		},
		OnMaxSteps: func(thread *starlark.Thread) {
			thread.Cancel(fmt.Sprintf("the program took more than %d steps", j.Limits.Steps))
		},
	}
	thread.SetMaxExecutionSteps(j.Limits.Steps)
	err := in.execute(thread, j.Program)
	outcome := Outcome{Output: strings.ToValidUTF8(strings.TrimSpace(output.String()), "")}
	if cut := printed - output.Len(); cut > 0 {
		outcome.Output += fmt.Sprintf("\n[%d more bytes were cut: print less]", cut)
	}
	if err != nil {
		outcome.Error = explain(err)
	}
	return outcome
}

// execute prints the value of a last line that is an expression, as a prompt would.
func (in *interpreter) execute(thread *starlark.Thread, program string) error {
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	file, err := options.Parse("program", program, 0)
	if err != nil || len(file.Stmts) == 0 {
		return err
	}
	const lastValue = "_"
	last := &file.Stmts[len(file.Stmts)-1]
	expression, shows := (*last).(*syntax.ExprStmt)
	if shows {
		start := syntax.Start(expression)
		*last = &syntax.AssignStmt{OpPos: start, Op: syntax.EQ, LHS: &syntax.Ident{NamePos: start, Name: lastValue}, RHS: expression.X}
	}
	if err := starlark.ExecREPLChunk(file, thread, in.globals); err != nil {
		return err
	}
	if value := in.globals[lastValue]; shows && value != starlark.None {
		thread.Print(thread, value.String())
	}
	return nil
}

func explain(err error) string {
	text := err.Error()
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for i := range failure.CallStack {
			if at := failure.CallStack.At(i).Pos; at.Line > 0 {
				text = fmt.Sprintf("%s: %.*s", at, maxErrorBytes, failure.Msg)
				break
			}
		}
	}
	return fmt.Sprintf("%.*s", maxErrorBytes, text)
}

func (in *interpreter) callHost(thread *starlark.Thread, function *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	call := Call{Function: function.Name(), Named: map[string]json.RawMessage{}}
	size := 0
	encode := func(value starlark.Value) (json.RawMessage, error) {
		encoded, err := starlark.Call(thread, starlarkjson.Module.Members["encode"], starlark.Tuple{value}, nil)
		text, _ := starlark.AsString(encoded)
		if size += len(text); size > maxArgumentBytes {
			err = fmt.Errorf("the arguments of %s are over the limit of %d KiB", call.Function, maxArgumentBytes>>10)
		} else if err == nil && !json.Valid([]byte(text)) {
			err = fmt.Errorf("an argument of %s is not plain data", call.Function)
		}
		if err != nil {
			return nil, err
		}
		return json.RawMessage(text), nil
	}
	for _, value := range positional {
		text, err := encode(value)
		if err != nil {
			return nil, err
		}
		call.Positional = append(call.Positional, text)
	}
	for _, pair := range named {
		name, _ := starlark.AsString(pair[0])
		size += len(name)
		text, err := encode(pair[1])
		if err != nil {
			return nil, err
		}
		call.Named[name] = text
	}
	var answer reply
	if err := in.host.Encode(report{Call: &call}); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(<-in.messages, &answer); err != nil {
		return nil, err
	}
	if answer.Error != "" {
		return nil, fmt.Errorf("%s: %s", call.Function, answer.Error)
	}
	return starlark.Call(thread, starlarkjson.Module.Members["decode"], starlark.Tuple{starlark.String(answer.Value)}, nil)
}
