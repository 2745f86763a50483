include "distinct.mzn";
int: n;
array[1..n] of var 0..n*n: mark;
constraint mark[1] = 0;
constraint forall(i, j in 1..n where i < j)(mark[j] - mark[i] >= (j - i) * (j - i + 1) div 2);
constraint all_different_int([mark[j] - mark[i] | i, j in 1..n where i < j]) :: val;
constraint mark[2] - mark[1] < mark[n] - mark[n - 1];
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
