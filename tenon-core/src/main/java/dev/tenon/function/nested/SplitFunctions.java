package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.function.nested.ListSignatures.lists;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.TextSearch;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.IntList;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** The functions between text and lists of its parts. */
public final class SplitFunctions {
    private static final Type TEXTS = Type.list(VARCHAR);

    private SplitFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(
                                "string_split(text, separator)",
                                "The parts between the separators. An empty separator gives the characters.")
                        .alias("str_split", "string_to_array", "split", "split_by_string")
                        .overload(Signature.of(TEXTS, VARCHAR, VARCHAR), SplitFunctions::split),
                define("array_to_string(list, separator)", "The elements that are not NULL as one text.")
                        .alias("array_join")
                        .generic(
                                operands -> operands.size() == 2 && ListSignatures.listType(operands.get(0)) != null
                                        ? Signature.of(VARCHAR, TEXTS, VARCHAR)
                                        : null,
                                site -> arguments -> joined(lists(site, arguments, 0), arguments)));
    }

    /** The parts point into the text. */
    private static Vector split(Arguments arguments) {
        Scratch scratch = arguments.scratch();
        BytesVector texts = arguments.bytes(0);
        BytesVector separators = arguments.bytes(1);
        byte[] data = texts.data();
        int[] starts = scratch.ints(texts.size());
        int[] ends = scratch.ints(texts.size());
        IntList partStarts = new IntList(texts.size(), scratch);
        IntList partEnds = new IntList(texts.size(), scratch);
        for (int row = 0; row < texts.size(); row++) {
            starts[row] = partStarts.size();
            int end = texts.ends()[row];
            int width = separators.length(row);
            for (int at = texts.starts()[row]; !arguments.isNull(row) && at >= 0; ) {
                int found = width > 0
                        ? TextSearch.indexOf(data, at, end, separators, row, arguments.cancellation())
                        : at < end ? Utf8.next(data, at, end) : end;
                boolean isLast = found == TextSearch.ABSENT || found == end;
                partStarts.add(at);
                partEnds.add(isLast ? end : found);
                at = isLast ? -1 : found + width;
            }
            ends[row] = partStarts.size();
        }
        return new ListVector(
                TEXTS,
                texts.size(),
                starts,
                ends,
                new BytesVector(partStarts.size(), data, partStarts.array(), partEnds.array(), null),
                arguments.nulls());
    }

    private static Vector joined(ListVector lists, Arguments arguments) {
        BytesVector parts = BytesVector.of(lists.elements(), arguments.scratch());
        BytesVector separators = arguments.bytes(1);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < lists.size(); row++) {
            boolean isFirst = true;
            for (int position = lists.starts()[row]; position < lists.end(row) && !arguments.isNull(row); position++) {
                if (!parts.isNull(position)) {
                    (isFirst ? text : text.append(separators, row)).append(parts, position);
                    isFirst = false;
                }
            }
            text.endRow();
        }
        return arguments.result(text);
    }
}
