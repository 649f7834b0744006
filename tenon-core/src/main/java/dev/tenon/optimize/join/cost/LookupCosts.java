package dev.tenon.optimize.join.cost;

import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.Optional;

/** The cost of reading a table that has indexes, by a scan or through one of them, in the units of the {@link CostModel}. */
interface LookupCosts {
    /** Lookups may cost this many scans before it is worth giving up on them. */
    double MAX_SCANS = 4;

    /** Nothing for a table without an index. */
    static Optional<LookupCosts> of(PhysicalScan scan) {
        if (!(scan.source() instanceof IndexedSource indexed)
                || indexed.indexes().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                indexed instanceof RemoteSource remote ? new RemoteCosts(scan, remote) : new PageCosts(scan));
    }

    double ofScan(double keptRows);

    double ofLookups(IndexPath path, double outerRows, int batchSize);

    /** Up to here, lookups cost no more than a few scans of the table. */
    default long affordableRows(IndexPath path, int batchSize) {
        double budget = MAX_SCANS * ofScan((double) path.scan().source().rowCount());
        long rows = 1;
        while (rows < Integer.MAX_VALUE && ofLookups(path, (double) rows, batchSize) < budget) {
            rows *= 2;
        }
        return rows;
    }
}
