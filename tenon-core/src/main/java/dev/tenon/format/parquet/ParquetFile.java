package dev.tenon.format.parquet;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.format.common.SampledSource;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One Parquet file as a table, whose splits are its row groups. It holds the footer and no data. */
public final class ParquetFile extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final FileRef file;
    private final Footer footer;

    public ParquetFile(FileRef file) {
        this.file = file;
        this.footer = Footer.read(file);
    }

    /** Whether a file starts as Parquet does, for when its name does not say. */
    public static boolean hasMagic(FileRef file) {
        byte[] start = new byte[(int) Math.min(file.size(), Footer.MAGIC.length())];
        try (InputFile input = file.open()) {
            input.read(0, start, 0, start.length);
        }
        return new String(start, StandardCharsets.ISO_8859_1).equals(Footer.MAGIC);
    }

    /** The program that wrote the file, as its footer names it; empty if it names none. */
    public String createdBy() {
        return footer.createdBy();
    }

    @Override
    public String name() {
        return file.path();
    }

    @Override
    public List<Field> fields() {
        return footer.columns().stream().map(ParquetColumn::field).toList();
    }

    @Override
    public List<? extends Split> splits() {
        return footer.rowGroups();
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new ParquetReader(file, footer.columns(), fields, memory);
    }
}
