package dev.tenon.storage;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sorted file with the entries of a secondary index for some data files of one tablet. An entry is a row's key and its
 * {@linkplain Table#ADDRESS address}. Entries of a data file that the table no longer has are dead, and lookups skip them.
 *
 * @param dataFiles the numbers of the data files that it covers
 */
record IndexRun(String index, Set<Integer> dataFiles, WrittenFile written) implements Serializable {
    static List<Field> fields(TableDefinition table, Index index) {
        return Stream.concat(table.fields(index.fields()).stream(), Stream.of(Table.ADDRESS))
                .toList();
    }

    /** The positions of the key's fields among the file's fields. */
    static List<Integer> sortKey(Index index) {
        return IntStream.range(0, index.fields().size()).boxed().toList();
    }

    boolean isOf(Index other) {
        return index.equalsIgnoreCase(other.name());
    }
}
