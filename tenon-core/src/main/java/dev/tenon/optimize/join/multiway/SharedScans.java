package dev.tenon.optimize.join.multiway;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decodes a table once for all inputs of a multiway join that read it, as those of a graph query do.
 *
 * <pre>
 * MultiwayJoin                   With e' = Scan e
 *   Scan e[s &lt; 9]                  MultiwayJoin
 *   Scan e               =&gt;          Filter[s &lt; 9] SharedScan e'
 *   Scan e                           SharedScan e', SharedScan e'
 * </pre>
 *
 * Some input must read all rows and all of the columns, so that nothing more is read than before. Each keeps its own filters,
 * in their order.
 */
record SharedScans(ColumnFactory ids) {
    PhysicalPlan apply(PhysicalMultiwayJoin join) {
        List<PhysicalScan> scans =
                join.inputs().stream().flatMap(SharedScans::scanOf).toList();
        Optional<PhysicalScan> whole = scans.stream()
                .filter(scan -> scan.filters().isEmpty() && readers(scan, scans) > 1)
                .max(Comparator.comparingInt(scan -> readers(scan, scans)));
        if (whole.isEmpty()) {
            return join;
        }
        PhysicalScan scan = whole.get();
        Map<Integer, Column> byField = new LinkedHashMap<>();
        scan.fields().forEach((column, field) -> byField.putIfAbsent(field, ids.copy(column)));
        List<Column> columns = List.copyOf(byField.values());
        PhysicalScan definition = new PhysicalScan(
                scan.source(),
                scan.alias(),
                columns,
                Lists.zip(columns, List.copyOf(byField.keySet())),
                List.of(),
                List.of(),
                null,
                scan.rows());
        int id = ids.nextId();
        PhysicalMultiwayJoin sharing =
                join.withInputs(Lists.map(join.inputs(), input -> reading(input, scan, id, byField)));
        return new PhysicalWith(id, scan.alias(), definition, List.of(), apply(sharing), join.rows());
    }

    /** The input's scan, if it has to decode its rows, and only filters and projections are above it. */
    private static Stream<PhysicalScan> scanOf(PhysicalPlan input) {
        if (input instanceof PhysicalProject || input instanceof PhysicalFilter) {
            return scanOf(input.inputs().get(0));
        }
        return input instanceof PhysicalScan scan
                        && scan.lookup() == null
                        && !scan.source().isInMemory()
                ? Stream.of(scan)
                : Stream.empty();
    }

    private static int readers(PhysicalScan whole, List<PhysicalScan> scans) {
        return Lists.filter(scans, scan -> covers(whole, scan)).size();
    }

    private static boolean covers(PhysicalScan whole, PhysicalScan scan) {
        return scan.source().equals(whole.source())
                && whole.fields().values().containsAll(scan.fields().values());
    }

    /** The input with its scan replaced by a read of the shared rows, if those cover it. */
    private static PhysicalPlan reading(PhysicalPlan input, PhysicalScan whole, int id, Map<Integer, Column> byField) {
        if (scanOf(input).noneMatch(scan -> covers(whole, scan))) {
            return input;
        }
        if (!(input instanceof PhysicalScan scan)) {
            return input.withInputs(List.of(reading(input.inputs().get(0), whole, id, byField)));
        }
        List<Column> read = List.copyOf(scan.fields().keySet());
        List<Column> sources = Lists.map(scan.fields().values(), field -> requireNonNull(byField.get(field)));
        PhysicalPlan rows = new PhysicalSharedScan(id, scan.alias(), read, sources, List.of(), whole.rows());
        if (!scan.filters().isEmpty()) {
            rows = new PhysicalFilter(rows, Expressions.and(scan.filters()), scan.rows());
        }
        return read.equals(scan.columns())
                ? rows
                : new PhysicalProject(rows, Lists.map(scan.columns(), Assignment::keep), scan.rows());
    }
}
