// Counts a rook's single steps, not a knight's moves.
class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), x = in.nextInt(), y = in.nextInt();
        for (int r = 1; r <= n; r++, System.out.println())
            for (int c = 1; c <= m; c++) System.out.print(Math.abs(r - x) + Math.abs(c - y) + " ");
    }
}
