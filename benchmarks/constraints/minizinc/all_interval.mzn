include "distinct.mzn";
int: n;
array[1..n] of var 1..n: note;
array[1..n - 1] of var 1 - n..n - 1: step;
constraint forall(i in 1..n - 1)((step[i] = note[i + 1] - note[i]) :: domain /\ step[i] != 0);
constraint all_different_int(note) :: domain /\ all_different_int([abs(step[i]) :: domain | i in 1..n - 1]) :: domain;
solve :: int_search(note, first_fail, indomain_min) satisfy;
output [];
