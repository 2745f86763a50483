include "distinct.mzn";
int: n;
array[1..n, 1..n] of var 1..n: cell;
constraint forall(i in 1..n)(all_different_int(cell[i, ..]) :: val /\ all_different_int(cell[.., i]) :: val);
solve :: int_search(array1d(cell), input_order, indomain_min) satisfy;
output [];
