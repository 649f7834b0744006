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
import org.jspecify.annotations.Nullable;

/**
 * Infers the schema of JSON files that are read together. All get the keys of any, with types chosen from the values of all.
 * Each file's profiles are merged as it is added.
 */
final class JsonSchemaInference {
    private final Map<List<String>, ValueProfile> profiles = new LinkedHashMap<>();
    private final List<ProfiledFile> files = new ArrayList<>();

    /** By a path, those that are one step longer. */
    private final Map<List<String>, List<List<String>>> children = new HashMap<>();

    /** The names of the paths that are columns or subfields. */
    private final Map<List<String>, String> names = new LinkedHashMap<>();

    private final Map<String, Type> declared = new HashMap<>();

    private record ProfiledFile(TextFile text, List<JsonSplit> splits) {}

    void add(TextFile text, JsonProfile file) {
        file.keys()
                .forEach((keys, profile) -> profiles.computeIfAbsent(keys, added -> new ValueProfile())
                        .add(profile));
        files.add(new ProfiledFile(text, file.splits()));
    }

    /** The first file's {@link Detection} has the findings about the columns of all. */
    List<JsonFile> sources(ReadRequest request) {
        if (profiles.isEmpty()) {
            throw TextFile.empty(request.files().get(0));
        }
        String lineColumn =
                request.options().addedColumn(FormatOptions.LINE_NUMBER).orElse(null);
        UniqueColumnNames unique = new UniqueColumnNames();
        for (List<String> keys : profiles.keySet()) {
            children.computeIfAbsent(keys.subList(0, keys.size() - 1), parent -> new ArrayList<>())
                    .add(keys);
            if (keys.size() == 1) {
                names.put(keys, unique.add(keys.get(0)));
            }
        }
        profiles.keySet().stream()
                .filter(keys -> keys.size() > 1 && !keys.contains(JsonProfile.ELEMENT))
                .forEach(keys -> names.put(keys, unique.add(String.join(".", keys))));
        declared.putAll(UniqueColumnNames.declaredTypes(
                request.declaredTypes(),
                names.values().stream().map(UniqueColumnNames::key).collect(Collectors.toSet())));
        List<KeyColumn> columns = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Map<String, NumberSpelling> numbers = new HashMap<>();
        Map<String, String> mixed = new HashMap<>();
        names.forEach((keys, name) -> {
            if (isWithinDeclared(keys)) {
                return;
            }
            ValueProfile profile = requireNonNull(profiles.get(keys));
            KeyColumn column = column(keys);
            columns.add(new KeyColumn(
                    new Field(name, column.field().type(), true, keys.size() > 1), keys, column.members()));
            if (declaredFor(keys) == null && !profile.hasNested()) {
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
            FormatOptions.requireNew(FormatOptions.LINE_NUMBER, lineColumn, names.values());
            columns.add(new KeyColumn(new Field(lineColumn, Type.BIGINT, false), List.of(), List.of()));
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

    private @Nullable Type declaredFor(List<String> keys) {
        String name = names.get(keys);
        return name == null ? null : declared.get(UniqueColumnNames.key(name));
    }

    /** The fields of a column whose type is given are those of that type. */
    private boolean isWithinDeclared(List<String> keys) {
        return IntStream.range(1, keys.size()).anyMatch(length -> declaredFor(keys.subList(0, length)) != null);
    }

    /** The values at a path. Those that have no one type are JSON, but for mixed scalars outside of lists, which are text. */
    private KeyColumn column(List<String> keys) {
        ValueProfile profile = requireNonNull(profiles.get(keys));
        List<List<String>> inner = children.getOrDefault(keys, List.of());
        List<KeyColumn> members = List.of();
        Type type = declaredFor(keys);
        if (type == null && profile.hasOnly(ValueProfile.Kind.LIST)) {
            members = List.of(
                    inner.isEmpty()
                            ? new KeyColumn(new Field("", Type.NULL), List.of(JsonProfile.ELEMENT), List.of())
                            : column(inner.get(0)));
            type = Type.list(members.get(0).field().type());
        } else if (type == null && profile.hasOnly(ValueProfile.Kind.OBJECT) && !inner.isEmpty()) {
            members = inner.stream().map(this::column).toList();
            UniqueColumnNames unique = new UniqueColumnNames();
            type = Type.struct(members.stream()
                    .map(member -> new Field(
                            unique.add(member.keys().get(0)), member.field().type()))
                    .toList());
        } else if (type == null && profile.hasOnly(ValueProfile.Kind.OBJECT, ValueProfile.Kind.MAP)) {
            ValueProfile values = new ValueProfile();
            inner.forEach(path -> values.add(requireNonNull(profiles.get(path))));
            type = Type.map(
                    Type.VARCHAR,
                    values.hasNested() || values.isMixed() || values.hasMissingValues() ? Type.JSON : values.type());
        } else if (type == null) {
            type = profile.hasNested() || (profile.isMixed() && keys.contains(JsonProfile.ELEMENT))
                    ? Type.JSON
                    : profile.type();
        }
        String name = String.join(".", keys).replace("." + JsonProfile.ELEMENT, "[]");
        return new KeyColumn(new Field(name, type), List.of(keys.get(keys.size() - 1)), members);
    }
}
