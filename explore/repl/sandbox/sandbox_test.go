package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

var roomy = Limits{Steps: 1_000_000, Time: time.Minute, Memory: 64 << 20, Output: 100}

func echo(call Call) ([]byte, error) {
	if len(call.Positional) == 0 {
		return nil, errors.New("nothing to echo")
	}
	return call.Positional[0], nil
}

func check(t *testing.T, box *Sandbox, program, want string) {
	t.Helper()
	outcome, err := box.Run(t.Context(), program, echo)
	if got := outcome.Output + "|" + outcome.Error; err != nil || !strings.Contains(got, want) || len(got) > 700 {
		t.Errorf("%.80s: got %.700q, %v; want %q", program, got, err, want)
	}
}

func TestProgramsShareVariables(t *testing.T) {
	box := New(roomy, []string{"echo"})
	defer box.Close()
	check(t, box, `rows = echo([{"n": 1, "s": "<é\x01>"}])`+"\nprint('got')\nrows", `got`+"\n"+`[{"n": 1, "s": "<é\x01>"}]|`)
	check(t, box, "rows.append(2)\necho()", "|program:2:5: echo: nothing to echo")
	check(t, box, "echo = 5", "|")
	check(t, box, "echo(len(rows))", "2|")
	check(t, box, "print(", "|program:1:7")
}

func TestHostileProgramsAreStopped(t *testing.T) {
	box := New(roomy, []string{"echo"})
	defer box.Close()
	const memory = "more than 64 MiB of memory"
	for _, c := range [][2]string{
		{"while True: pass", "more than 1000000 steps"},
		{"def f(): f()\nf()", "called recursively"},
		{`x = "a" * 1000000000`, memory},
		{`x = [0] * 1000000000`, memory},
		{"x = 'a'\nwhile True: x += x", memory},
		{"x = []\nwhile True: x.append('a' * 1000000)", memory},
		{"x = 'a' * 100000\nx.replace('a', x)", memory},
		{"x = [1]\nfor i in range(60): x = [x, x]\nstr(x)", memory},
		{"x = list(range(1000000000))", memory},
		{"for i in range(1000): print('é' * 1000)", "more bytes were cut"},
		{"fail('a' * 1000000)", "fail: aaa"},
		{"echo('a' * 1000000)", "over the limit"},
		{"x = []\nx.append(x)\necho(x)", "cycle"},
		{"x = " + strings.Repeat("(", 100000), "|program:1"},
		{`load("os", "open")`, "load not implemented"},
		{`open("notes.txt")`, "undefined: open"},
	} {
		check(t, box, c[0], c[1])
		check(t, box, "x = None\necho(7)", "7|")
	}
}

func TestAProgramMayUseHalfOfItsMemory(t *testing.T) {
	box := New(roomy, nil)
	defer box.Close()
	check(t, box, "x = 'a' * 32000000\nlen(x)", "32000000|")
}

func TestOneEndlessStepIsStopped(t *testing.T) {
	// Hashing this tuple takes 2^60 steps of Go's, and one of Starlark's.
	const program = "x = (1,)\nfor i in range(60): x = (x, x)\n{x: 1}"
	limits := roomy
	limits.Time = 300 * time.Millisecond
	box := New(limits, nil)
	defer box.Close()
	check(t, box, program, fmt.Sprint("ran for more than ", limits.Time))

	box = New(roomy, nil)
	defer box.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := box.Run(ctx, program, echo); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
