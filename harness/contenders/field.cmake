# The field, in the order of the tables: a role, a header under layouts/ and a type. A HEADLINE
# contender is measured when none is named.

contender(floor spans/none.hpp None HEADLINE)
contender(spans spans/object_tree.hpp ObjectTree HEADLINE)
contender(spans spans/four_ints.hpp FourInts HEADLINE)
contender(spans spans/pos_end_source.hpp PosEndSource HEADLINE)

# Named children.
contender(spans spans/chunk_index.hpp "ChunkIndex<Lexer>" HEADLINE)
contender(spans children/children_array.hpp "ChildrenArray<false>" HEADLINE)
contender(spans children/children_list.hpp "ChildrenList<false>")
contender(spans children/children_compact.hpp "ChildrenCompact<false>")
contender(spans spans/chunk_index.hpp "ChunkIndex<Lexer, 128>")
contender(spans spans/chunk_index.hpp "ChunkIndex<Lexer, 256>")
contender(spans spans/chunk_index.hpp "ChunkIndex<Lexer, 512>")
contender(spans spans/pos_end_source_bytes.hpp "PosEndSourceBytes<>")
contender(spans spans/pos_end_uri_lines.hpp PosEndUriLines)
contender(spans spans/parent_walk.hpp ParentWalk)
contender(spans spans/closure_getter.hpp ClosureGetter)
contender(spans spans/token_table.hpp TokenTable)
contender(spans spans/line_tokens.hpp "LineTokens<Lexer, 16>")
contender(spans spans/line_tokens.hpp "LineTokens<Lexer, 32>")
contender(spans spans/line_tokens.hpp "LineTokensCompact<Lexer>")
contender(spans spans/offset_pair.hpp "OffsetPair<>")
contender(spans spans/clang_offset.hpp "ClangOffset<Lexer>")
contender(spans spans/rustc_span.hpp "RustcSpan<>")
contender(spans spans/token_starts.hpp "TokenStarts<Lexer>")
contender(spans spans/relative_widths.hpp "RelativeWidths<>")
contender(spans spans/packed_line_column.hpp PackedLineColumn)
contender(spans spans/succinct.hpp Succinct HEADLINE)

# Named children.
contender(children children/children_list.hpp "ChildrenList<true>" HEADLINE)
contender(children children/children_array.hpp "ChildrenArray<true>" HEADLINE)
contender(children children/children_compact.hpp "ChildrenCompact<true>")
contender(children children/children_packed.hpp ChildrenPacked HEADLINE)

# Line indexes.
contender(indexes indexes/binary_search.hpp BinarySearch HEADLINE)
contender(indexes indexes/last_hit.hpp LastHitIndex HEADLINE)
contender(indexes indexes/wide_chars.hpp WideChars)
contender(indexes indexes/rescan.hpp Rescan)
contender(indexes indexes/checkpoint.hpp Checkpoint HEADLINE)
contender(indexes indexes/rank.hpp Rank HEADLINE)
