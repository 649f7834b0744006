package dev.tenon.optimize.limit;

import static dev.tenon.expression.Expressions.columnsOf;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.vector.InListKeyFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the wide columns of a table only for the few rows that a top-N or a very selective join leaves. Until then a row
 * carries its address instead. A join on the address fetches the columns, and its runtime filter makes the second scan read
 * only the pages that hold them.
 *
 * <pre>
 * TopN[10 by x]               Sort[x]
 *   Scan t(x, wide)    =&gt;       Join[address]
 *                                 Scan t(address, wide)
 *                                 TopN[10 by x] Scan t(x, address)
 * </pre>
 *
 * A column is deferred only if no node in between reads it. An address belongs to exactly one row of the same snapshot, so
 * the fetch neither drops nor repeats a row. A row that an outer join has padded has no address; the fetch is then an outer
 * join too, and gives it its NULLs.
 */
public final class LateMaterialization {
    /** With more rows, the runtime filter has no list of addresses, and its false positives touch most pages. */
    private static final int MAX_ROWS = InListKeyFilter.MAX_KEYS;
    /** Carrying fewer rows than this takes less time than another scan and join take to start. */
    private static final int MIN_CARRIED_ROWS = 10_000;
    /** A top-N must leave at most one in this many of the rows that are carried. */
    private static final int MIN_REDUCTION = 16;
    /** A join's rows are only estimated, so it must seem to leave far fewer. */
    private static final int MIN_ESTIMATED_REDUCTION = 1000;
    /** The deferred columns must be several times as wide as the address that replaces them. */
    private static final int MIN_BYTES = 4 * Long.BYTES;

    private static final String REASON = "fetches wide columns for the rows that are left";

    private final ColumnFactory columns;
    /** The fewest rows that must carry a scan's columns, for them to be deferred. */
    private final double minCarriedRows;

    private final List<Fetch> fetches = new ArrayList<>();
    /** The scanned column behind each deferred output column. */
    private final Map<Column, Expression> deferred = new HashMap<>();

    /** A scan of deferred columns, whose first column is to equal {@code address}. */
    private record Fetch(PhysicalScan scan, Column address, boolean padded) {}

    /**
     * What happens to a node's rows on their way up.
     *
     * @param unread the node's columns that nothing reads on the way, each with its name at the top
     * @param carried how many rows the nearest sort or build side copies
     * @param passing how many rows the runtime filters of the joins on the way let through
     * @param padded whether an outer join may pad them
     */
    private record Demand(Map<Column, Column> unread, double carried, double passing, boolean padded) {
        Demand of(Map<Column, Column> other) {
            return new Demand(other, carried, passing, padded);
        }

        Demand without(Collection<Column> read) {
            Map<Column, Column> rest = new HashMap<>(unread);
            read.forEach(rest::remove);
            return of(rest);
        }
    }

    private LateMaterialization(ColumnFactory columns, double minCarriedRows) {
        this.columns = columns;
        this.minCarriedRows = Math.max(MIN_CARRIED_ROWS, minCarriedRows);
    }

    public static PhysicalPlan apply(PhysicalPlan plan, ColumnFactory columns) {
        boolean large = PhysicalPlans.nodes(plan, PhysicalScan.class).stream()
                .anyMatch(scan -> scan.rows() >= MIN_CARRIED_ROWS);
        return large ? rewrite(plan, columns) : plan;
    }

    /** Whether this rule added the join. */
    public static boolean isFetch(PhysicalJoin join) {
        return join.decision().reason().equals(REASON);
    }

    private static PhysicalPlan rewrite(PhysicalPlan node, ColumnFactory columns) {
        Optional<PhysicalPlan> late = Optional.empty();
        if (node instanceof PhysicalSort sort && sort.count() <= MAX_ROWS && !sort.withTies()) {
            late = new LateMaterialization(columns, (double) sort.count() * MIN_REDUCTION).afterTopN(sort);
        } else if (node instanceof PhysicalJoin join && join.rows() <= MAX_ROWS) {
            late = new LateMaterialization(columns, join.rows() * MIN_ESTIMATED_REDUCTION).afterJoin(join);
        }
        return late.orElseGet(() -> withInputs(node, columns));
    }

    /** The inner side of an index join must stay a scan with streaming operators. */
    private static PhysicalPlan withInputs(PhysicalPlan node, ColumnFactory columns) {
        return node instanceof PhysicalJoin join && join.search().lookup() != null
                ? join.withInputs(rewrite(join.probe(), columns), join.build())
                : node.withInputs(Lists.map(node.inputs(), input -> rewrite(input, columns)));
    }

    private Optional<PhysicalPlan> afterTopN(PhysicalSort sort) {
        Demand demand = demandOf(sort, sort.input().rows()).without(Lists.map(sort.keys(), SortKey::column));
        PhysicalPlan narrow = narrow(sort.input(), demand);
        return fetching(sort.withInput(narrow), sort.columns())
                .map(rows -> new PhysicalSort(rows, sort.keys(), 0, sort.count(), sort.rows()));
    }

    private Optional<PhysicalPlan> afterJoin(PhysicalJoin join) {
        return fetching(narrow(join, demandOf(join, 0)), join.columns());
    }

    private static Demand demandOf(PhysicalPlan top, double carried) {
        return new Demand(Lists.zip(top.columns(), top.columns()), carried, Double.MAX_VALUE, false);
    }

    /** Joins the deferred columns to the rows, and restores the original output. Empty if none was deferred. */
    private Optional<PhysicalPlan> fetching(PhysicalPlan narrow, List<Column> output) {
        if (fetches.isEmpty()) {
            return Optional.empty();
        }
        PhysicalPlan rows = withInputs(narrow, columns);
        for (Fetch fetch : fetches) {
            List<Column> scanned = fetch.scan().columns();
            JoinKey key = new JoinKey(scanned.get(0), fetch.address(), JoinKey.NullRule.NO_MATCH);
            rows = new PhysicalJoin(
                    JoinAlgorithm.HASH,
                    fetch.padded() ? JoinKind.RIGHT : JoinKind.INNER,
                    fetch.scan(),
                    rows,
                    new JoinSearch(List.of(key), List.of(), List.of()),
                    Literal.TRUE,
                    null,
                    Lists.concat(scanned.subList(1, scanned.size()), rows.columns()),
                    List.of(),
                    new JoinDecision(REASON, fetch.scan().rows(), List.of(), false),
                    Placement.NONE,
                    rows.rows());
        }
        return Optional.of(new PhysicalProject(
                rows,
                Lists.map(output, column -> new Assignment(column, deferred.getOrDefault(column, column))),
                rows.rows()));
    }

    /** The node without the columns that are deferred below it, and with their addresses. */
    private PhysicalPlan narrow(PhysicalPlan node, Demand demand) {
        if (demand.unread().isEmpty()) {
            return node;
        } else if (node instanceof PhysicalScan scan) {
            return narrowScan(scan, demand.without(columnsOf(scan.filters())));
        } else if (node instanceof PhysicalFilter filter) {
            return filter.withInput(narrow(filter.input(), demand.without(columnsOf(filter.condition()))));
        } else if (node instanceof PhysicalProject project) {
            return narrowProject(project, demand);
        } else if (node instanceof PhysicalWith with) {
            return with.withInputs(List.of(with.definition(), narrow(with.body(), demand)));
        }
        return node instanceof PhysicalJoin join && join.search().lookup() == null ? narrowJoin(join, demand) : node;
    }

    private PhysicalPlan narrowProject(PhysicalProject project, Demand demand) {
        Map<Column, Column> unread = new HashMap<>();
        Set<Column> read = new HashSet<>();
        for (Assignment assignment : project.assignments()) {
            Column top = demand.unread().get(assignment.column());
            if (top == null || !(assignment.value() instanceof Column source) || unread.put(source, top) != null) {
                read.addAll(columnsOf(assignment.value()));
            }
        }
        int before = fetches.size();
        PhysicalPlan input = narrow(project.input(), demand.of(unread).without(read));
        List<Assignment> kept = Lists.filter(project.assignments(), assignment -> isKept(assignment.column(), demand));
        return new PhysicalProject(
                input, Lists.concat(kept, Lists.map(addressesSince(before), Assignment::keep)), project.rows());
    }

    private PhysicalPlan narrowJoin(PhysicalJoin join, Demand above) {
        Map<Column, Column> unread = above.without(Lists.concat(
                        columnsOf(join.expressions()), join.search().columns()))
                .unread();
        JoinKind kind = join.kind();
        double passing = kind.keepsUnmatchedLeft() ? above.passing() : Math.min(above.passing(), join.rows());
        int before = fetches.size();
        PhysicalPlan probe =
                narrow(join.probe(), new Demand(unread, above.carried(), passing, above.padded() || kind.padsLeft()));
        PhysicalPlan build = narrow(
                join.build(),
                new Demand(unread, join.build().rows(), above.passing(), above.padded() || kind.padsRight()));
        return join.withInputs(probe, build)
                .withColumns(Lists.concat(
                        Lists.filter(join.columns(), column -> isKept(column, above)), addressesSince(before)));
    }

    /** A scan that has runtime filters already, or an index, reads few rows as it is. */
    private PhysicalPlan narrowScan(PhysicalScan scan, Demand demand) {
        List<Column> payload = Lists.filter(scan.columns(), demand.unread()::containsKey);
        if (Math.min(scan.rows(), Math.min(demand.carried(), demand.passing())) < minCarriedRows
                || scan.lookup() != null
                || !scan.runtimeFilters().isEmpty()) {
            return scan;
        }
        Optional<TableSource> addressed = scan.source().addressed();
        if (addressed.isEmpty() || bytesPerRow(scan, payload) < MIN_BYTES) {
            return scan;
        }
        Column address = columns.create(Table.ADDRESS.name(), Table.ADDRESS.type());
        PhysicalScan second = reading(scan, addressed.get(), columns.copy(address), payload, List.of());
        fetches.add(new Fetch(second, address, demand.padded()));
        payload.forEach(column -> deferred.put(requireNonNull(demand.unread().get(column)), column));
        return reading(
                scan, addressed.get(), address, Lists.filter(scan.columns(), not(payload::contains)), scan.filters());
    }

    /** A scan of the same table that outputs the address first. */
    private static PhysicalScan reading(
            PhysicalScan scan, TableSource addressed, Column address, List<Column> output, List<Expression> filters) {
        Map<Column, Integer> fields = new LinkedHashMap<>(scan.fields());
        fields.keySet().retainAll(Lists.concat(output, columnsOf(filters)));
        fields.put(address, scan.source().fields().size());
        return new PhysicalScan(
                addressed,
                scan.alias(),
                Lists.concat(List.of(address), output),
                Collections.unmodifiableMap(fields),
                filters,
                List.of(),
                null,
                filters.isEmpty() ? (double) scan.source().rowCount() : scan.rows());
    }

    /** By the first split. A dictionary makes a string column as narrow as a number. */
    private static long bytesPerRow(PhysicalScan scan, List<Column> payload) {
        return scan.source().splits().stream()
                .limit(1)
                .flatMapToLong(split -> payload.stream()
                        .mapToLong(column -> Math.max(
                                Long.BYTES,
                                split.valueBytes(requireNonNull(scan.fields().get(column))))))
                .sum();
    }

    private boolean isKept(Column column, Demand demand) {
        return !deferred.containsKey(demand.unread().get(column));
    }

    private List<Column> addressesSince(int firstFetch) {
        return Lists.map(fetches.subList(firstFetch, fetches.size()), Fetch::address);
    }
}
