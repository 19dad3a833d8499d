# The field, in the order of the tables: a role, a header under layouts/ and a type. A HEADLINE
# contender is measured when none is named.

contender(floor spans/none.hpp None HEADLINE)
contender(spans spans/object_tree.hpp ObjectTree HEADLINE)
contender(spans spans/four_ints.hpp FourInts HEADLINE)
contender(spans spans/pos_end_source.hpp PosEndSource HEADLINE)
contender(spans spans/succinct.hpp Succinct HEADLINE)

# Named children.
contender(children children/children_packed.hpp ChildrenPacked HEADLINE)

# Line indexes.
contender(indexes indexes/binary_search.hpp BinarySearch HEADLINE)
contender(indexes indexes/last_hit.hpp LastHitIndex HEADLINE)
contender(indexes indexes/wide_chars.hpp WideChars)
contender(indexes indexes/rescan.hpp Rescan)
contender(indexes indexes/checkpoint.hpp Checkpoint HEADLINE)
contender(indexes indexes/rank.hpp Rank HEADLINE)
