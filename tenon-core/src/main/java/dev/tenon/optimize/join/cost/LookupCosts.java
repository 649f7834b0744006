package dev.tenon.optimize.join.cost;

import dev.tenon.catalog.source.IndexedSource;
import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.Optional;

/** The cost of reading an indexed table by a scan or through an index, in the units of the {@link CostModel}. */
interface LookupCosts {
    /** An index join falls back to a scan once its lookups cost this many scans. */
    double MAX_SCANS = 4;

    /** Empty for a table without an index. */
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

    /** The number of outer rows up to which lookups cost at most about {@link #MAX_SCANS} scans. */
    default long affordableRows(IndexPath path, int batchSize) {
        double budget = MAX_SCANS * ofScan((double) path.scan().source().rowCount());
        long rows = 1;
        while (rows < Integer.MAX_VALUE && ofLookups(path, (double) rows, batchSize) < budget) {
            rows *= 2;
        }
        return rows;
    }
}
