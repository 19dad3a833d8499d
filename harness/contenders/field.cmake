# The field, in the order of the tables: a role, a header under layouts/ and a type. A HEADLINE
# contender is measured when none is named.

contender(floor spans/none.hpp None HEADLINE)
contender(spans spans/object_tree.hpp ObjectTree HEADLINE)
contender(spans spans/four_ints.hpp FourInts HEADLINE)
contender(spans spans/pos_end_source.hpp PosEndSource HEADLINE)

# Named children.

# Line indexes.
