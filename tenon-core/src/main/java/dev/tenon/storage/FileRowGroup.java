package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.Split;
import dev.tenon.type.ValueRange;

/**
 * The split for one row group of a data file. Fields at or past {@code storedFields} are the hidden ones of {@link
 * Addresses}.
 */
record FileRowGroup(DataFile file, int number, int storedFields) implements Split {
    Split inFile() {
        return file.open().rowGroups().get(number);
    }

    long firstRow() {
        return file.open().firstRowOf(number);
    }

    @Override
    public long rowCount() {
        return inFile().rowCount();
    }

    @Override
    public ValueRange range(int field) {
        if (field == storedFields) {
            long first = Part.address(file.number(), firstRow());
            return new ValueRange(first, first + rowCount() - 1, false, true);
        }
        return field < storedFields ? inFile().range(field) : Addresses.RANGE;
    }

    @Override
    public Tablet partition() {
        return file.tablet();
    }

    @Override
    public long valueBytes(int field) {
        return field < storedFields ? inFile().valueBytes(field) : 0;
    }
}
