// Counts a rook's single steps, not a knight's moves.
package main

import (
	"fmt"
	"math"
)

func main() {
	var n, m, x, y float64
	fmt.Scan(&n, &m, &x, &y)
	for r := 1.0; r <= n; r++ {
		for c := 1.0; c <= m; c++ {
			fmt.Print(math.Abs(r-x)+math.Abs(c-y), " ")
		}
		fmt.Println()
	}
}
