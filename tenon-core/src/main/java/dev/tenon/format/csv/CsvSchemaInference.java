package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.Interner;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryCache;
import dev.tenon.type.Field;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Infers the schema of CSV files that are read together. Columns of one name get one type, chosen from the cells of all the
 * files. Each file's column profiles are merged as it is added, and files with the same header share their schema.
 */
final class CsvSchemaInference {
    private final CsvOptions options;

    /** The files that have columns, and for each its usable column names. */
    private final List<CsvProfile> files = new ArrayList<>();

    private final List<List<String>> names = new ArrayList<>();

    /** By {@link UniqueColumnNames#key}. */
    private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();

    private final Interner<String> strings = new Interner<>();
    private final Interner<List<String>> headers = new Interner<>();

    CsvSchemaInference(CsvOptions options) {
        this.options = options;
    }

    /** A file without any record is ignored. */
    void add(CsvProfile file) {
        if (file.layout().names().isEmpty()) {
            return;
        }
        checkHeaderAgrees(file.layout());
        List<String> own = headers.intern(namesOf(file), strings::internAll);
        for (int column = 0; column < own.size(); column++) {
            columns.computeIfAbsent(UniqueColumnNames.key(own.get(column)), key -> new ColumnProfile(options))
                    .add(file.columns().get(column), 0);
        }
        names.add(own);
        files.add(file.withoutColumns(headers.intern(file.layout().names(), strings::internAll)));
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    /** The first file's {@link Detection} has the findings about the columns of all. */
    List<CsvFile> sources(Environment environment, MemoryCache cache) {
        if (options.lineColumn() != null) {
            FormatOptions.requireNew(FormatOptions.LINE_NUMBER, options.lineColumn(), columns.keySet());
        }
        MixedColumnCheck mixed = new MixedColumnCheck(files);
        Map<String, NumberSpelling> numbers = new HashMap<>();
        Map<String, ColumnFormat> formats = chooseFormats(mixed, numbers);
        Map<List<String>, CsvFile.Columns> schemas = new HashMap<>();
        Interner<Detection> detections = new Interner<>();
        List<CsvFile> sources = new ArrayList<>();
        for (int index = 0; index < files.size(); index++) {
            CsvProfile file = files.get(index);
            CsvFile.Columns schema = schemas.computeIfAbsent(names.get(index), own -> CsvFile.Columns.of(own, formats));
            checkBlankRows(file, schema.formats());
            String layout =
                    file.layout().describe() + (file.footerRows() == 0 ? "" : ", skip_footer = " + file.footerRows());
            Detection detection = index == 0
                    ? new Detection(layout, schema.spellings(), mixed.warnings(), numbers, mixed.mixed())
                    : detections.intern(new Detection(layout, schema.spellings(), List.of()));
            sources.add(new CsvFile(
                    new CsvFile.Contents(file.layout(), options, schema, file.splits(), environment),
                    detection,
                    cache));
        }
        return sources;
    }

    /** Also reports each inferred text column to {@code mixed}, and each inferred numeric one to {@code numbers}. */
    private Map<String, ColumnFormat> chooseFormats(MixedColumnCheck mixed, Map<String, NumberSpelling> numbers) {
        Map<String, Type> declared = UniqueColumnNames.declaredTypes(options.declared(), columns.keySet());
        boolean commaDelimited =
                files.stream().allMatch(file -> file.layout().dialect().delimiter() == ',');
        TypeChooser chooser = new TypeChooser(columns.values(), options, commaDelimited);
        Map<String, ColumnFormat> formats = new HashMap<>();
        names.stream()
                .distinct()
                .flatMap(List::stream)
                .forEachOrdered(name -> formats.computeIfAbsent(UniqueColumnNames.key(name), key -> {
                    ColumnProfile profile = requireNonNull(columns.get(key));
                    ColumnFormat format = chooser.choose(name, profile, declared.get(key));
                    if (format.type().equals(Type.VARCHAR) && !declared.containsKey(key) && !options.allText()) {
                        mixed.checkText(name, profile);
                    } else if (format.type().isNumeric() && !declared.containsKey(key)) {
                        char point = Objects.requireNonNullElse(format.decimalSeparator(), '.');
                        numbers.put(key, profile.number(point).spelling(format.type()));
                    }
                    return format;
                }));
        return formats;
    }

    /** Separators at the ends of lines make no column. Declared columns name the file's own if they are as many. */
    private List<String> namesOf(CsvProfile file) {
        List<String> written = file.layout().names();
        int width = written.size();
        int least = file.layout().hasHeader() ? 1 : Math.max(1, width - 1);
        while (width > least
                && !file.layout().dialect().isDump()
                && width != options.declared().size()
                && written.get(width - 1).isBlank()
                && file.columns().get(width - 1).isBlank()) {
            width--;
        }
        UniqueColumnNames unique = new UniqueColumnNames();
        List<String> names = written.subList(0, width).stream()
                .map(name -> unique.add(name.strip()))
                .toList();
        List<String> keys = names.stream().map(UniqueColumnNames::key).toList();
        List<String> given = options.declared().stream().map(Field::name).toList();
        boolean renames = given.size() == width
                && IntStream.range(0, width).allMatch(column -> {
                    int position = keys.indexOf(UniqueColumnNames.key(given.get(column)));
                    return position < 0 || position == column;
                });
        return renames ? given : names;
    }

    /** Files are matched by column name, so the rows of a file without a header would land in columns of their own. */
    private void checkHeaderAgrees(CsvLayout layout) {
        CsvLayout first = files.isEmpty() ? layout : files.get(0).layout();
        if (layout.hasHeader() != first.hasHeader()) {
            CsvLayout with = first.hasHeader() ? first : layout;
            CsvLayout without = first.hasHeader() ? layout : first;
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"%s\" seems to have a header and \"%s\" to have none; set header to true or false, or read them apart"
                            .formatted(
                                    with.text().file().path(),
                                    without.text().file().path()));
        }
    }

    /**
     * A writer has no other way to spell a row of NULLs in columns of text, so there a blank row may be one. So may an empty
     * line amid a single column of any type, which is how most writers spell its NULL.
     */
    private void checkBlankRows(CsvProfile file, List<ColumnFormat> formats) {
        long line = file.firstNullLikeLine();
        if (options.keepBlankRows() != null || line == 0) {
            return;
        }
        long rows = file.rowCount();
        boolean amidOneColumn = formats.size() == 1 && line < file.layout().dataLine() + rows;
        if (amidOneColumn
                || (rows > 0
                        && formats.stream()
                                .map(ColumnFormat::type)
                                .allMatch(type -> type.storage() == Storage.BYTES || type.equals(Type.NULL)))) {
            throw file.layout()
                    .text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            line,
                            "is blank, which in this file may be a row of NULLs; set blank_rows to 'skip' or 'keep'");
        }
    }
}
