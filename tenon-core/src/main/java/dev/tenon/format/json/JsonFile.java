package dev.tenon.format.json;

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
import dev.tenon.format.text.TextFile;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One JSON file as a table, with a row for each object. It holds what the {@link JsonProfile} found and no data. */
public final class JsonFile extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    /**
     * @param keys the path to its values; none for the column of lines
     * @param obstacle what keeps it from being read, as in "a list"
     */
    record KeyColumn(
            Field field, List<String> keys, @Nullable String obstacle) implements Serializable {}

    private record Contents(
            TextFile text,
            List<KeyColumn> columns,
            List<JsonSplit> splits,
            Detection detection,
            Environment environment)
            implements Serializable {}

    private JsonFile(Contents contents) {
        this.contents = contents;
    }

    /** Files that are read together. They all get the keys of any, with types chosen from the values of all. */
    public static List<JsonFile> of(
            List<JsonProfile> surveys, List<Field> declared, @Nullable String lineColumn, Environment environment) {
        Map<List<String>, ValueProfile> profiles = profilesOf(surveys);
        if (profiles.isEmpty()) {
            throw new TenonException(
                    ErrorCode.DAMAGED_FILE,
                    "File \"" + surveys.get(0).text().file().path() + "\" is empty, so it has no columns");
        }
        UniqueColumnNames unique = new UniqueColumnNames();
        Map<String, List<String>> paths = new LinkedHashMap<>();
        profiles.keySet().forEach(keys -> paths.put(unique.add(String.join(".", keys)), keys));
        Map<String, Type> types = UniqueColumnNames.declaredTypes(
                declared, paths.keySet().stream().map(UniqueColumnNames::key).collect(Collectors.toSet()));
        List<KeyColumn> columns = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Map<String, NumberSpelling> numbers = new HashMap<>();
        Map<String, String> mixed = new HashMap<>();
        paths.forEach((name, keys) -> {
            ValueProfile profile = requireNonNull(profiles.get(keys));
            Type type = types.get(UniqueColumnNames.key(name));
            columns.add(new KeyColumn(
                    new Field(name, type == null ? profile.type() : type),
                    keys,
                    profile.obstacle().orElse(null)));
            if (type == null) {
                profile.roundedNumbers().ifPresent(spelling -> numbers.put(UniqueColumnNames.key(name), spelling));
                profile.warning(name).ifPresent(warning -> {
                    warnings.add(warning);
                    if (profile.has(ValueProfile.Kind.NUMBER)) {
                        mixed.put(UniqueColumnNames.key(name), warning);
                    }
                });
            }
        });
        if (lineColumn != null) {
            FormatOptions.requireNew(FormatOptions.LINE_NUMBER, lineColumn, paths.keySet());
            columns.add(new KeyColumn(new Field(lineColumn, Type.BIGINT, false), List.of(), null));
        }
        return IntStream.range(0, surveys.size())
                .mapToObj(file -> new JsonFile(new Contents(
                        surveys.get(file).text(),
                        columns,
                        surveys.get(file).splits(),
                        file == 0 ? new Detection("", Map.of(), warnings, numbers, mixed) : Detection.NONE,
                        environment)))
                .toList();
    }

    /** Of the keys that make columns: an object makes none but those of its fields. */
    private static Map<List<String>, ValueProfile> profilesOf(List<JsonProfile> surveys) {
        Map<List<String>, ValueProfile> profiles = new LinkedHashMap<>();
        surveys.forEach(survey -> survey.forEachKey((keys, profile) ->
                profiles.computeIfAbsent(keys, added -> new ValueProfile()).add(profile)));
        profiles.values().removeIf(ValueProfile::isOnlyObjects);
        return profiles;
    }

    @Override
    public String name() {
        return contents.text().file().path();
    }

    @Override
    public List<Field> fields() {
        return contents.columns().stream().map(KeyColumn::field).toList();
    }

    @Override
    public List<? extends Split> splits() {
        return contents.splits();
    }

    @Override
    public Detection detection() {
        return contents.detection();
    }

    @Override
    public Optional<TableSource> asWritten(String field) {
        return contents.columns().stream()
                .filter(column -> column.field().name().equalsIgnoreCase(field))
                .findFirst()
                .map(column -> new JsonFile(new Contents(
                        contents.text(),
                        List.of(
                                column,
                                new KeyColumn(new Field(field + " as written", Type.VARCHAR), column.keys(), null)),
                        contents.splits(),
                        Detection.NONE,
                        contents.environment())));
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new JsonReader(
                contents.text(), fields.stream().map(contents.columns()::get).toList(), contents.environment(), memory);
    }
}
