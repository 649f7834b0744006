package dev.tenon.format.json;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberSpelling;
import dev.tenon.format.ReadRequest;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.format.json.JsonFile.KeyColumn;
import dev.tenon.format.text.TextFile;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Infers the schema of JSON files that are read together. All get the keys of any, with types chosen from the values of all.
 * Each file's profiles are merged as it is added.
 */
final class JsonSchemaInference {
    private final Map<List<String>, ValueProfile> profiles = new LinkedHashMap<>();
    private final List<ProfiledFile> files = new ArrayList<>();

    private record ProfiledFile(TextFile text, List<JsonSplit> splits) {}

    void add(TextFile text, JsonProfile file) {
        file.keys()
                .forEach((keys, profile) -> profiles.computeIfAbsent(keys, added -> new ValueProfile())
                        .add(profile));
        files.add(new ProfiledFile(text, file.splits()));
    }

    /** The first file's {@link Detection} has the findings about the columns of all. */
    List<JsonFile> sources(ReadRequest request) {
        // An object makes no column but those of its fields.
        profiles.values().removeIf(ValueProfile::isOnlyObjects);
        if (profiles.isEmpty()) {
            throw TextFile.empty(request.files().get(0));
        }
        List<Field> declared = request.declaredTypes();
        String lineColumn =
                request.options().addedColumn(FormatOptions.LINE_NUMBER).orElse(null);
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
        Detection findings = new Detection("", Map.of(), warnings, numbers, mixed);
        return IntStream.range(0, files.size())
                .mapToObj(file -> new JsonFile(
                        new JsonFile.Contents(
                                files.get(file).text(),
                                columns,
                                files.get(file).splits(),
                                file == 0 ? findings : Detection.NONE,
                                request.environment()),
                        request.cache()))
                .toList();
    }
}
