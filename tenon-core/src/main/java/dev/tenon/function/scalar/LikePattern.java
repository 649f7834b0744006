package dev.tenon.function.scalar;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.function.text.PatternLimit;
import dev.tenon.function.text.TextSearch;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled LIKE pattern, split into segments at each {@code %}. The first segment must match at the start and the
 * last at the end. Each middle segment takes its leftmost match, and needs no backtracking because it matches a fixed
 * number of characters. The worst-case time is the text's length times the pattern's.
 */
final class LikePattern {
    private static final int ABSENT = TextSearch.ABSENT;
    private static final int NO_ESCAPE = -1;

    /** Stands for {@code _} in a segment. UTF-8 never has this byte. */
    private static final byte ANY_CHARACTER = (byte) 0xFF;

    private final Segment head;
    private final Segment[] middle;

    /** Null if the pattern has no {@code %}. */
    private final @Nullable Segment tail;

    private LikePattern(List<Segment> segments) {
        head = segments.get(0);
        tail = segments.size() == 1 ? null : segments.get(segments.size() - 1);
        middle = segments.subList(1, Math.max(1, segments.size() - 1)).toArray(Segment[]::new);
    }

    static LikePattern compile(String pattern, String escape, boolean lowers) {
        return compile(pattern, escape, lowers, new Cancellation());
    }

    /**
     * {@code escape} is one character, or empty for none. With {@code lowers}, the pattern is lower-cased, to match
     * lower-cased text.
     */
    static LikePattern compile(String pattern, String escape, boolean lowers, Cancellation cancellation) {
        PatternLimit.check("A LIKE pattern", pattern);
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The ESCAPE of LIKE must be one character, not " + ValueText.quoted(escape));
        }
        int escapeCharacter = escape.isEmpty() ? NO_ESCAPE : escape.codePointAt(0);
        List<Segment> segments = new ArrayList<>();
        ByteArrayOutputStream segment = new ByteArrayOutputStream();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && character == escapeCharacter;
            if (escaped || (!escapes && character != '%' && character != '_')) {
                segment.writeBytes(
                        Values.toBytes(Character.toString(lowers ? Character.toLowerCase(character) : character)));
            } else if (!escapes && character == '_') {
                segment.write(ANY_CHARACTER);
            } else if (!escapes) {
                segments.add(new Segment(segment.toByteArray(), cancellation));
                segment.reset();
            }
            escaped = escapes;
        }
        if (escaped) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The LIKE pattern " + ValueText.quoted(pattern) + " must not end with its escape character");
        }
        segments.add(new Segment(segment.toByteArray(), cancellation));
        return new LikePattern(segments);
    }

    int select(BytesVector strings, int[] selected) {
        return middle.length > 0 && middle[0].isPlain && isContiguous(strings)
                ? selectBySweep(strings, selected)
                : selectEach(strings, selected);
    }

    /** Whether the rows are stored in order in their array, with gaps that are smaller in total than the rows. */
    private static boolean isContiguous(BytesVector strings) {
        int last = strings.size() - 1;
        int overlaps = 0;
        for (int row = 0; row < last; row++) {
            overlaps |= strings.starts()[row + 1] - strings.ends()[row];
        }
        return last > 0 && overlaps >= 0 && strings.ends()[last] - strings.starts()[0] < 2 * strings.totalLength();
    }

    /**
     * Searches the bytes of all rows at once for the first middle segment, so that a row without it needs no loop of
     * its own.
     */
    private int selectBySweep(BytesVector strings, int[] selected) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        int found = 0;
        int row = 0;
        while (row < strings.size()) {
            int matchEnd = middle[0].find(data, starts[row], ends[strings.size() - 1]);
            if (matchEnd == ABSENT) {
                break;
            }
            while (ends[row] < matchEnd) {
                row++;
            }
            selected[found] = row;
            found += matches(data, starts[row], ends[row]) ? 1 : 0;
            row++;
        }
        return found;
    }

    private int selectEach(BytesVector strings, int[] selected) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        int found = 0;
        for (int row = 0; row < strings.size(); row++) {
            selected[found] = row;
            found += matches(data, starts[row], ends[row]) ? 1 : 0;
        }
        return found;
    }

    boolean matches(byte[] data, int start, int end) {
        int at = head.matchAt(data, start, end);
        if (tail == null || at == ABSENT) {
            return at == end;
        }
        int limit = tail.matchBefore(data, at, end);
        if (limit == ABSENT) {
            return false;
        }
        for (int index = 0; index < middle.length && at != ABSENT; index++) {
            at = middle[index].find(data, at, limit);
        }
        return at != ABSENT;
    }

    private static final class Segment {
        private final byte[] bytes;
        private final int characters;
        private final boolean isPlain;
        private final Cancellation cancellation;

        Segment(byte[] bytes, Cancellation cancellation) {
            this.cancellation = cancellation;
            this.bytes = bytes;
            characters = Utf8.length(bytes, 0, bytes.length);
            isPlain = IntStream.range(0, bytes.length).noneMatch(at -> bytes[at] == ANY_CHARACTER);
        }

        /** The end of the match that starts at {@code start}, or {@link #ABSENT}. */
        int matchAt(byte[] data, int start, int end) {
            int at = start;
            for (byte expected : bytes) {
                if (at == end || (expected != data[at] && expected != ANY_CHARACTER)) {
                    return ABSENT;
                }
                at = expected == ANY_CHARACTER ? Utf8.next(data, at, end) : at + 1;
            }
            return at;
        }

        /** The start of the match that ends at {@code end}, or {@link #ABSENT}. */
        int matchBefore(byte[] data, int start, int end) {
            int from = isPlain ? end - bytes.length : Utf8.skipBack(data, start, end, characters);
            return from >= start && matchAt(data, from, end) == end ? from : ABSENT;
        }

        /** The end of the leftmost match. */
        int find(byte[] data, int start, int end) {
            if (isPlain) {
                int place = TextSearch.indexOf(data, start, end, bytes, 0, bytes.length, cancellation);
                return place == ABSENT ? ABSENT : place + bytes.length;
            }
            int matchEnd = ABSENT;
            for (int at = start; at < end && matchEnd == ABSENT; at = Utf8.next(data, at, end)) {
                cancellation.check();
                matchEnd = matchAt(data, at, end);
            }
            return matchEnd;
        }
    }
}
