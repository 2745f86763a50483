include "distinct.mzn";
int: n;
array[1..n] of var 1..n: column;
constraint forall(slope in -1..1)(all_different_offset([slope * row | row in 1..n], column) :: val);
solve :: int_search(column, first_fail, indomain_min) satisfy;
output [];
