package dev.tenon.optimize.join.cost;

import dev.tenon.catalog.source.RemoteSource;
import dev.tenon.optimize.join.graph.IndexPath;
import dev.tenon.plan.physical.PhysicalScan;

/** The cost of reading a table of an attached database: mostly round trips, and the values transferred. */
record RemoteCosts(PhysicalScan scan, RemoteSource table) implements LookupCosts {
    private static final double ROUND_TRIP = 100_000;

    /** Sending a key, and the server's search for it. */
    private static final double KEY = 1500;

    /** The server's test of one row. */
    private static final double TEST = 20;

    /** Sending a value, and decoding it. */
    private static final double VALUE = 60;

    /** Assumes no gain from runtime filters, since only a short key list is sent to the server. */
    @Override
    public double ofScan(double keptRows) {
        return ROUND_TRIP + TEST * (double) table.rowCount() + sending(Math.max(keptRows, scan.rows()));
    }

    @Override
    public double ofLookups(IndexPath path, double outerRows, int batchSize) {
        double batches = Math.ceil(outerRows / batchSize);
        double rows = (double) table.rowCount();
        if (path.prefix().isEmpty() && !table.hasSameOrder(path.index().fields().get(0))) {
            // Bounds are not sent where the server orders the column differently.
            return outerRows * ofScan(rows);
        }
        return ROUND_TRIP * batches
                + KEY * outerRows
                + sending(Math.min(outerRows * path.matchesPerKey(), batches * rows));
    }

    private double sending(double rows) {
        return VALUE * rows * (1 + scan.fields().size());
    }
}
