package report

import (
	"cmp"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"kgaudit/metrics"
	"kgaudit/metrics/stats"
)

// chart is a bar chart, described once. The "chart" template draws it as text
// and SVG bars, and Option gives the same figures to ECharts.
type chart struct {
	// Title is the question that the chart answers.
	Title string
	// Series names the bars of a row, where there are several.
	Series []string
	Rows   []chartRow
	// Unit is "%" for an axis that ends at 100. Without one, it ends at Max or
	// the largest value.
	Unit string
	Max  float64
	// Columns stands the bars upright, for a few short labels in order.
	Columns bool
	Note    string
}

type chartRow struct {
	Label, Hint string
	Bars        []bar
}

// tone is a CSS class that colours a thing by what it means.
type tone string

const (
	good    tone = "good"
	fair    tone = "fair"
	poor    tone = "poor"
	neutral tone = "neutral"
)

type bar struct {
	// Low and High bound an interval, if they differ.
	Value, Low, High float64
	// Text is the value as printed, and Detail what stands after it.
	Text, Detail string
	// Tone is empty for the colour of the bar's series.
	Tone tone
}

// rateBar is a proportion with its count and interval, for a chart whose unit is "%".
func rateBar(r *stats.Rate) bar {
	if r == nil {
		return bar{Text: notApplicable}
	}
	return bar{Value: 100 * r.Value, Low: 100 * r.Low, High: 100 * r.High, Text: share(r), Detail: tally(r)}
}

func countBar(count int) bar { return bar{Value: float64(count), Text: number(count)} }

func (b bar) toned(t tone) bar {
	b.Tone = t
	return b
}

func (c *chart) add(label, hint string, bars ...bar) {
	c.Rows = append(c.Rows, chartRow{clip(80, label), hint, bars})
}

func (c *chart) addCounts(counts []metrics.Count) {
	for _, count := range counts {
		c.add(count.Label, "", countBar(count.Count))
	}
}

func (c *chart) top() float64 {
	if c.Unit == "%" {
		return 100
	}
	top := c.Max
	for _, row := range c.Rows {
		for _, b := range row.Bars {
			top = max(top, b.Value)
		}
	}
	return cmp.Or(top, 1)
}

// Draw returns a row's bars with their numbers. Lengths are percentages, so a
// bar fits any width while the text keeps its size.
func (c *chart) Draw(row chartRow) template.HTML {
	var svg strings.Builder
	scale := 100 / c.top()
	for i, b := range row.Bars {
		length, low, high := b.Value*scale, b.Low*scale, b.High*scale
		if length > 0 {
			length = max(length, 0.8)
		}
		class := cmp.Or(string(b.Tone), fmt.Sprint("series-", i))
		shape := fmt.Sprintf(`width="%.1f%%" height="100%%"`, length)
		whisker := fmt.Sprintf(`x1="%.1f%%" x2="%.1f%%" y1="50%%" y2="50%%"`, low, high)
		if c.Columns {
			shape = fmt.Sprintf(`y="%.1f%%" height="%.1f%%" width="100%%"`, 100-length, length)
			whisker = fmt.Sprintf(`y1="%.1f%%" y2="%.1f%%" x1="50%%" x2="50%%"`, 100-low, 100-high)
		}
		fmt.Fprintf(&svg, `<div class="bar %s"><svg aria-hidden="true" width="200" height="12"><rect %s/>`, class, shape)
		if low != high {
			fmt.Fprintf(&svg, `<line %s/>`, whisker)
		}
		svg.WriteString(`</svg><span>`)
		if len(c.Series) > 1 {
			fmt.Fprintf(&svg, `<span class="unseen">%s: </span>`, template.HTMLEscapeString(c.Series[i]))
		}
		fmt.Fprintf(&svg, `<b>%s</b> <small>%s</small></span></div>`, template.HTMLEscapeString(b.Text), template.HTMLEscapeString(b.Detail))
	}
	return template.HTML(svg.String())
}

// Option is the chart as ECharts takes it, in JSON.
func (c *chart) Option() (string, error) {
	var labels []string
	series := make([][]opts.BarData, max(1, len(c.Series)))
	for _, row := range c.Rows {
		labels = append(labels, row.Label)
		for i, b := range row.Bars {
			data := opts.BarData{Value: math.Round(10*b.Value) / 10}
			if b.Text == notApplicable {
				data.Value = "-"
			}
			series[i] = append(series[i], data)
		}
	}
	drawing := charts.NewBar()
	drawing.SetGlobalOptions(
		charts.WithGridOpts(opts.Grid{Left: "8", Right: "48", Top: "32", Bottom: "8", ContainLabel: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(len(c.Series) > 1)}),
	)
	values := &opts.AxisLabel{Show: opts.Bool(true), Formatter: "{value}"}
	// Left to itself, ECharts would stretch 3% over the whole axis.
	top := any(nil)
	if c.Unit == "%" {
		values.Formatter, top = "{value}%", 100
	}
	beside := opts.Label{Show: opts.Bool(true), Position: "right", Formatter: "{c}" + c.Unit}
	drawing.SetXAxis(labels)
	if c.Columns {
		drawing.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{AxisLabel: values, Max: top}))
		beside.Position = "top"
	} else {
		drawing.XYReversal().SetGlobalOptions(charts.WithXAxisOpts(opts.XAxis{Type: "value", AxisLabel: values, Max: top}),
			charts.WithYAxisOpts(opts.YAxis{Type: "category", Inverse: opts.Bool(true)}))
	}
	for i, data := range series {
		name := ""
		if i < len(c.Series) {
			name = c.Series[i]
		}
		drawing.AddSeries(name, data, charts.WithLabelOpts(beside))
	}
	drawing.Validate()
	option, err := json.Marshal(drawing.JSON(), json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsonv1.OmitEmptyWithLegacySemantics(true))
	return string(option), err
}

// gauge is a score out of 100 drawn as a ring.
type gauge struct {
	Score *int
	Tone  tone
}

func newGauge(score *int) gauge {
	switch {
	case score == nil:
		return gauge{nil, neutral}
	case *score >= 80:
		return gauge{score, good}
	case *score >= 50:
		return gauge{score, fair}
	}
	return gauge{score, poor}
}
