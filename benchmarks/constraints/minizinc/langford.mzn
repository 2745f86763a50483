include "inverse.mzn";
int: n;
array[1..2*n] of var 1..2*n: place;
array[1..2*n] of var 1..2*n: holder;
constraint forall(i in 1..n)((place[n + i] = place[i] + i + 1) :: domain);
constraint inverse(place, holder) :: domain;
solve :: int_search(place ++ holder, first_fail, indomain_min) satisfy;
output [];
