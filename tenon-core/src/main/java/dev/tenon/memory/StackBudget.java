package dev.tenon.memory;

/**
 * Counts the SQL text that one statement expands to, as its binder reaches views. The depth of every later recursion is
 * bounded by that length, so it tells whether the caller's own stack is enough.
 */
public final class StackBudget {
    /** A level of nesting takes two characters at least, and any thread has room for 300 levels. */
    private static final int SHALLOW_CHARACTERS = 600;

    private long characters;

    /** Aborts binding, which has no effects, so that the statement can start again on a {@link DeepStack}. */
    public static final class ExceededException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private ExceededException() {
            super(null, null, false, false);
        }
    }

    public StackBudget(long statementCharacters) {
        this.characters = statementCharacters;
    }

    /** For binding a query again within a statement that has already been given the stack for it. */
    public static StackBudget unchecked() {
        return new StackBudget(Long.MIN_VALUE);
    }

    /** Whether the current thread has room for a statement of this length. */
    public static boolean fits(long characters) {
        return characters <= SHALLOW_CHARACTERS || Thread.currentThread() instanceof DeepStack;
    }

    public void add(long viewCharacters) {
        characters += viewCharacters;
        if (!fits(characters)) {
            throw new ExceededException();
        }
    }
}
