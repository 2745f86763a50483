include "global_cardinality_closed.mzn";
int: n;
array[0..n - 1] of var 0..n - 1: times;
constraint global_cardinality_closed(array1d(times), [i | i in 0..n - 1], array1d(times)) :: bounds;
constraint sum(times) = n /\ sum(i in 0..n - 1)(i * times[i]) = n;
solve :: int_search(times, first_fail, indomain_min) satisfy;
output [];
