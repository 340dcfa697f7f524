// Knight distances by breadth-first search, with one printf a square.
import java.util.*;

public class Horse {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), x = in.nextInt() - 1, y = in.nextInt() - 1;
        int[][] steps = new int[n][m];
        for (int[] line : steps) Arrays.fill(line, -1);
        steps[x][y] = 0;
        Queue<int[]> open = new LinkedList<>();
        open.add(new int[] {x, y});
        while (!open.isEmpty()) {
            int[] from = open.poll();
            for (int r = Math.max(from[0] - 2, 0); r < Math.min(from[0] + 3, n); r++)
                for (int c = Math.max(from[1] - 2, 0); c < Math.min(from[1] + 3, m); c++)
                    if (Math.abs((r - from[0]) * (c - from[1])) == 2 && steps[r][c] < 0) {
                        steps[r][c] = steps[from[0]][from[1]] + 1;
                        open.add(new int[] {r, c});
                    }
        }
        for (int[] line : steps) {
            for (int count : line) System.out.printf("%-5d", count);
            System.out.println();
        }
    }
}
