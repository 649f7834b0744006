package dev.tenon.advice.check;

import dev.tenon.advice.fix.Fix;
import dev.tenon.explain.Figures;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One problem that ADVISE reports.
 *
 * @param timeShare the share of the operators' time that it affects; 1 if the answer may be wrong
 * @param fix null if none is known; the evidence then says what is needed
 */
public record Finding(
        Kind kind,
        double timeShare,
        String evidence,
        @Nullable Fix fix) {
    public enum Concern {
        ANSWER,
        SPEED,
        /** The advice itself is incomplete. */
        ADVICE
    }

    public enum Kind {
        NOT_IN_OVER_NULLS("NOT IN over NULLs", Concern.ANSWER),
        TEXT_MATCHED_AS_NUMBERS("text keys matched as numbers", Concern.ANSWER),
        OUTER_JOIN_MADE_INNER("WHERE turns an outer join into an inner join", Concern.ANSWER),
        CASE_OR_PADDING("keys differ in case or padding", Concern.ANSWER),
        CROSS_PRODUCT("accidental cross product", Concern.ANSWER),
        KEY_TYPES("keys of different types", Concern.SPEED),
        TEXT_KEYS("long string keys where a number would do", Concern.SPEED),
        WRAPPED_KEY("key wrapped in a cast or function", Concern.SPEED),
        WRAPPED_FILTER("filter column wrapped in a cast or function", Concern.SPEED),
        NESTED_LOOP("nested loop", Concern.SPEED),
        MANY_TO_MANY("many-to-many blow-up", Concern.SPEED),
        HOT_PAIRS("hot key on both sides", Concern.SPEED),
        NULL_PAIRS("NULL keys on both sides", Concern.SPEED),
        HOT_KEY("hot key", Concern.SPEED),
        NULL_KEYS("NULL keys", Concern.SPEED),
        BAD_ESTIMATE("bad estimate", Concern.SPEED),
        LARGER_SIDE_BUILT("larger side built", Concern.SPEED),
        LARGER_SIDE_BROADCAST("larger side broadcast", Concern.SPEED),
        SPILL("spill", Concern.SPEED),
        MISSING_INDEX("missing index", Concern.SPEED),
        OUTSIDE_SORT_KEY("join key outside the sort key", Concern.SPEED),
        UNEVEN_BUCKETS("uneven buckets", Concern.SPEED),
        AVOIDABLE_SHUFFLE("avoidable shuffle", Concern.SPEED),
        RUNTIME_FILTER_OFF("runtime filter off", Concern.SPEED),
        RUNTIME_FILTER_USELESS("runtime filter useless", Concern.SPEED),
        HINT_IGNORED("hint ignored", Concern.SPEED),
        HINT_HURTS("hint hurts", Concern.SPEED),
        SETTING_HURTS("setting hurts", Concern.SPEED),
        STOPPED("stopped at the time cap", Concern.ADVICE);

        private final String label;
        private final Concern concern;

        Kind(String label, Concern concern) {
            this.label = label;
            this.concern = concern;
        }

        public String label() {
            return label;
        }

        public Concern concern() {
            return concern;
        }

        /** Whether its fix is meant to give other rows. */
        public boolean changesResult() {
            return concern == Concern.ANSWER || this == MANY_TO_MANY || this == HOT_PAIRS || this == NULL_PAIRS;
        }
    }

    /** Formats a sentence of evidence. Numbers are rounded and get thousands separators. */
    static String sentence(String format, @Nullable Object... arguments) {
        String text = String.format(
                Locale.ROOT,
                format,
                Arrays.stream(arguments)
                        .map(value -> value instanceof Number number ? Figures.number(number.doubleValue()) : value)
                        .toArray());
        return format.startsWith("%") && !text.startsWith("the ")
                ? text
                : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
