package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress shows a bar on a terminal, and a line now and then in a log.
type progress struct {
	mutex    sync.Mutex
	bars     *mpb.Progress
	bar      *mpb.Bar
	stage    string
	lastLine time.Time
}

func newProgress() *progress {
	p := &progress{lastLine: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	}
	return p
}

func (p *progress) update(stage string, done, total int) {
	const logEvery = 10 * time.Second
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bars == nil {
		if total > 0 && time.Since(p.lastLine) > logEvery {
			p.lastLine = time.Now()
			fmt.Fprintf(os.Stderr, "%s: %d of %d\n", stage, done, total)
		}
		return
	}
	if stage != p.stage {
		p.dropBar()
		p.stage = stage
		if name := mpb.PrependDecorators(decor.Name(stage + " ")); total > 0 {
			p.bar = p.bars.AddBar(0, name, mpb.AppendDecorators(decor.CountersNoUnit("%d of %d")))
		} else {
			p.bar = p.bars.New(0, mpb.SpinnerStyle().PositionLeft(), name)
		}
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

// say prints a message above the bar.
func (p *progress) say(text string) {
	var out io.Writer = os.Stderr
	if p.bars != nil {
		out = p.bars
	}
	_, _ = fmt.Fprintln(out, printable(text))
}

func (p *progress) dropBar() {
	if p.bar != nil {
		p.bar.Abort(true)
	}
}

func (p *progress) finish() {
	if p.bars != nil {
		p.dropBar()
		p.bars.Wait()
	}
}
