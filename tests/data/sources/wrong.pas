// Counts a rook's single steps, not a knight's moves.
var n, m, x, y, r, c: longint;
begin
  read(n, m, x, y);
  for r := 1 to n do begin
    for c := 1 to m do write(abs(r - x) + abs(c - y), ' ');
    writeln;
  end;
end.
