package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/sitegen"
	"kgaudit/crawl/testenv"
)

func speedCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "speed",
		Short: "Time a whole audit beside the download floor and the colly recipe, from one server",
		Args:  cobra.NoArgs,
	}
	runs := command.Flags().Int("runs", 5, "take the median of `N` runs")
	others := command.Flags().StringArray("peer", nil, "also time `NAME=COMMAND`, in which {} stands for the start URL")
	command.RunE = func(*cobra.Command, []string) error {
		return withProgram(func(program string) error { return raceAll(filepath.Dir(program), *others, *runs) })
	}
	return command
}

func raceAll(work string, others []string, runs int) error {
	peers, err := testData("peers")
	if err != nil {
		return err
	}
	if err := build(peers, work, "./..."); err != nil {
		return err
	}
	sites, err := speedSites(work)
	if err != nil {
		return err
	}
	fmt.Println("| Site | Program | Wall s | CPU s | Peak MiB | Times kgaudit's wall | Did |\n|---|---|--:|--:|--:|--:|---|")
	for _, site := range sites {
		if err := race(site, work, others, runs); err != nil {
			return err
		}
	}
	return nil
}

type speedSite struct{ name, origin, root string }

func speedSites(work string) ([]speedSite, error) {
	const generatedPages = 2000
	var sites []speedSite
	for _, site := range testenv.Sites {
		if site.Name != "purecane" && site.Name != "rmit-learninglab" {
			continue
		}
		archive, err := testData("sites/" + site.Name + ".tar.zst")
		if err != nil {
			return nil, err
		}
		root, err := testenv.Unpack(archive)
		if err != nil {
			return nil, err
		}
		sites = append(sites, speedSite{site.Name, site.Origin, root})
	}
	shop := speedSite{"generated shop", sitegen.Origin, filepath.Join(work, "shop")}
	return append(sites, shop), sitegen.Site{Shape: sitegen.Shop, Pages: generatedPages}.Write(shop.root)
}

// race runs the programs in turn, so that a busy moment costs them all alike.
func race(site speedSite, work string, others []string, runs int) error {
	server := exec.Command(filepath.Join(work, "serve"), site.root)
	printed, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	var address string
	if _, err := fmt.Fscanln(printed, &address); err != nil {
		return err
	}
	start, out := address+"/_all", filepath.Join(work, "audit")
	names := []string{"kgaudit", "floor", "colly"}
	commands := [][]string{
		{filepath.Join(work, "kgaudit"), "audit", start, "--origin", site.origin, "--rate", "0", "--concurrency", "16", "-o", out},
		{filepath.Join(work, "floor"), start},
		{filepath.Join(work, "colly"), start},
	}
	for _, other := range others {
		name, line, _ := strings.Cut(other, "=")
		names, commands = append(names, name), append(commands, strings.Fields(strings.ReplaceAll(line, "{}", start)))
	}
	output := func(program int) string { return filepath.Join(work, fmt.Sprint("output", program)) }
	timings := make([][]timing, len(commands))
	for range runs {
		if err := os.RemoveAll(out); err != nil {
			return err
		}
		for i, command := range commands {
			t, err := timed(output(i), command)
			if err != nil {
				return err
			}
			timings[i] = append(timings[i], t)
		}
	}
	result, err := folder.ReadResult(out)
	if err != nil {
		return err
	}
	for i, name := range names {
		t := medianTiming(timings[i])
		did, err := lastLine(output(i))
		if err != nil {
			return err
		}
		if i == 0 {
			did = fmt.Sprintf("%d fetched, %d pages", result.Coverage.Fetched, result.Coverage.Pages)
		}
		fmt.Printf("| %s | %s | %s | %.1f | %s |\n", site.name, name, t, t.wall.Seconds()/medianTiming(timings[0]).wall.Seconds(), did)
	}
	return nil
}

func lastLine(path string) (string, error) {
	text, err := os.ReadFile(path)
	text = bytes.TrimSpace(text)
	return string(text[bytes.LastIndexByte(text, '\n')+1:]), err
}

func medianTiming(timings []timing) timing {
	return slices.SortedFunc(slices.Values(timings), func(a, b timing) int { return int(a.wall - b.wall) })[len(timings)/2]
}
