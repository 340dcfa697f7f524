// Backtracking with bit masks; leaves a space at the end of each row.
import java.util.Scanner;

public class Queens {
    static int n, count;
    static final int[] columns = new int[16];

    static void place(int row, int down, int left, int right) {
        if (row == n && ++count <= 3) {
            for (int i = 0; i < n; i++) System.out.print(columns[i] + " ");
            System.out.println();
        }
        for (int open = ~(down | left | right) & ((1 << n) - 1); open != 0; open &= open - 1) {
            int bit = Integer.lowestOneBit(open);
            columns[row] = Integer.numberOfTrailingZeros(bit) + 1;
            place(row + 1, down | bit, (left | bit) << 1, (right | bit) >> 1);
        }
    }

    public static void main(String[] args) {
        n = new Scanner(System.in).nextInt();
        place(0, 0, 0, 0);
        System.out.println(count);
    }
}
