package dev.tenon.catalog.source;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.layout.TabletSelection;

/** A table, or some tablets of one, whose rows lie where its {@link Layout} says. */
public interface PartitionedSource extends TableSource {
    TableDefinition definition();

    TabletSelection tablets();

    /** The rows of other tablets, which are some of these. */
    PartitionedSource only(TabletSelection tablets);

    default Layout layout() {
        return definition().layout();
    }

    /** Where one of the table's splits lies. */
    Tablet tabletOf(Split split);
}
