package dev.tenon.catalog.source;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.layout.TabletSelection;

/** A table, or a selection of its tablets, whose rows are assigned to tablets by a {@link Layout}. */
public interface PartitionedSource extends TableSource {
    TableDefinition definition();

    TabletSelection tablets();

    /** The same table, restricted to a subset of its {@link #tablets}. */
    PartitionedSource only(TabletSelection tablets);

    default Layout layout() {
        return definition().layout();
    }

    /** The tablet that holds one of its splits. */
    Tablet tabletOf(Split split);
}
