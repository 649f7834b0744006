package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.SampledSource;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.io.FileRef;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One CSV file as a table. It holds what the {@link CsvProfile} found and no data. */
public final class CsvFile extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;
    private final Detection detection;

    /** Each field has a name, a reading and a position in the file's rows. The column of lines, if it is asked for, follows them. */
    record Contents(
            CsvLayout layout,
            CsvOptions options,
            List<String> names,
            List<ColumnFormat> formats,
            List<Integer> positions,
            List<CsvSplit> splits,
            Environment environment)
            implements Serializable {}

    private CsvFile(Contents contents, Detection detection) {
        this.contents = contents;
        this.detection = detection;
    }

    /** Whether a file has the name that Hive or Hadoop gives one, and does not start as their other formats or JSON do. */
    public static boolean isHiveText(FileRef file) {
        if (!CsvSniffer.hasHiveName(file.path())) {
            return false;
        }
        byte[] start = new byte[(int) Math.min(Long.BYTES, file.size())];
        try (InputFile input = file.open()) {
            input.read(0, start, 0, start.length);
        }
        return !new String(start, StandardCharsets.ISO_8859_1)
                .matches("(?s)(ORC\\W|PAR1|(SEQ|RCF|Obj)\\p{Cntrl}|\\{\\s*\").*");
    }

    /** Files that are read together. Columns of one name get one type, chosen from the cells of all the files. */
    public static List<CsvFile> of(List<CsvProfile> all, CsvOptions options, Environment environment) {
        List<CsvProfile> surveys = all.stream()
                .filter(survey -> !survey.layout().names().isEmpty())
                .toList();
        if (surveys.isEmpty()) {
            throw new TenonException(
                    ErrorCode.DAMAGED_FILE,
                    "File \"" + all.get(0).layout().text().file().path() + "\" is empty, so it has no columns");
        }
        checkHeadersAgree(surveys);
        List<List<String>> names =
                surveys.stream().map(survey -> namesOf(survey, options)).toList();
        Map<String, ColumnProfile> profiles = profilesByName(surveys, names, options);
        if (options.lineColumn() != null) {
            FormatOptions.requireNew(FormatOptions.LINE_NUMBER, options.lineColumn(), profiles.keySet());
        }
        Map<String, Type> declared = UniqueColumnNames.declaredTypes(options.declared(), profiles.keySet());
        boolean commaDelimited =
                surveys.stream().allMatch(survey -> survey.layout().dialect().delimiter() == ',');
        TypeChooser chooser = new TypeChooser(profiles.values(), options, commaDelimited);
        MixedColumnCheck doubts = new MixedColumnCheck(surveys);
        Map<String, NumberSpelling> numbers = new HashMap<>();
        Map<String, ColumnFormat> chosen = new HashMap<>();
        Function<String, ColumnFormat> readingOf = name -> chosen.computeIfAbsent(UniqueColumnNames.key(name), key -> {
            ColumnProfile profile = requireNonNull(profiles.get(key));
            ColumnFormat format = chooser.choose(name, profile, declared.get(key));
            if (format.type().equals(Type.VARCHAR) && !declared.containsKey(key) && !options.allText()) {
                doubts.checkText(name, profile);
            } else if (format.type().isNumeric() && !declared.containsKey(key)) {
                char point = Objects.requireNonNullElse(format.decimalSeparator(), '.');
                numbers.put(key, profile.number(point).spelling(format.type()));
            }
            return format;
        });
        List<List<ColumnFormat>> formats =
                names.stream().map(own -> own.stream().map(readingOf).toList()).toList();
        List<CsvFile> files = new ArrayList<>();
        for (int file = 0; file < surveys.size(); file++) {
            CsvProfile survey = surveys.get(file);
            checkBlankRows(survey, formats.get(file), options);
            Contents contents = new Contents(
                    survey.layout(),
                    options,
                    names.get(file),
                    formats.get(file),
                    IntStream.range(0, names.get(file).size()).boxed().toList(),
                    survey.splits(),
                    environment);
            String footer = survey.footerRows() == 0 ? "" : ", skip_footer = " + survey.footerRows();
            files.add(new CsvFile(
                    contents,
                    new Detection(
                            survey.layout().describe() + footer,
                            spellings(contents),
                            file == 0 ? doubts.warnings() : List.of(),
                            file == 0 ? numbers : Map.of(),
                            file == 0 ? doubts.mixed() : Map.of())));
        }
        return files;
    }

    @Override
    public Detection detection() {
        return detection;
    }

    @Override
    public Optional<TableSource> asWritten(String field) {
        int column =
                contents.names().stream().map(UniqueColumnNames::key).toList().indexOf(UniqueColumnNames.key(field));
        return column < 0
                ? Optional.empty()
                : Optional.of(new CsvFile(
                        new Contents(
                                contents.layout(),
                                contents.options(),
                                List.of(field, field + " as written"),
                                List.of(contents.formats().get(column), ColumnFormat.plain(Type.VARCHAR)),
                                List.of(column, column),
                                contents.splits(),
                                contents.environment()),
                        Detection.NONE));
    }

    @Override
    public String name() {
        return contents.layout().text().file().path();
    }

    @Override
    public List<Field> fields() {
        return Stream.concat(
                        IntStream.range(0, contents.names().size())
                                .mapToObj(column -> new Field(
                                        contents.names().get(column),
                                        contents.formats().get(column).type())),
                        Stream.ofNullable(contents.options().lineColumn())
                                .map(name -> new Field(name, Type.BIGINT, false)))
                .toList();
    }

    @Override
    public List<? extends Split> splits() {
        return contents.splits();
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new CsvReader(contents, fields, memory);
    }

    private static Map<String, String> spellings(Contents contents) {
        Map<String, String> spellings = new HashMap<>();
        for (int column = 0; column < contents.names().size(); column++) {
            String name = contents.names().get(column);
            contents.formats().get(column).describe().ifPresent(spelling -> spellings.put(name, spelling));
        }
        return spellings;
    }

    private static Map<String, ColumnProfile> profilesByName(
            List<CsvProfile> surveys, List<List<String>> names, CsvOptions options) {
        Map<String, ColumnProfile> profiles = new LinkedHashMap<>();
        for (int file = 0; file < surveys.size(); file++) {
            for (int column = 0; column < names.get(file).size(); column++) {
                profiles.computeIfAbsent(
                                UniqueColumnNames.key(names.get(file).get(column)), key -> new ColumnProfile(options))
                        .add(surveys.get(file).profiles().get(column), 0);
            }
        }
        return profiles;
    }

    /** Separators at the ends of lines make no column. Declared columns name the file's own if they are as many. */
    private static List<String> namesOf(CsvProfile survey, CsvOptions options) {
        List<String> written = survey.layout().names();
        int width = written.size();
        int least = survey.layout().hasHeader() ? 1 : Math.max(1, width - 1);
        while (width > least
                && !survey.layout().dialect().isDump()
                && width != options.declared().size()
                && written.get(width - 1).isBlank()
                && survey.profiles().get(width - 1).isBlank()) {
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
    private static void checkHeadersAgree(List<CsvProfile> surveys) {
        CsvLayout first = surveys.get(0).layout();
        for (CsvProfile survey : surveys) {
            if (survey.layout().hasHeader() != first.hasHeader()) {
                CsvLayout with = first.hasHeader() ? first : survey.layout();
                CsvLayout without = first.hasHeader() ? survey.layout() : first;
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "\"%s\" seems to have a header and \"%s\" to have none; set header to true or false, or read them apart"
                                .formatted(
                                        with.text().file().path(),
                                        without.text().file().path()));
            }
        }
    }

    /**
     * A writer has no other way to spell a row of NULLs in columns of text, so there a blank row may be one. So may an empty
     * line amid a single column of any type, which is how most writers spell its NULL.
     */
    private static void checkBlankRows(CsvProfile survey, List<ColumnFormat> formats, CsvOptions options) {
        long line = survey.firstNullLikeLine();
        if (options.keepBlankRows() != null || line == 0) {
            return;
        }
        long rows = survey.rowCount();
        boolean amidOneColumn = formats.size() == 1 && line < survey.layout().dataLine() + rows;
        if (amidOneColumn
                || (rows > 0
                        && formats.stream()
                                .map(ColumnFormat::type)
                                .allMatch(type -> type.storage() == Storage.BYTES || type.equals(Type.NULL)))) {
            throw survey.layout()
                    .text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            line,
                            "is blank, which in this file may be a row of NULLs; set blank_rows to 'skip' or 'keep'");
        }
    }
}
