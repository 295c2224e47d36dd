package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kgaudit/metrics"
)

// typeMap is the commonest types on a ring, in a drawing of 640 by 400.
type typeMap struct {
	Nodes  []typeNode
	Arrows []arrow
}

type typeNode struct {
	Name         string
	Count        int
	X, Y, Radius float64
	// LabelX, LabelY and Anchor put the name outside the ring.
	LabelX, LabelY float64
	Anchor         string
	angle          float64
}

type arrow struct {
	Path  string
	Width float64
	Title string
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

func newTypeMap(a *metrics.Atlas) typeMap {
	const mostTypes, centreX, centreY, spreadX, spreadY = 10, 320, 200, 165, 130
	var m typeMap
	types := first(a.Types, mostTypes)
	for i, t := range types {
		angle := math.Pi + 2*math.Pi*float64(i)/float64(len(types))
		cos, sin := math.Cos(angle), math.Sin(angle)
		n := typeNode{Name: clip(20, t.Label), Count: t.Count, X: tenths(centreX + spreadX*cos), Y: tenths(centreY + spreadY*sin), Anchor: "middle", angle: angle}
		n.Radius = tenths(max(5, 28*math.Sqrt(float64(t.Count)/float64(max(1, types[0].Count)))))
		n.LabelX, n.LabelY = n.X, tenths(n.Y+math.Copysign(n.Radius+20, sin)-2)
		if math.Abs(cos) > 0.4 {
			n.LabelX, n.LabelY, n.Anchor = tenths(n.X+math.Copysign(n.Radius+8, cos)), n.Y-3, "start"
			if cos < 0 {
				n.Anchor = "end"
			}
		}
		m.Nodes = append(m.Nodes, n)
	}
	// One arrow stands for all the properties between two types.
	var pairs [][2]int
	counts, titles, heaviest := map[[2]int]int{}, map[[2]int]string{}, 1
	find := func(name string) int {
		return slices.IndexFunc(types, func(t metrics.Count) bool { return t.Label == name })
	}
	for _, link := range a.TypeLinks {
		pair := [2]int{find(link.From), find(link.To)}
		if min(pair[0], pair[1]) < 0 {
			continue
		}
		if counts[pair] == 0 {
			pairs = append(pairs, pair)
		}
		counts[pair] += link.Count
		titles[pair] += fmt.Sprintf("\n%s: %s", clip(80, link.Property), number(link.Count))
		heaviest = max(heaviest, counts[pair])
	}
	for _, pair := range pairs {
		from, to := m.Nodes[pair[0]], m.Nodes[pair[1]]
		m.Arrows = append(m.Arrows, arrow{curve(from, to), tenths(1 + 4*math.Sqrt(float64(counts[pair])/float64(heaviest))), from.Name + " → " + to.Name + titles[pair]})
	}
	return m
}

// curve is an SVG path between the rims of two nodes. It bows to one side, so
// that the arrow back does not cover it; a link within one type loops inwards.
func curve(from, to typeNode) string {
	const arrowhead, bow, loop = 10, 0.12, 52
	rim := func(n typeNode, angle, gap float64) string {
		return fmt.Sprintf("%.1f %.1f", n.X+(n.Radius+gap)*math.Cos(angle), n.Y+(n.Radius+gap)*math.Sin(angle))
	}
	if from == to {
		out, back := from.angle+math.Pi-0.6, from.angle+math.Pi+0.6
		return "M" + rim(from, out, 2) + "C" + rim(from, out, loop) + " " + rim(from, back, loop) + " " + rim(from, back, arrowhead)
	}
	x, y := (from.X+to.X)/2-bow*(to.Y-from.Y), (from.Y+to.Y)/2+bow*(to.X-from.X)
	return fmt.Sprintf("M%sQ%.1f %.1f %s", rim(from, math.Atan2(y-from.Y, x-from.X), 2), x, y, rim(to, math.Atan2(y-to.Y, x-to.X), arrowhead))
}

// tile is a cluster's rectangle, in percent of the map. Its area follows the cluster's size.
type tile struct {
	metrics.Cluster
	X, Y, Width, Height float64
}

// Others names some of the cluster's other entities.
func (t tile) Others() string {
	names := make([]string, len(t.Members))
	for i, name := range t.Members {
		names[i] = clip(60, name)
	}
	return strings.Join(names, " · ")
}

// newTreemap takes clusters largest first.
func newTreemap(clusters []metrics.Cluster) []tile {
	tiles := make([]tile, len(clusters))
	for i, cluster := range clusters {
		tiles[i].Cluster = cluster
	}
	if len(tiles) > 0 {
		divide(tiles, 0, 0, 100, 100)
	}
	return tiles
}

// divide cuts a rectangle across its longer side, as near to halves as the sizes allow.
func divide(tiles []tile, x, y, width, height float64) {
	if len(tiles) == 1 {
		tiles[0].X, tiles[0].Y, tiles[0].Width, tiles[0].Height = tenths(x), tenths(y), tenths(width), tenths(height)
		return
	}
	total := 0
	for _, t := range tiles {
		total += t.Size
	}
	cut, size := 1, tiles[0].Size
	for ; cut < len(tiles)-1 && 2*size+tiles[cut].Size <= total; cut++ {
		size += tiles[cut].Size
	}
	// The map is wider than it is high, and names need tiles that are too.
	const stretch = 1.4
	if part := float64(size) / float64(max(1, total)); stretch*width > height {
		divide(tiles[:cut], x, y, width*part, height)
		divide(tiles[cut:], x+width*part, y, width*(1-part), height)
	} else {
		divide(tiles[:cut], x, y, width, height*part)
		divide(tiles[cut:], x, y+height*part, width, height*(1-part))
	}
}
