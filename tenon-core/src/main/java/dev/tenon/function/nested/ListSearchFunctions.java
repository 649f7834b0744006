package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.function.nested.ListSignatures.lists;
import static dev.tenon.function.nested.ListSignatures.onList;
import static dev.tenon.function.nested.ListSignatures.onListAndValue;
import static dev.tenon.function.nested.ListSignatures.onTwoLists;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import dev.tenon.vector.ListBuilder;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** The functions that compare the elements of lists: membership, overlap, order and duplicates. */
public final class ListSearchFunctions {
    public static final String CONTAINS = "list_contains";
    public static final String OVERLAPS = "list_has_any";

    /** The internal function for {@code value = ANY (list)}: where no element is equal, a NULL among them or as the value gives NULL. */
    public static final String ANY_EQUAL = "list_any_equal";

    /** The internal function for the least element that two lists share, or NULL. */
    public static final String LEAST_SHARED = "list_least_shared";

    private ListSearchFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(CONTAINS + "(list, value)", "Whether an element equals the value. Also `value IN list`.")
                        .alias("list_has", "array_contains", "array_has")
                        .generic(onListAndValue(BOOLEAN), ListSearchFunctions::contains),
                define(
                                "list_position(list, value)",
                                "The position of the first element that equals the value, or NULL.")
                        .alias("list_indexof", "array_position", "array_indexof")
                        .handlingNulls()
                        .generic(
                                onListAndValue(INTEGER),
                                site -> arguments -> position(lists(site, arguments, 0), arguments)),
                define(OVERLAPS + "(a, b)", "`a && b`: whether the lists share an element that is not NULL.")
                        .alias("array_has_any", "arrays_overlap")
                        .generic(onTwoLists(list -> BOOLEAN), site -> arguments -> containment(site, arguments, false)),
                define("list_has_all(a, b)", "`a @> b`: whether `a` has every element of `b` that is not NULL.")
                        .alias("array_has_all")
                        .generic(onTwoLists(list -> BOOLEAN), site -> arguments -> containment(site, arguments, true)),
                define("list_distinct(list)", "The distinct elements in their order, without NULLs.")
                        .alias("array_distinct")
                        .generic(
                                onList(list -> list),
                                site -> arguments -> distinct(lists(site, arguments, 0), arguments.scratch())),
                define("list_sort(list [, 'DESC' [, 'NULLS FIRST']])", "The elements in order.")
                        .alias("array_sort", "sort_array")
                        .generic(onList(list -> list), ListSearchFunctions::sort)
                        .generic(onList(list -> list, VARCHAR), ListSearchFunctions::sort)
                        .generic(onList(list -> list, VARCHAR, VARCHAR), ListSearchFunctions::sort),
                define("list_min(list)", "The least element.")
                        .alias("array_min")
                        .generic(onList(Type::element), site -> extreme(site, false)),
                define("list_max(list)", "The greatest element.")
                        .alias("array_max")
                        .generic(onList(Type::element), site -> extreme(site, true)));
    }

    /** The functions that only the binder and the optimizer call. */
    public static List<FunctionDefinition> internalDefinitions() {
        return List.of(
                define(ANY_EQUAL + "(list, value)", "")
                        .handlingNulls()
                        .generic(
                                onListAndValue(BOOLEAN),
                                site -> arguments -> anyEqual(lists(site, arguments, 0), arguments)),
                define(LEAST_SHARED + "(a, b)", "")
                        .generic(onTwoLists(Type::element), site -> arguments -> leastShared(site, arguments)));
    }

    public static Kernel contains(CallSite site) {
        return arguments -> {
            int[] found = find(lists(site, arguments, 0), arguments.vector(1), arguments.scratch());
            long[] truths = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                truths[row] = found[row] == Rows.NONE ? 0 : 1;
            }
            return arguments.result(truths);
        };
    }

    /** For each row, the position among all elements of the first that equals its value, or {@link Rows#NONE}. NULL equals NULL. */
    static int[] find(ListVector lists, Vector values, Scratch scratch) {
        Vector elements = Keys.comparable(lists.type().element(), lists.elements(), scratch);
        Vector wanted = Keys.comparable(lists.type().element(), values, scratch);
        int[] found = scratch.ints(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            int position = lists.starts()[row];
            int end = lists.end(row);
            if (wanted.isNull(row)) {
                while (position < end && !elements.isNull(position)) {
                    position++;
                }
            } else {
                while (position < end
                        && (elements.isNull(position) || Keys.compare(elements, position, wanted, row) != 0)) {
                    position++;
                }
            }
            found[row] = position < end ? position : Rows.NONE;
        }
        return found;
    }

    private static Vector position(ListVector lists, Arguments arguments) {
        int[] found = find(lists, arguments.vector(1), arguments.scratch());
        long[] places = arguments.newLongs();
        boolean[] nulls = arguments.scratch().booleans(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            nulls[row] = found[row] == Rows.NONE;
            places[row] = found[row] - lists.starts()[row] + 1L;
        }
        return new LongVector(lists.size(), places, nulls);
    }

    private static Vector anyEqual(ListVector lists, Arguments arguments) {
        Vector values = arguments.vector(1);
        int[] found = find(lists, values, arguments.scratch());
        long[] truths = arguments.newLongs();
        boolean[] nulls = arguments.scratch().booleans(lists.size());
        for (int row = 0; row < lists.size(); row++) {
            truths[row] = found[row] == Rows.NONE ? 0 : 1;
            nulls[row] = values.isNull(row) && lists.length(row) > 0;
            for (int position = lists.starts()[row]; truths[row] == 0 && position < lists.end(row); position++) {
                nulls[row] |= lists.elements().isNull(position);
            }
        }
        return new LongVector(lists.size(), truths, nulls);
    }

    /** Whether the first list has all, or else any, of the second's elements. */
    private static Vector containment(CallSite site, Arguments arguments, boolean all) {
        ListVector first = lists(site, arguments, 0);
        ListVector second = lists(site, arguments, 1);
        ElementOrder order = new ElementOrder(first.type().element(), first.elements(), arguments.scratch());
        Vector wanted = Keys.comparable(first.type().element(), second.elements(), arguments.scratch());
        long[] truths = arguments.newLongs();
        for (int row = 0; row < first.size(); row++) {
            order.sort(first.starts()[row], first.end(row));
            int position = second.starts()[row];
            while (position < second.end(row)
                    && (wanted.isNull(position) || order.contains(first.length(row), wanted, position) == all)) {
                position++;
            }
            truths[row] = (position == second.end(row)) == all ? 1 : 0;
        }
        return arguments.result(truths);
    }

    private static Vector leastShared(CallSite site, Arguments arguments) {
        ListVector first = lists(site, arguments, 0);
        ListVector second = lists(site, arguments, 1);
        ElementOrder searched = new ElementOrder(site.result(), first.elements(), arguments.scratch());
        ElementOrder wanted = new ElementOrder(site.result(), second.elements(), arguments.scratch());
        int[] least = arguments.scratch().ints(first.size());
        for (int row = 0; row < first.size(); row++) {
            searched.sort(first.starts()[row], first.end(row));
            least[row] = Rows.NONE;
            for (int position = second.starts()[row]; position < second.end(row); position++) {
                if (!wanted.keys().isNull(position)
                        && (least[row] == Rows.NONE || wanted.compare(position, least[row]) < 0)
                        && searched.contains(first.length(row), wanted.keys(), position)) {
                    least[row] = position;
                }
            }
        }
        return second.elementsAt(least, second.size(), arguments.scratch());
    }

    private static Vector distinct(ListVector lists, Scratch scratch) {
        ElementOrder order = new ElementOrder(lists.type().element(), lists.elements(), scratch);
        boolean[] isFirst = scratch.booleans(lists.elements().size());
        ListBuilder kept = new ListBuilder(lists.size(), scratch);
        for (int row = 0; row < lists.size(); row++) {
            int[] sorted = order.sort(lists.starts()[row], lists.end(row));
            for (int index = 0; index < lists.length(row); index++) {
                isFirst[sorted[index]] = index == 0 || order.compare(sorted[index - 1], sorted[index]) != 0;
            }
            for (int position = lists.starts()[row]; position < lists.end(row); position++) {
                if (isFirst[position] && !lists.elements().isNull(position)) {
                    kept.add(position);
                }
            }
            kept.endRow();
        }
        return kept.build(lists.type(), lists.elements(), lists.nulls());
    }

    static Kernel sort(CallSite site) {
        boolean descending = option(site, 1, "ASC", "DESC");
        boolean nullsFirst = option(site, 2, "NULLS LAST", "NULLS FIRST");
        return arguments -> {
            ListVector lists = lists(site, arguments, 0);
            ElementOrder order = new ElementOrder(
                    lists.type().element(), lists.elements(), descending, nullsFirst, arguments.scratch());
            ListBuilder result = new ListBuilder(lists.size(), arguments.scratch());
            for (int row = 0; row < lists.size(); row++) {
                int[] sorted = order.sort(lists.starts()[row], lists.end(row));
                for (int index = 0; index < lists.length(row); index++) {
                    result.add(sorted[index]);
                }
                result.endRow();
            }
            return result.build(lists.type(), lists.elements(), lists.nulls());
        };
    }

    /** Whether an optional argument is the second of two words. */
    private static boolean option(CallSite site, int index, String usual, String other) {
        String given = index < site.arity() ? String.valueOf(site.constant(index)) : usual;
        if (!given.equalsIgnoreCase(usual) && !given.equalsIgnoreCase(other)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "list_sort takes the constant '%s' or '%s' there".formatted(usual, other));
        }
        return given.equalsIgnoreCase(other);
    }

    private static Kernel extreme(CallSite site, boolean greatest) {
        return arguments -> {
            ListVector lists = lists(site, arguments, 0);
            ElementOrder order =
                    new ElementOrder(site.result(), lists.elements(), greatest, false, arguments.scratch());
            int[] best = arguments.scratch().ints(lists.size());
            for (int row = 0; row < lists.size(); row++) {
                best[row] = Rows.NONE;
                for (int position = lists.starts()[row]; position < lists.end(row); position++) {
                    best[row] = best[row] == Rows.NONE || order.compare(position, best[row]) < 0 ? position : best[row];
                }
            }
            return lists.elementsAt(best, lists.size(), arguments.scratch());
        };
    }
}
