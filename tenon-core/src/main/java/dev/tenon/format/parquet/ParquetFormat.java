package dev.tenon.format.parquet;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.FileFormat;
import dev.tenon.format.FileSource;
import dev.tenon.format.ReadRequest;
import dev.tenon.format.WriteRequest;
import dev.tenon.format.common.Interner;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Apache Parquet. Footers are cached by file version, and the files of one table share equal schemas. */
public final class ParquetFormat implements FileFormat {
    private static final Pattern NAME = Pattern.compile(".*\\.(parquet|parq|pq)", Pattern.CASE_INSENSITIVE);

    private record FooterKey(FileRef file) implements MemoryCache.PerFileKey<Footer> {
        @Override
        public long retainedBytes(Footer footer) {
            return file.retainedBytes() + footer.retainedBytes();
        }
    }

    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public boolean matchesName(String path) {
        return NAME.matcher(path).matches();
    }

    @Override
    public boolean matchesContent(FileRef file) {
        return new String(file.readPrefix(Footer.MAGIC.length()), StandardCharsets.ISO_8859_1).equals(Footer.MAGIC);
    }

    @Override
    public Optional<String> createdBy(FileRef file) {
        return Optional.of(FooterReader.createdBy(file));
    }

    @Override
    public Stream<? extends FileSource> open(ReadRequest request) {
        if (!request.declaredTypes().isEmpty()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "read_parquet takes no column types; use CAST");
        }
        MemoryCache cache = request.cache();
        Interner<ParquetSchema> schemas = new Interner<>();
        Interner<ParquetColumn> columns = new Interner<>();
        return request.files().stream().map(file -> {
            Footer footer = cache.get(new FooterKey(file), () -> FooterReader.read(file, cache));
            ParquetSchema schema = schemas.intern(
                    footer.schema(), added -> new ParquetSchema(columns.internAll(added.columns()), added.typeOrder()));
            return new ParquetFile(file, schema, footer.rowGroups(), cache);
        });
    }

    @Override
    public List<String> copyFormats() {
        return List.of(name());
    }

    @Override
    public TableWriter<?> newWriter(WriteRequest request) {
        return new ParquetWriter(
                request.store(), request.path(), request.options(), request.fields(), request.memory());
    }
}
