package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.function.nested.ListSignatures.lists;
import static dev.tenon.function.nested.ListSignatures.onList;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.VectorAssembler;
import dev.tenon.function.cast.Coercions;
import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.ListBuilder;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.PackedValues;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that build lists, or take parts of them by position. */
public final class ListFunctions {
    /** The internal function that packs a value as an element of a list. */
    public static final String PACK = "pack_element";

    /** The internal function that makes a list of concatenated packed elements. Its second argument is a NULL of the list's type. */
    public static final String COLLECTED = "list_of_packed";

    private ListFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("list_value(a, ...)", "`[a, ...]`: a list of the values.")
                        .alias("list_pack", "array")
                        .handlingNulls()
                        .generic(
                                operands -> {
                                    Type element = Coercions.commonType(operands);
                                    return new Signature(
                                            Collections.nCopies(operands.size(), element), Type.list(element), false);
                                },
                                site -> arguments -> ofValues(site.result(), arguments)),
                define(
                                "list_extract(list, n)",
                                "`list[n]`: the element at a position from 1, or from the end if negative; NULL if there is none.")
                        .alias("list_element", "array_extract")
                        .generic(
                                onList(Type::element, BIGINT),
                                site -> arguments -> element(lists(site, arguments, 0), arguments)),
                define(
                                "list_slice(list, from, to [, step])",
                                "`list[from:to]`: the elements at these positions, both included.")
                        .alias("array_slice")
                        .generic(
                                onList(list -> list, BIGINT, BIGINT),
                                site -> arguments -> slice(lists(site, arguments, 0), arguments))
                        .generic(
                                FunctionDefinition.failing(onList(list -> list, BIGINT, BIGINT, BIGINT)),
                                site -> arguments -> steppedSlice(lists(site, arguments, 0), arguments)),
                define(
                                "cardinality(list)",
                                "The number of elements of a list, or of entries of a map. Also `len(list)`.")
                        .alias("array_length")
                        .generic(ListFunctions::ofLength, ListFunctions::length),
                define(
                                "list_concat(list, ...)",
                                "The elements of all the lists that are not NULL. `a || b` is NULL if either is.")
                        .alias("list_cat", "array_concat", "array_cat")
                        .handlingNulls()
                        .generic(ListSignatures::onLists, ListFunctions::concatenation),
                define("list_reverse(list)", "The elements in reverse order.")
                        .alias("array_reverse")
                        .generic(
                                onList(list -> list),
                                site -> arguments -> reversed(lists(site, arguments, 0), arguments.scratch())),
                define("flatten(lists)", "The elements of the lists within a list.")
                        .generic(
                                operands -> operands.size() == 1
                                                && operands.get(0).type().isList()
                                                && operands.get(0)
                                                        .type()
                                                        .element()
                                                        .isList()
                                        ? Signature.of(
                                                operands.get(0).type().element(),
                                                operands.get(0).type())
                                        : null,
                                site -> arguments -> flattened(lists(site, arguments, 0), arguments.scratch())));
    }

    /** The functions that {@code array_agg} is made of, which only the binder calls. */
    public static List<FunctionDefinition> internalDefinitions() {
        return List.of(
                define(PACK + "(value)", "")
                        .handlingNulls()
                        .generic(
                                operands -> Signature.of(BLOB, operands.get(0).type()),
                                site -> arguments -> PackedValues.packElements(
                                        site.parameter(0), arguments.vector(0), arguments.scratch())),
                define(COLLECTED + "(elements, type)", "")
                        .handlingNulls()
                        .generic(
                                operands -> Signature.of(
                                        operands.get(1).type(),
                                        BLOB,
                                        operands.get(1).type()),
                                site -> arguments -> PackedValues.listsOf(arguments.bytes(0), arguments.scratch())));
    }

    public static @Nullable Signature ofLength(List<Operand> operands) {
        return operands.size() == 1 && operands.get(0).type().isMap()
                ? Signature.of(BIGINT, operands.get(0).type())
                : onList(list -> BIGINT).match(operands);
    }

    public static Kernel length(CallSite site) {
        return arguments -> {
            ListVector lists = lists(site, arguments, 0);
            long[] lengths = arguments.newLongs();
            for (int row = 0; row < lists.size(); row++) {
                lengths[row] = lists.length(row);
            }
            return arguments.result(lengths);
        };
    }

    public static Kernel concatenation(CallSite site) {
        return arguments -> {
            Scratch scratch = arguments.scratch();
            List<ListVector> parts = IntStream.range(0, arguments.arity())
                    .mapToObj(index -> lists(site, arguments, index).compact(scratch))
                    .toList();
            int total = Capacity.checked(
                    parts.stream().mapToLong(ListVector::totalLength).sum());
            scratch.charge((long) ListVector.ELEMENT_BYTES * total);
            int[] starts = scratch.ints(arguments.count());
            int[] ends = scratch.ints(arguments.count());
            int[][] targets = parts.stream()
                    .map(part -> scratch.ints(part.elements().size()))
                    .toArray(int[][]::new);
            int next = 0;
            for (int row = 0; row < arguments.count(); row++) {
                starts[row] = next;
                for (int index = 0; index < targets.length; index++) {
                    ListVector part = parts.get(index);
                    for (int position = part.starts()[row]; position < part.ends()[row]; position++) {
                        targets[index][position] = next++;
                    }
                }
                ends[row] = next;
            }
            VectorAssembler elements = new VectorAssembler(site.result().element(), total, scratch);
            for (int index = 0; index < targets.length; index++) {
                elements.add(parts.get(index).elements(), targets[index]);
            }
            return new ListVector(site.result(), arguments.count(), starts, ends, elements.build(), arguments.nulls());
        };
    }

    private static Vector ofValues(Type type, Arguments arguments) {
        Scratch scratch = arguments.scratch();
        int count = arguments.count();
        int arity = arguments.arity();
        int total = Capacity.checked((long) count * arity);
        scratch.charge((long) ListVector.ELEMENT_BYTES * total);
        int[] starts = scratch.ints(count);
        for (int row = 0; row < count; row++) {
            starts[row] = row * arity;
        }
        VectorAssembler elements = new VectorAssembler(type.element(), total, scratch);
        for (int index = 0; index < arity; index++) {
            elements.add(arguments.vector(index), Rows.shifted(starts, count, index, scratch));
        }
        return new ListVector(type, count, starts, Rows.shifted(starts, count, arity, scratch), elements.build(), null);
    }

    private static Vector element(ListVector lists, Arguments arguments) {
        long[] numbers = arguments.longs(1);
        int[] positions = arguments.scratch().ints(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            long index = numbers[row] < 0 ? lists.length(row) + numbers[row] : numbers[row] - 1;
            positions[row] = arguments.isNull(row) || index < 0 || index >= lists.length(row)
                    ? Rows.NONE
                    : lists.starts()[row] + (int) index;
        }
        return lists.elementsAt(positions, lists.size(), arguments.scratch());
    }

    private static ListVector slice(ListVector lists, Arguments arguments) {
        int[] starts = arguments.scratch().ints(lists.size());
        int[] ends = arguments.scratch().ints(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            int length = lists.length(row);
            long from = fromStart(arguments.longs(1)[row], length);
            long to = fromStart(arguments.longs(2)[row], length);
            starts[row] = lists.starts()[row] + (int) Math.min(length, Math.max(1, from) - 1);
            ends[row] = Math.max(starts[row], lists.starts()[row] + (int) Math.max(0, Math.min(length, to)));
        }
        return new ListVector(lists.type(), lists.size(), starts, ends, lists.elements(), arguments.nulls());
    }

    /** A position from 1, given one that counts from the end if it is negative. */
    private static long fromStart(long position, int length) {
        return position < 0 ? length + position + 1 : position;
    }

    private static Vector steppedSlice(ListVector lists, Arguments arguments) {
        ListBuilder slices = new ListBuilder(lists.size(), arguments.scratch());
        for (int row = 0; row < lists.size(); row++) {
            int length = arguments.isNull(row) ? 0 : lists.length(row);
            long step = Math.max(
                    Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, arguments.longs(3)[row]));
            if (step == 0 && !arguments.isNull(row)) {
                throw new TenonException(ErrorCode.INVALID_ARGUMENT, "The step of a slice cannot be 0");
            }
            long lowest = Math.max(1, fromStart(arguments.longs(step > 0 ? 1 : 2)[row], length));
            long highest = Math.min(length, fromStart(arguments.longs(step > 0 ? 2 : 1)[row], length));
            for (long place = step > 0 ? lowest : highest; place >= lowest && place <= highest; place += step) {
                slices.add(lists.starts()[row] + (int) place - 1);
            }
            slices.endRow();
        }
        return slices.build(lists.type(), lists.elements(), arguments.nulls());
    }

    private static Vector reversed(ListVector lists, Scratch scratch) {
        ListBuilder reversed = new ListBuilder(lists.size(), scratch);
        for (int row = 0; row < lists.size(); row++) {
            for (int position = lists.end(row) - 1; position >= lists.starts()[row]; position--) {
                reversed.add(position);
            }
            reversed.endRow();
        }
        return reversed.build(lists.type(), lists.elements(), lists.nulls());
    }

    private static Vector flattened(ListVector outer, Scratch scratch) {
        ListVector inner = ListVector.of(outer.type().element(), outer.elements(), scratch);
        ListBuilder flat = new ListBuilder(outer.size(), scratch);
        for (int row = 0; row < outer.size(); row++) {
            for (int list = outer.starts()[row]; list < outer.end(row); list++) {
                flat.addRange(inner.starts()[list], inner.end(list));
            }
            flat.endRow();
        }
        return flat.build(inner.type(), inner.elements(), outer.nulls());
    }
}
