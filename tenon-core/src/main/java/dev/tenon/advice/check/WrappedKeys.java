package dev.tenon.advice.check;

import dev.tenon.advice.analysis.QueryAnalysis;
import dev.tenon.advice.fix.Draft;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.type.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Join keys that are computed for every row. Plain arithmetic is as good as free, unless it keeps a large table from being filtered. */
record WrappedKeys(QueryAnalysis analysis) {
    /** A side that has this many times the join's rows would have gained from a runtime filter. */
    private static final int SELECTIVE = 10;

    List<Finding> find() {
        return Checks.each(Lists.filter(TracedKey.all(analysis), key -> !KeyTypes.converts(key)), this::check);
    }

    private Optional<Finding> check(TracedKey key) {
        List<TracedKey.End> costly = Lists.filter(
                key.ends(),
                end -> !end.bare()
                        && analysis.matters(end.side().rows())
                        && (!isArithmetic(end.value())
                                || (end.side().rows() > SELECTIVE * key.join().rows()
                                        && end.side().rows()
                                                > SELECTIVE
                                                        * key.opposite(end)
                                                                .side()
                                                                .rows())));
        List<Wrapping> wrappings = costly.stream()
                .flatMap(end -> Wrapping.of(analysis, end.origin(), end.value()).stream())
                .toList();
        if (wrappings.isEmpty()) {
            return Optional.empty();
        }
        Draft draft = new Draft(analysis);
        StringBuilder evidence = new StringBuilder(Finding.say(
                "%s computes %s for %s rows, where no index or runtime filter can work, and gives %s.",
                key.join(),
                String.join(" and ", Lists.map(wrappings, Wrapping::text)),
                costly.stream().mapToLong(end -> end.side().rows()).sum(),
                key.join().rows()));
        for (Wrapping wrapping : wrappings) {
            if (wrapping.changesNothing()) {
                wrapping.unwrap(draft);
                evidence.append(Finding.say(" It changes no value that %s has now.", wrapping.origin()));
            } else {
                wrapping.store(draft);
            }
        }
        return Optional.of(new Finding(Finding.Kind.WRAPPED_KEY, key.share(), evidence.toString(), draft.fix()));
    }

    private static boolean isArithmetic(Expression value) {
        return !Expressions.anyPart(
                value,
                part -> part.type().storage() == Storage.BYTES
                        || (part instanceof Call call
                                && !Set.of("+", "-", "*", "%")
                                        .contains(call.function().name())));
    }
}
