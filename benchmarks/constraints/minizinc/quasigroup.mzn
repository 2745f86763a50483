include "distinct.mzn";
int: n;
array[1..n, 1..n] of var 1..n: cell;
constraint forall(a in 1..n)(all_different_int(cell[a, ..]) :: val /\ all_different_int(cell[.., a]) :: val);
constraint forall(a in 1..n)(cell[a, a] = a /\ cell[a, n] >= a - 1);
constraint forall(a, b in 1..n where a != b)(
  let { var 1..n*n: index } in (index = n * (cell[a, b] - 1) + cell[b, a]) :: domain /\ array1d(cell)[index] = a
);
solve :: int_search(array1d(cell), first_fail, indomain_min) satisfy;
output [];
