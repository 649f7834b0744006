package dev.tenon.execute.join.pattern;

import dev.tenon.error.Cancellation;
import dev.tenon.execute.join.hash.KeyGroups;
import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.execute.join.pattern.PatternFinder.Operands;
import dev.tenon.execute.join.range.SortedGroups;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.expression.Column;
import dev.tenon.plan.JoinPattern;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The index of a join on a {@link JoinPattern}, within equal keys. It finds each matching pair once.
 *
 * <p>The patterns are put in a {@link LiteralTrie}, and each text is looked up in it, in time that depends on the text's length
 * and not on the number of patterns. If the texts are the build side, each batch of patterns gets a trie of its own, and all
 * texts with its keys are looked up in that.
 */
public final class PatternIndex implements JoinIndex {
    /** The groups, the ranges of the operands and their literals, and a trie whose tables have just doubled. */
    public static final int BYTES_PER_ROW = 100;

    /** What a trie takes in addition for each byte of the patterns. */
    public static final int BYTES_PER_BYTE = 2;

    private final JoinPattern.Kind kind;
    private final KeyGroups groups;
    private final int probePosition;
    private final Operands build;
    private final @Nullable IntPredicate isFinished;
    private final Function<Cancellation, Finder> finders;

    /**
     * @param pattern has columns as its operands
     * @param isFinished if given, tells the build rows that need not be found again
     */
    public PatternIndex(JoinPattern pattern, KeyGroups groups, @Nullable IntPredicate isFinished, IndexInput input) {
        this.kind = pattern.kind();
        this.groups = groups;
        this.isFinished = isFinished;
        this.probePosition = input.probePosition((Column) pattern.probe());
        int size = input.size();
        input.memory().grow(2L * Integer.BYTES * size);
        BytesVector values = BytesVector.of(input.column((Column) pattern.build()), Scratch.HEAP);
        this.build = new Operands(values, groups.ofBuildRows());
        if (pattern.buildsPatterns()) {
            long stringBytes = values.stringBytes();
            input.memory().grow(LiteralTrie.bytesFor(size, stringBytes));
            LiteralTrie trie = new LiteralTrie(kind, values, build.groups(), groups.count());
            input.memory().shrink((long) Literals.BYTES_PER_ROW * size);
            this.finders = cancellation -> new TextProbe(new PatternFinder(kind, trie, build, cancellation));
        } else {
            SortedGroups texts = new SortedGroups(groups, List.of(), input);
            this.finders = cancellation -> new PatternProbe(texts, cancellation);
        }
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return finders.apply(new Cancellation());
    }

    @Override
    public Finder newFinder(OperatorContext context) {
        return finders.apply(context.environment().cancellation());
    }

    private Operands operandsOf(Batch probe, Scratch scratch) {
        scratch.reset();
        return new Operands(BytesVector.of(probe.column(probePosition), scratch), groups.ofProbeRows(probe, scratch));
    }

    private static @Nullable IntPredicate isFlagged(boolean @Nullable [] flags) {
        return flags == null ? null : row -> flags[row];
    }

    /** Probes the build side's patterns with texts. */
    private final class TextProbe implements Finder {
        private final Scratch scratch = new Scratch();
        private final PatternFinder finder;

        TextProbe(PatternFinder finder) {
            this.finder = finder;
        }

        @Override
        public void start(Batch probe) {
            finder.start(operandsOf(probe, scratch), Rows.ascending(probe.size()), 0, probe.size());
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            if (!finder.hasNext()) {
                return false;
            }
            finder.next(pairs, pairs.probeRows, pairs.buildRows, isFlagged(settled), isFinished);
            return true;
        }
    }

    /** Probes the build side's texts with patterns, one group of keys after the other. */
    private final class PatternProbe implements Finder {
        private final Scratch scratch = new Scratch();
        private final SortedGroups texts;
        private final Cancellation cancellation;
        private @Nullable PatternFinder finder;
        private int[] probedGroups = {};
        private int nextGroup;

        PatternProbe(SortedGroups texts, Cancellation cancellation) {
            this.texts = texts;
            this.cancellation = cancellation;
        }

        @Override
        public void start(Batch probe) {
            Operands patterns = operandsOf(probe, scratch);
            LiteralTrie trie = new LiteralTrie(kind, patterns.values(), patterns.groups(), groups.count());
            finder = new PatternFinder(kind, trie, patterns, cancellation);
            probedGroups = Rows.distinct(patterns.groups(), probe.size());
            nextGroup = 0;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            while (finder != null && !finder.hasNext() && nextGroup < probedGroups.length) {
                int group = probedGroups[nextGroup++];
                finder.start(build, texts.rows(), texts.starts()[group], texts.starts()[group + 1]);
            }
            if (finder == null || !finder.hasNext()) {
                return false;
            }
            finder.next(pairs, pairs.buildRows, pairs.probeRows, isFinished, isFlagged(settled));
            return true;
        }
    }
}
