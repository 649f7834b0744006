package dev.tenon.format.csv;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ColumnNames;
import dev.tenon.format.common.SampledSource;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One CSV file as a table. It holds what the {@link Survey} found and no data. */
public final class CsvFile extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    /** There is a name and a reading for each column. */
    record Contents(
            Layout layout,
            CsvOptions options,
            List<String> names,
            List<Reading> readings,
            List<CsvSplit> splits,
            Environment environment)
            implements Serializable {}

    private CsvFile(Contents contents) {
        this.contents = contents;
    }

    /** Files that are read together. Columns of one name get one type, chosen from the cells of all the files. */
    public static List<CsvFile> of(List<Survey> all, CsvOptions options, Environment environment) {
        List<Survey> surveys = all.stream()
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
        Map<String, ColumnProfile> profiles = new LinkedHashMap<>();
        for (int file = 0; file < surveys.size(); file++) {
            for (int column = 0; column < names.get(file).size(); column++) {
                profiles.computeIfAbsent(
                                ColumnNames.key(names.get(file).get(column)), key -> new ColumnProfile(options))
                        .add(surveys.get(file).profiles().get(column), 0);
            }
        }
        Map<String, Type> declared = declaredTypes(options, profiles.keySet());
        boolean commaDelimited =
                surveys.stream().allMatch(survey -> survey.layout().dialect().delimiter() == ',');
        TypeChooser chooser = new TypeChooser(profiles.values(), options, commaDelimited);
        List<CsvFile> files = new ArrayList<>();
        for (int file = 0; file < surveys.size(); file++) {
            Survey survey = surveys.get(file);
            List<Reading> readings = names.get(file).stream()
                    .map(name -> chooser.choose(
                            name,
                            requireNonNull(profiles.get(ColumnNames.key(name))),
                            declared.get(ColumnNames.key(name))))
                    .toList();
            checkBlankRows(survey, readings, options);
            String firstName = names.get(file).get(0);
            if (!options.allText() && !declared.containsKey(ColumnNames.key(firstName))) {
                checkNoTotalRow(survey, firstName);
            }
            files.add(new CsvFile(
                    new Contents(survey.layout(), options, names.get(file), readings, survey.splits(), environment)));
        }
        return files;
    }

    @Override
    public String name() {
        return contents.layout().text().file().path();
    }

    @Override
    public List<Field> fields() {
        return IntStream.range(0, contents.names().size())
                .mapToObj(column -> new Field(
                        contents.names().get(column),
                        contents.readings().get(column).type()))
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

    /** Separators at the ends of lines make no column. Declared columns name the file's own if they are as many. */
    private static List<String> namesOf(Survey survey, CsvOptions options) {
        List<String> written = survey.layout().names();
        int width = written.size();
        int least = survey.layout().hasHeader() ? 1 : Math.max(1, width - 1);
        while (width > least
                && width != options.declared().size()
                && written.get(width - 1).isBlank()
                && survey.profiles().get(width - 1).isEmpty()) {
            width--;
        }
        ColumnNames unique = new ColumnNames();
        List<String> names = written.subList(0, width).stream()
                .map(name -> unique.add(name.strip()))
                .toList();
        List<String> keys = names.stream().map(ColumnNames::key).toList();
        List<String> given = options.declared().stream().map(Field::name).toList();
        boolean renames = given.size() == width
                && IntStream.range(0, width).allMatch(column -> {
                    int position = keys.indexOf(ColumnNames.key(given.get(column)));
                    return position < 0 || position == column;
                });
        return renames ? given : names;
    }

    private static Map<String, Type> declaredTypes(CsvOptions options, Set<String> keys) {
        Map<String, Type> types = new HashMap<>();
        for (Field field : options.declared()) {
            if (!keys.contains(ColumnNames.key(field.name()))) {
                throw new TenonException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "A type is given for column \"%s\", which the file does not have%s"
                                .formatted(field.name(), NearNames.suggestion(field.name(), keys)));
            }
            types.put(ColumnNames.key(field.name()), field.type());
        }
        return types;
    }

    /** Files are matched by column name, so the rows of a file without a header would land in columns of their own. */
    private static void checkHeadersAgree(List<Survey> surveys) {
        Layout first = surveys.get(0).layout();
        for (Survey survey : surveys) {
            if (survey.layout().hasHeader() != first.hasHeader()) {
                Layout with = first.hasHeader() ? first : survey.layout();
                Layout without = first.hasHeader() ? survey.layout() : first;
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
    private static void checkBlankRows(Survey survey, List<Reading> readings, CsvOptions options) {
        long line = survey.firstNullLikeLine();
        if (options.keepBlankRows() != null || line == 0) {
            return;
        }
        long rows = survey.splits().stream().mapToLong(CsvSplit::rowCount).sum();
        boolean amidOneColumn = readings.size() == 1 && line < survey.layout().dataLine() + rows;
        if (amidOneColumn
                || readings.stream().allMatch(reading -> reading.type().storage() == Storage.BYTES)) {
            throw survey.layout()
                    .text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            line,
                            "is blank, which in this file may be a row of NULLs; set blank_rows to 'skip' or 'keep'");
        }
    }

    /** Read as a row, it would double every sum and turn the first column into text. */
    private static void checkNoTotalRow(Survey survey, String firstName) {
        if (survey.totalLine() > 0) {
            throw survey.layout()
                    .text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            survey.totalLine(),
                            "looks like a row of totals; remove it, or set types = {'%s': 'VARCHAR'} to read it as a row"
                                    .formatted(firstName));
        }
    }
}
