% Gecode's own propagators. MiniZinc's all_different would reach Gecode 6.2 as one != for each pair.
predicate all_different_int(array[int] of var int: x);
predicate all_different_offset(array[int] of int: offset, array[int] of var int: x);
annotation val;  % all-different by values only, which Gecode 6.2 knows by no other name
