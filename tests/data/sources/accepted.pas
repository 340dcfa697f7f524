// Knight distances by breadth-first search.
program horse;
var
  reached, open: array[0..159999] of longint;
  n, m, x, y, head, tail, down, right, r, c: longint;
begin
  read(n, m, x, y);
  open[0] := (x - 1) * m + y - 1;
  reached[open[0]] := 1;
  head := 0;
  tail := 1;
  while head < tail do begin
    for down := -2 to 2 do
      for right := -2 to 2 do begin
        r := open[head] div m + down;
        c := open[head] mod m + right;
        if (abs(down * right) = 2) and (r >= 0) and (r < n) and (c >= 0) and (c < m) then
          if reached[r * m + c] = 0 then begin
            reached[r * m + c] := reached[open[head]] + 1;
            open[tail] := r * m + c;
            inc(tail);
          end;
      end;
    inc(head);
  end;
  for r := 0 to n - 1 do begin
    for c := 0 to m - 1 do write(reached[r * m + c] - 1, ' ');
    writeln;
  end;
end.
