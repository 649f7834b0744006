package dev.tenon.cluster.plan;

/** The smallest unit of input that a task can be assigned at a leaf. Two splits of one leaf are equal or disjoint. */
public sealed interface InputSplit {
    InputSplit WHOLE = new Whole();

    void accept(Visitor visitor);

    /** Has no default methods, so that a new kind of split fails to compile until it is handled. */
    interface Visitor {
        void visitWhole(Whole split);

        void visitRowRange(RowRange split);

        void visitBucket(Bucket split);

        void visitShuffled(Shuffled split);
    }

    /** All rows of the leaf. */
    record Whole() implements InputSplit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visitWhole(this);
        }
    }

    /** For a scan: the rows of a table split from {@code from} inclusive to {@code to} exclusive. */
    record RowRange(int split, long from, long to) implements InputSplit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visitRowRange(this);
        }
    }

    /** For the inner side of an index join: one bucket. */
    record Bucket(int number) implements InputSplit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visitBucket(this);
        }
    }

    /** For an exchange: what one task wrote to one partition. Either may be {@link #ALL}. */
    record Shuffled(int task, int partition) implements InputSplit {
        public static final int ALL = -1;

        @Override
        public void accept(Visitor visitor) {
            visitor.visitShuffled(this);
        }
    }
}
