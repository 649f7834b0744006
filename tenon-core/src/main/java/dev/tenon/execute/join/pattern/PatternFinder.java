package dev.tenon.execute.join.pattern;

import dev.tenon.error.Cancellation;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.function.text.LikeMatcher;
import dev.tenon.function.text.TextSearch;
import dev.tenon.plan.JoinPattern.Kind;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Rows;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks texts up in a {@link LiteralTrie}, and tests each candidate against its whole pattern. A cursor is a text and its place
 * in the patterns of one literal. Where one match can finish a text, each call divides its work evenly among the cursors; otherwise
 * it takes them in order. One thread's; which side has the texts is left to its {@link JoinIndex.Finder}.
 */
final class PatternFinder {
    /** The texts that one call looks up, so that the caller can check for cancellation even if none matches. */
    private static final int TEXTS_PER_CALL = 2048;

    /** The operands of one side, and the group of each row's join keys. */
    record Operands(BytesVector values, int[] groups) {}

    private final Kind kind;
    private final LiteralTrie trie;
    private final Operands patterns;
    private final Cancellation cancellation;
    private final IntConsumer onLiteral = this::addCursor;

    /** A bit for each pattern that begins a cursor of the current text, since a literal may occur in it twice. */
    private final long[] seen;

    private Operands texts;
    private int[] textOrder = {};
    private int position;
    private int end;

    private int[] cursorTexts = {};
    private int[] cursorPatterns = {};
    private int first;
    private int cursors;

    PatternFinder(Kind kind, LiteralTrie trie, Operands patterns, Cancellation cancellation) {
        this.kind = kind;
        this.trie = trie;
        this.patterns = patterns;
        this.texts = patterns;
        this.cancellation = cancellation;
        this.seen = new long[trie.size() / Long.SIZE + 1];
    }

    /** Begins on the texts whose rows are {@code order[from]} to {@code order[to - 1]}. */
    void start(Operands operands, int[] order, int from, int to) {
        texts = operands;
        textOrder = order;
        position = from;
        end = to;
        first = 0;
        cursors = 0;
    }

    boolean hasNext() {
        return first < cursors || position < end;
    }

    /**
     * Finds the next matches, which may be none, and writes their rows to the two arrays of {@code pairs}. The predicates tell
     * the rows that need no more matches.
     */
    void next(
            Pairs pairs,
            int[] textRows,
            int[] patternRows,
            @Nullable IntPredicate isTextFinished,
            @Nullable IntPredicate isPatternFinished) {
        if (first == cursors) {
            lookUpTexts(pairs.capacity(), isTextFinished);
        }
        int budget = pairs.capacity();
        int quota = isTextFinished == null ? budget : Math.max(1, budget / Math.max(1, cursors - first));
        int count = 0;
        int cursor = first;
        for (; cursor < cursors && budget > 0; cursor++) {
            int text = cursorTexts[cursor];
            int pattern = isTextFinished != null && isTextFinished.test(text) ? Rows.NONE : cursorPatterns[cursor];
            for (int rest = Math.max(0, budget - quota); budget > rest && pattern != Rows.NONE; budget--) {
                if (isPatternFinished == null || !isPatternFinished.test(pattern)) {
                    boolean isMatch = matches(text, pattern);
                    textRows[count] = text;
                    patternRows[count] = pattern;
                    count += isMatch ? 1 : 0;
                    pairs.dropped += isMatch ? 0 : 1;
                }
                pattern = isPatternFinished == null
                        ? trie.after(pattern)
                        : trie.unfinishedAfter(pattern, isPatternFinished);
            }
            cursorPatterns[cursor] = pattern;
        }
        dropExhaustedBefore(cursor);
        pairs.count = count;
    }

    private void dropExhaustedBefore(int limit) {
        int kept = limit;
        for (int cursor = limit - 1; cursor >= first; cursor--) {
            if (cursorPatterns[cursor] != Rows.NONE) {
                cursorTexts[--kept] = cursorTexts[cursor];
                cursorPatterns[kept] = cursorPatterns[cursor];
            }
        }
        first = kept;
    }

    private void lookUpTexts(int enoughCursors, @Nullable IntPredicate isFinished) {
        BytesVector values = texts.values();
        first = 0;
        cursors = 0;
        for (int stop = position + Math.min(end - position, TEXTS_PER_CALL);
                position < stop && cursors < enoughCursors;
                position++) {
            int row = textOrder[position];
            if (!values.isNull(row) && (isFinished == null || !isFinished.test(row))) {
                int before = cursors;
                trie.find(values.data(), values.starts()[row], values.ends()[row], texts.groups()[row], onLiteral);
                for (int cursor = before; cursor < cursors; cursor++) {
                    seen[cursorPatterns[cursor] / Long.SIZE] = 0;
                }
            }
        }
    }

    private void addCursor(int pattern) {
        if ((seen[pattern / Long.SIZE] & (1L << pattern)) != 0) {
            cancellation.check();
            return;
        }
        seen[pattern / Long.SIZE] |= 1L << pattern;
        if (cursors == cursorTexts.length) {
            cursorTexts = Arrays.copyOf(cursorTexts, Capacity.grown(cursors, cursors + 1L));
            cursorPatterns = Arrays.copyOf(cursorPatterns, cursorTexts.length);
        }
        cursorTexts[cursors] = textOrder[position];
        cursorPatterns[cursors++] = pattern;
    }

    private boolean matches(int textRow, int patternRow) {
        if (texts.groups()[textRow] != patterns.groups()[patternRow]) {
            return false;
        }
        BytesVector text = texts.values();
        BytesVector pattern = patterns.values();
        int start = text.starts()[textRow];
        int stop = text.ends()[textRow];
        int length = pattern.length(patternRow);
        return switch (kind) {
            case PREFIX, SUFFIX -> {
                int from = kind == Kind.PREFIX ? start : stop - length;
                yield length <= stop - start
                        && Bytes.equal(
                                text.data(),
                                from,
                                from + length,
                                pattern.data(),
                                pattern.starts()[patternRow],
                                pattern.ends()[patternRow]);
            }
            case SUBSTRING ->
                TextSearch.indexOf(text.data(), start, stop, pattern, patternRow, cancellation) != TextSearch.ABSENT;
            case LIKE -> LikeMatcher.matches(text, textRow, pattern, patternRow, cancellation);
        };
    }
}
