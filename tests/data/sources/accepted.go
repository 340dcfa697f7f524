// Knight distances by breadth-first search.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	var n, m, x, y int
	fmt.Scan(&n, &m, &x, &y)
	reached := make([]int, n*m)
	open := []int{(x-1)*m + y - 1}
	reached[open[0]] = 1
	for ; len(open) > 0; open = open[1:] {
		for down := -2; down <= 2; down++ {
			for right := -2; right <= 2; right++ {
				r, c := open[0]/m+down, open[0]%m+right
				if down*down+right*right == 5 && r >= 0 && r < n && c >= 0 && c < m && reached[r*m+c] == 0 {
					reached[r*m+c] = reached[open[0]] + 1
					open = append(open, r*m+c)
				}
			}
		}
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for at, count := range reached {
		fmt.Fprint(out, count-1, " ")
		if at%m == m-1 {
			fmt.Fprintln(out)
		}
	}
}
