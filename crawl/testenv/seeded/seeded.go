// Package seeded makes the property tests of a package that imports it draw the
// same values in every run. -rapid.seed=N draws others.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It declares the flag.
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
