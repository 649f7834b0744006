package dev.tenon.bind.context;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.CteDefinitions;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Alias;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.JoinHint.Demand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Resolves the table names in the hints of each SELECT, and passes the hints to the optimizer through the {@link
 * HintLog}. A name is looked up in that SELECT's FROM clause, then in its subqueries, then in the preceding CTEs. An
 * alias takes precedence over the name of an aliased table.
 */
public final class HintBinder {
    private static final Map<String, AlgorithmHint> ALGORITHMS = Map.ofEntries(
            Map.entry("USE_HASH", new AlgorithmHint(JoinAlgorithm.HASH, Demand.USE)),
            Map.entry("USE_MERGE", new AlgorithmHint(JoinAlgorithm.SORT_MERGE, Demand.USE)),
            Map.entry("USE_NL", new AlgorithmHint(JoinAlgorithm.NESTED_LOOP, Demand.BUILD_ON_TABLE)),
            Map.entry("USE_BNL", new AlgorithmHint(JoinAlgorithm.BLOCK_NESTED_LOOP, Demand.BUILD_ON_TABLE)),
            Map.entry("MERGE", new AlgorithmHint(JoinAlgorithm.SORT_MERGE, Demand.USE)),
            Map.entry("SHUFFLE_HASH", new AlgorithmHint(JoinAlgorithm.HASH, Demand.BUILD_ON_TABLE)),
            Map.entry("BNL", new AlgorithmHint(JoinAlgorithm.HASH, Demand.USE)),
            Map.entry("NO_USE_HASH", new AlgorithmHint(JoinAlgorithm.HASH, Demand.AVOID)),
            Map.entry("NO_USE_MERGE", new AlgorithmHint(JoinAlgorithm.SORT_MERGE, Demand.AVOID)),
            Map.entry("NO_USE_NL", new AlgorithmHint(JoinAlgorithm.NESTED_LOOP, Demand.AVOID)),
            Map.entry("NO_USE_BNL", new AlgorithmHint(JoinAlgorithm.BLOCK_NESTED_LOOP, Demand.AVOID)),
            Map.entry("NO_BNL", new AlgorithmHint(JoinAlgorithm.HASH, Demand.AVOID)));
    private static final Set<String> ORDERS = Set.of("LEADING", "JOIN_ORDER");
    private static final Set<String> BROADCASTS = Set.of("BROADCAST", "MAPJOIN");

    private static final Map<String, JoinDistribution> IN_BRACKETS = Map.of(
            "BROADCAST", JoinDistribution.BROADCAST,
            "SHUFFLE", JoinDistribution.SHUFFLE,
            "BUCKET", JoinDistribution.BUCKET_SHUFFLE,
            "COLOCATE", JoinDistribution.COLOCATE);

    private final HintLog log;
    private final CteDefinitions ctes;
    private final List<NamedTable> namedTables = new ArrayList<>();
    private int depth;

    private record AlgorithmHint(JoinAlgorithm algorithm, Demand demand) {}

    /** A FROM item that a hint can name. {@code hidden} is set for the name of a table that has an alias. */
    private record NamedTable(String name, boolean hidden, int depth, Position position, LogicalPlan plan) {}

    public HintBinder(HintLog log, CteDefinitions ctes) {
        this.log = log;
        this.ctes = ctes;
    }

    /** Records an item of the FROM clause that is being bound. */
    public void addTable(String name, boolean hidden, Position position, LogicalPlan plan) {
        namedTables.add(new NamedTable(name, hidden, depth, position, plan));
    }

    /** Binds a SELECT by {@code binder}, and then its hints. */
    public BoundQuery bindWithHints(QueryBody.Select select, Supplier<BoundQuery> binder) {
        int first = namedTables.size();
        depth++;
        BoundQuery bound = binder.get();
        depth--;
        for (Hint hint : select.hints()) {
            try {
                bind(hint, select, first);
            } catch (TenonException unresolved) {
                log.unused(hint, unresolved.getMessage());
            }
        }
        return bound;
    }

    /** Binds the distribution hint of {@code JOIN [broadcast] t}, given the join's right input. */
    public void bindInBrackets(Hint hint, LogicalPlan right) {
        JoinDistribution distribution = IN_BRACKETS.get(hint.name());
        if (distribution == null) {
            log.notUnderstood(hint, "it takes broadcast, shuffle, bucket or colocate");
        } else {
            passToOptimizer(new JoinHint.Distribution(
                    hint, new JoinHint.Table(hint.text(), ctes.scannedAliases(right)), distribution, null));
        }
    }

    private void bind(Hint hint, QueryBody.Select select, int first) {
        AlgorithmHint algorithm = ALGORITHMS.get(hint.name());
        if (hint.fixesOrder()) {
            log.unused(hint, "its SELECT has no join");
            if (select.from() instanceof FromItem.Join) {
                log.used(hint);
            }
        } else if (ORDERS.contains(hint.name()) && isShape(hint.items())) {
            passToOptimizer(new JoinHint.Order(hint, shape(hint.items(), first, new HashSet<>())));
        } else if (algorithm != null && (hint.items().isEmpty() || isShape(hint.items()))) {
            List<JoinHint.Table> tables = hint.items().isEmpty() ? allTables(first) : tables(hint.items(), first);
            passToOptimizer(new JoinHint.Algorithm(hint, tables, algorithm.algorithm(), algorithm.demand()));
        } else if (BROADCASTS.contains(hint.name()) && isShape(hint.items())) {
            tables(hint.items(), first)
                    .forEach(table ->
                            passToOptimizer(new JoinHint.Distribution(hint, table, JoinDistribution.BROADCAST, null)));
        } else if (hint.name().equals(SkewHints.NAME)
                && !SkewHints.read(hint.items()).isEmpty()) {
            SkewHints.read(hint.items())
                    .forEach((name, skew) -> passToOptimizer(
                            new JoinHint.Distribution(hint, table(name, first), JoinDistribution.NONE, skew)));
        } else if (hint.name().isEmpty()) {
            log.notUnderstood(hint, "a bracket is not closed");
        } else if (!hint.name().equals("SET_VAR")) {
            log.notUnderstood(hint, problemWith(hint.name()));
        }
    }

    private void passToOptimizer(JoinHint hint) {
        log.unused(hint.written(), "no join of these tables is left to plan");
        log.add(hint);
    }

    private static String problemWith(String name) {
        List<String> known = Stream.of(
                        ALGORITHMS.keySet(),
                        ORDERS,
                        BROADCASTS,
                        Set.of(SkewHints.NAME, "ORDERED", "JOIN_FIXED_ORDER", "SET_VAR"))
                .flatMap(Set::stream)
                .sorted()
                .toList();
        return known.contains(name)
                ? "its arguments are wrong"
                : "there is no such hint" + NearNames.suggestion(name, known);
    }

    private static boolean isShape(List<Hint.Item> items) {
        return !items.isEmpty() && items.stream().allMatch(item -> item.word() != null || isShape(item.list()));
    }

    private JoinHint.Shape shape(List<Hint.Item> items, int first, Set<Alias> taken) {
        JoinHint.Shape shape = null;
        for (Hint.Item item : items) {
            JoinHint.Shape next = item.word() == null ? shape(item.list(), first, taken) : table(item.word(), first);
            if (next instanceof JoinHint.Table table && item.word() != null && !taken.addAll(table.reads())) {
                throw new TenonException(ErrorCode.AMBIGUOUS_NAME, "it names \"" + table.name() + "\" twice");
            }
            shape = shape == null ? next : new JoinHint.Pair(shape, next);
        }
        return requireNonNull(shape);
    }

    /** Resolves table names. A list in brackets stands for the join of its tables. */
    private List<JoinHint.Table> tables(List<Hint.Item> items, int first) {
        return items.stream()
                .map(item -> {
                    if (item.word() != null) {
                        return table(item.word(), first);
                    }
                    List<JoinHint.Table> parts = tables(item.list(), first);
                    return new JoinHint.Table(
                            parts.get(0).name(),
                            parts.stream()
                                    .flatMap(part -> part.reads().stream())
                                    .collect(Collectors.toSet()));
                })
                .toList();
    }

    private List<JoinHint.Table> allTables(int first) {
        return namedTables.subList(first, namedTables.size()).stream()
                .filter(named -> named.depth() == depth + 1)
                .map(named -> new JoinHint.Table(named.name(), ctes.scannedAliases(named.plan())))
                .toList();
    }

    private JoinHint.Table table(String name, int first) {
        List<NamedTable> matches = nearest(name, namedTables.subList(first, namedTables.size()));
        if (matches.isEmpty()) {
            matches = nearest(name, namedTables);
        }
        if (matches.isEmpty()) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_TABLE,
                    "there is no table \"" + name + "\""
                            + NearNames.suggestion(
                                    name,
                                    namedTables.stream().map(NamedTable::name).toList()));
        } else if (matches.stream().map(NamedTable::position).distinct().count() > 1) {
            throw new TenonException(ErrorCode.AMBIGUOUS_NAME, "several tables are called \"" + name + "\"");
        }
        // One item may have been bound more than once.
        return new JoinHint.Table(
                name,
                matches.stream()
                        .flatMap(named -> ctes.scannedAliases(named.plan()).stream())
                        .collect(Collectors.toSet()));
    }

    private static List<NamedTable> nearest(String name, List<NamedTable> candidates) {
        Comparator<NamedTable> nearness =
                Comparator.comparingInt(NamedTable::depth).thenComparing(NamedTable::hidden);
        List<NamedTable> matches = candidates.stream()
                .filter(named -> named.name().equalsIgnoreCase(name))
                .sorted(nearness)
                .toList();
        return matches.stream()
                .filter(named -> nearness.compare(named, matches.get(0)) == 0)
                .toList();
    }
}
