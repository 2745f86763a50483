include "distinct.mzn";
int: n;
array[1..n] of var 1..n: dot;
constraint all_different_int(dot) :: val;
constraint forall(gap in 1..n - 2, i, j in 1..n - gap where i < j)(dot[i + gap] - dot[i] != dot[j + gap] - dot[j]);
solve :: int_search(dot, first_fail, indomain_min) satisfy;
output [];
