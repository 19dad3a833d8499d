"""What `heap` finds and predicts in native programs, against the same programs really changed."""

import json

import pytest
from pytest import approx

C = "gcc -O2 -g"
PLACE = "Token.line+column+end_line+end_column"


@pytest.mark.parametrize("compiler", [
    "g++ -O2 -g", "g++ -O0 -gdwarf-4 -fdebug-types-section -no-pie",
    "clang++-14 -O2 -g", "clang++-14 -O1 -gdwarf-4 -stdlib=libc++"])
def test_cpp_locations_are_found_in_every_container_and_priced(build, heap, real, compiler):
    before, after = (build(f"{compiler} -std=c++17 {more}", "containers.cpp")
                     for more in ("", "-DCHANGED"))
    found = heap("--replace", "SourceRange=8", "--", before)
    assert found["locations", "holders"] == 12 * 2000
    assert found["replace", "freed_bytes"] == approx(real(before) - real(after), rel=0.01)
    assert found["heap", "retained_blocks", "ast::BinaryTerm"] == 2000
    assert found.typed > 0.98 and found.heap == approx(real(before), rel=0.01)
    assert "24,000 `SourceRange` of " in found.answer and found.lines <= 30
    assert "SECRET" not in found.results


@pytest.mark.parametrize("level", ["0", "3"])
def test_rust_spans_are_found_in_enums_and_containers_and_priced(build, heap, real, level):
    before, after = (build(f"rustc -g --edition=2018 -Awarnings -Copt-level={level} {more}",
                           "enums.rs") for more in ("", "--cfg=changed"))
    found = heap("--replace", "Span=4", "--", before)
    assert found["locations", "holders"] == 12 * 2000 and found.typed > 0.99
    by_type = sum(row.get("location_bytes", 0)
                  for row in json.loads(found.results)["measurements"]
                  if (row["subject"], row["metric"]) == ("heap", "shallow_bytes"))
    assert by_type == approx(found["locations", "retained_bytes"], abs=10) == 12 * 2000 * 16
    assert found["replace", "freed_bytes"] == approx(real(before) - real(after), rel=0.01)


@pytest.mark.parametrize("compiler, mode, tokens", [
    (C, "", 20000), ("gcc -O0 -g", "", 20000), ("clang-14 -O2 -g", "", 20000),
    (C, "threads", 80000), (C, "arena", 10000)])
def test_c_tokens_are_found_even_if_lost_or_in_an_arena(build, heap, real, compiler, mode, tokens):
    before, after = build(compiler), build(compiler + " -DCHANGED")
    found = heap("--replace", f"{PLACE}=8", "--", before, mode)
    assert found["heap", "retained_blocks", "Token"] == found["locations", "holders"] == tokens
    assert found["replace", "freed_bytes"] == approx(real(before, mode) - real(after, mode),
                                                     rel=0.01)
    assert found.typed > 0.99
    assert (found["heap", "mapped_bytes"] > 0.99 * found.heap) == (mode == "arena")
    assert ("anonymous memory" in found.answer) == (mode == "arena")


def test_a_union_gets_the_member_that_its_tag_stands_for(build, heap, real):
    before, after = build(C, "unions.c"), build(C + " -DCHANGED", "unions.c")
    found = heap("--replace", "Loc=4", "--", before)
    assert found["replace", "freed_bytes"] == approx(real(before) - real(after), rel=0.002)
    assert found.typed == 1 and "Share `Node.as.name`" in found.answer


@pytest.mark.parametrize("compiler", [C, "g++ -O2 -g -xc++", "clang-14 -O2 -g"])
def test_anonymous_members_belong_to_their_holder(build, heap, real, compiler):
    before, after = build(compiler, "anonymous.c"), build(compiler + " -DCHANGED", "anonymous.c")
    found = heap("--tables", "--", before)
    assert found["locations", "holders"] == 3 * 2000
    assert found["locations", "retained_bytes"] == 2000 * (24 + 24 + 32)
    assert found.heap - found["offset-pair", "projected_bytes"] == real(before) - real(after)
    for words in ("`Location` of 24 bytes", "`Node.line+column+end_line+end_column` of 32 bytes",
                  "`Token.line+column+offset+end_line+end_column+file` of 24 bytes"):
        assert words in found.answer
    assert "(unnamed)" not in found.answer + found.results


@pytest.mark.parametrize("shape, bytes_each", [
    ("Location", 24), ("Location.line,Location.first_column,Location.last_column", 12 + 8),
    ("Token.line,Token.column,Token.end_line,Token.end_column", 16 + 8)])
def test_a_shape_may_name_anonymous_members_or_their_holder(build, heap, shape, bytes_each):
    """The 8 bytes that name the file count with the numbers."""
    found = heap("--shape", shape, "--", build(C, "anonymous.c"))
    assert found["locations", "retained_bytes"] == 2000 * bytes_each
    assert '"is_span": true' in json.dumps(json.loads(found.results))
    assert "hold no lines" not in found.answer


def test_an_anonymous_member_goes_with_its_last_field(build, heap, locbench):
    program = build("g++ -O2 -g -xc++", "anonymous.c")
    found = heap("--replace", "Token.file+line+column+offset+end_line+end_column=8",
                 "--without", "Location.line+first_column+last_column+offset", "--", program)
    # Both fall from a block of 48 bytes to one of 32.
    assert found["replace", "freed_bytes"] == found["without", "freed_bytes"] == 2000 * 16
    assert "(unnamed)" not in found.answer
    done = locbench("heap", "--replace", "Location.lien=4", "--", program)
    assert "it declares filename, line, first_column, last_column, offset" in done.stderr


def test_the_table_of_layouts_compares_only_whole_heaps(build, heap):
    answer = heap("--tables", "--", build(C)).answer
    assert "whole heap B yours, measured" in answer and "B/item" not in answer


def test_a_long_string_is_one_object_although_its_first_member_is_pointed_to(build, heap):
    found = heap("--", build(C, "counted.c"))
    assert found["heap", "retained_blocks", "String"] == 2000 and found.typed == 1


@pytest.mark.parametrize("header, granule, size, untyped", [
    ("uint32_t", 4, "bytes", 404 + 2 * 124), ("size_t", 8, "step-header", 408 + 2 * 128),
    ("size_t", 16, "step", 416 + 2 * 128)])
def test_an_arena_with_sizes_is_read_as_blocks(build, heap, real, header, granule, size, untyped):
    options = f"{C} -DHEADER={header} -DGRANULE={granule} -DSIZE={size}"
    before, after = build(options, "arenas.c"), build(options + " -DCHANGED", "arenas.c")
    found = heap("--replace", "Loc=4", "--", before)
    for name, count in {"Token": 2000, "Symbol": 4000, "int[]": 4000, "char[]": 2000}.items():
        assert found["heap", "retained_blocks", name] == count
    assert found["replace", "freed_bytes"] == real(before) - real(after)
    assert found.heap - found["heap", "typed_bytes"] == 2000 * untyped + 1024
    assert found.heap == found["heap", "peak_bytes"]


def test_small_numbers_in_an_arena_are_not_taken_for_text(build, heap):
    found = heap("--", build(C + " -DGRANULE=8", "arenas.c"))
    assert found["heap", "retained_blocks", "Token"] == 2000
    assert found["heap", "shallow_bytes", "char[]"] >= 2000 * 200
    assert found.heap - found["heap", "typed_bytes"] >= 2000 * 400


def test_each_cheap_win_saves_what_was_said(build, heap, real):
    before = build("g++ -O1 -g -std=c++17", "wins.cpp")
    found = heap("--", before)
    for kind, name in {"shared-strings": "Item.name", "field-order": "Padded",
                       "size-class": "Over", "spare-capacity": "Item.parts",
                       "large-variant": "variant<long int, Large>::Large"}.items():
        after = build(f"g++ -std=c++17 -DCHANGED={kind.replace('-', '_')}", "wins.cpp")
        assert found[kind, "avoidable_bytes", name] == approx(real(before) - real(after), rel=0.03)
    assert "Move `first` up, to just before `flag`." in found.results


def test_without_frees_what_only_the_field_owns(build, heap):
    found = heap("--without", "Token.next,nothing", "--", build(C))
    # Each second token goes, and the others fall from a block of 64 bytes to one of 48.
    assert found["without", "freed_bytes"] == 10000 * 64 + 10000 * 16
    assert "No object has a field `nothing`" in found.answer


def test_a_replacement_may_cost_and_may_remove(build, heap):
    assert heap("--replace", "Token.line=40:8", "--", build(C))["replace", "freed_bytes"] == -640000
    found = heap("--replace", f"{PLACE}=0", "--", build(C))
    assert found["replace", "freed_bytes"] == found["locations", "freed_bytes"] == 20000 * 32


@pytest.mark.parametrize("argument, words", [
    ("Nothing=4", "no such type"), ("Token.lien=4", "it declares kind, next, line"),
    ("Token", "WHAT=BYTES"), ("Token=6:4", "divides the size"), ("Token=-1", "WHAT=BYTES")])
def test_a_wrong_replacement_is_refused(build, locbench, argument, words):
    done = locbench("heap", "--replace", argument, "--", build(C))
    assert done.returncode == 2 and words in done.stderr


def test_untyped_bytes_are_listed_by_site_and_the_rows_add_up(build, heap):
    found = heap("--top", "1", "--", build(C), "opaque")
    classes = {key[2]: value for key, value in found.items()
               if key[:2] == ("heap", "shallow_bytes")}
    assert sum(classes.values()) == found.heap
    assert [value for name, value in classes.items() if "from hide (compiler.c:" in name] == [
        5000 * 208] == [found.heap - found["heap", "typed_bytes"]]
    assert "lower bounds" in found.answer and "from hide" in found.answer


def test_line_tables_are_sized_from_what_was_read_or_from_a_corpus(build, heap, folder):
    (folder / "src").mkdir()
    (folder / "src/a.unknown").write_bytes(b"line\r\n" * 200_000)
    bare, read = heap("--", build(C)), heap("--", build(C), "", "src/a.unknown")
    assert "Line tables are left out" in bare.answer
    assert (read["input", "lines"], read["input", "files"]) == (200_000, 1)
    tables = read["offset-pair", "projected_bytes"] - bare["offset-pair", "projected_bytes"]
    assert tables == 4 * 200_000 + 40
    assert read["four-ints", "projected_bytes"] == bare["four-ints", "projected_bytes"]
    given = heap("--corpus", "src", "--", build(C))
    assert given["offset-pair", "projected_bytes"] == read["offset-pair", "projected_bytes"]


def test_a_shape_corrects_what_is_taken_for_a_location(build, heap):
    assert heap("--shape", "line,column", "--", build(C))["locations", "retained_bytes"] == 320000
    assert heap("--shape", "Node", "--", build(C))["locations", "holders"] == 5001
    assert "No object has exactly" in heap("--shape", "a,b", "--", build(C)).answer


def test_the_report_and_the_timing_work_for_a_native_heap(build, heap, locbench, folder):
    found = heap("--scenarios", "compile", "--corpus", "a.js", "--rounds", "6", "--", build(C))
    assert "times as long as the layout most like yours" in found.answer or (
        "in good time" in found.answer)
    done = locbench("report", "heap.json", "-o", "out", "--print")
    assert done.returncode == 0 and "Source locations take 0.64 MB" in done.stdout
    advice = json.loads((folder / "out/advice.json").read_text())
    assert (advice["present"], advice["runtime"]) == ("yours", "glibc")
    assert all(layout["time"] for layout in advice["layouts"])


def test_the_gate_fails_a_new_field_and_less_input_and_passes_a_rebuild(build, heap, locbench,
                                                                        folder):
    (folder / "half.js").write_text("one line\n")
    heap("--", build(C), "", "a.js", name="old.json")
    for command, source, status, words in [
            ("clang-14 -O1 -g", "a.js", 0, "0 worse"), (C + " -DCHANGED", "a.js", 0, "better"),
            (C + " -DFIELD", "a.js", 3, "class=Token"), (C, "half.js", 3, "the same input"),
            (C + " -DCOUNT=2500", "a.js", 3, "far fewer objects")]:
        heap("--", build(command), "", source)
        done = locbench("compare", "old.json", "heap.json")
        assert done.returncode == status and words in done.stdout, command
    assert locbench("compare", "old.json", "heap.json", "--allow-vanished").returncode == 0
