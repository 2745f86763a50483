include "distinct.mzn";
int: n;
array[1..n] of int: x = [a | a, b in -2..2 where abs(a + b) <= 2];
array[1..n] of int: y = [b | a, b in -2..2 where abs(a + b) <= 2];
array[1..n] of var 1..n: cell;
constraint all_different_int(cell) :: val;
constraint forall(place in -2..2)(
  sum(i in 1..n where x[i] = place)(cell[i]) = 38 /\
  sum(i in 1..n where y[i] = place)(cell[i]) = 38 /\
  sum(i in 1..n where x[i] + y[i] = place)(cell[i]) = 38
);
solve :: int_search(cell, first_fail, indomain_min) satisfy;
output [];
