package dev.tenon.catalog.source;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Cell;
import dev.tenon.catalog.layout.CellSelection;
import dev.tenon.catalog.layout.Layout;

/** A table, or some cells of one, whose rows lie where its {@link Layout} says. */
public interface LaidOutSource extends TableSource {
    TableDefinition definition();

    CellSelection cells();

    /** The rows of other cells, which are some of these. */
    LaidOutSource only(CellSelection cells);

    default Layout layout() {
        return definition().layout();
    }

    /** Where one of the table's splits lies. */
    Cell cellOf(Split split);
}
