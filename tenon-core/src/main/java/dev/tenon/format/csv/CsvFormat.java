package dev.tenon.format.csv;

import dev.tenon.catalog.source.TableWriter;
import dev.tenon.error.TenonException;
import dev.tenon.format.FileFormat;
import dev.tenon.format.FileSource;
import dev.tenon.format.ReadRequest;
import dev.tenon.format.WriteRequest;
import dev.tenon.format.text.TextCompression;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Delimited text. Its COPY format {@code excel} is CSV that is safe for spreadsheets. Profiles are cached by file version. */
public final class CsvFormat implements FileFormat {
    private static final String EXCEL = "excel";
    private static final Pattern NAME =
            Pattern.compile(".*\\.(csv|tsv|psv|txt|tbl)" + TextCompression.EXTENSIONS, Pattern.CASE_INSENSITIVE);

    /** How JSON and Hive's binary formats start. */
    private static final Pattern OTHER_FORMAT = Pattern.compile("ORC\\W|PAR1|(SEQ|RCF|Obj)\\p{Cntrl}|\\{\\s*\"");

    private record ProfileKey(FileRef file, CsvOptions options) implements MemoryCache.PerFileKey<CsvProfile> {
        @Override
        public long retainedBytes(CsvProfile profile) {
            return file.retainedBytes() + profile.retainedBytes();
        }
    }

    @Override
    public String name() {
        return "csv";
    }

    @Override
    public List<String> tableFunctions() {
        return List.of("read_csv", "read_csv_auto");
    }

    @Override
    public boolean matchesName(String path) {
        return NAME.matcher(path).matches();
    }

    /** Hive's text files have numbered names without an extension, as its files of other formats do. */
    @Override
    public boolean matchesContent(FileRef file) {
        return CsvSniffer.hasHiveName(file.path())
                && !OTHER_FORMAT
                        .matcher(new String(file.readPrefix(Long.BYTES), StandardCharsets.ISO_8859_1))
                        .lookingAt();
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public List<String> readOptions() {
        return CsvOptions.NAMES;
    }

    @Override
    public Stream<? extends FileSource> open(ReadRequest request) {
        CsvOptions options = CsvOptions.of(request.options(), request.declaredTypes());
        CsvSchemaInference inference = new CsvSchemaInference(options);
        for (FileRef file : request.files()) {
            inference.add(request.cache()
                    .get(
                            new ProfileKey(file, options),
                            () -> CsvProfiler.profile(file, options, CsvProfiler.BLOCK_BYTES, request.memory())));
        }
        if (inference.isEmpty()) {
            throw TextFile.empty(request.files().get(0));
        }
        return inference.sources(request.environment(), request.cache()).stream();
    }

    @Override
    public List<String> copyFormats() {
        return List.of(name(), EXCEL);
    }

    @Override
    public TableWriter<?> newWriter(WriteRequest request) {
        boolean forSpreadsheets = request.format().equals(EXCEL);
        if (forSpreadsheets && request.path().matches("(?i).*\\.xlsx?")) {
            throw TenonException.unsupported("Writing a workbook (FORMAT excel writes CSV, so name the file .csv)");
        }
        return new CsvWriter(
                request, CsvStyle.of(request.path(), request.options(), request.fields(), forSpreadsheets));
    }

    @Override
    public String extension(Map<String, String> options) {
        return ".csv" + TextCompression.extension(options);
    }
}
