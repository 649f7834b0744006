package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Sequence;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Bucketing;
import dev.tenon.catalog.layout.Layout;
import dev.tenon.catalog.layout.Partition;
import dev.tenon.catalog.layout.Partitioning;
import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.type.Binary;
import dev.tenon.type.Field;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import dev.tenon.vector.NestedValues;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts table definitions and statistics to and from the manifest's JSON. Every name here, including those of enum
 * constants, is part of the stored format.
 */
final class DefinitionJson {
    private DefinitionJson() {}

    static Object of(TableDefinition table) {
        Layout layout = table.layout();
        List<Type> keyTypes = table.types(layout.partitioning().fields());
        return Json.object(
                "columns",
                        table.columns().stream()
                                .map(column -> Json.object(
                                        "field",
                                        of(column.field()),
                                        "default",
                                        value(column.field().type(), column.defaultValue()),
                                        "comment",
                                        column.comment()))
                                .toList(),
                "comment", table.comment(),
                "sort_key", layout.sortKey(),
                "indexes",
                        table.indexes().stream()
                                .map(index -> Json.object(
                                        "name",
                                        index.name(),
                                        "fields",
                                        index.fields(),
                                        "kind",
                                        index.kind().name()))
                                .toList(),
                "bucket_fields", layout.bucketing().fields(),
                "buckets", layout.bucketing().count(),
                "group", layout.bucketing().group(),
                "partition_kind", layout.partitioning().kind().name(),
                "partition_fields", layout.partitioning().fields(),
                "partitions",
                        layout.partitioning().partitions().stream()
                                .map(partition -> of(partition, keyTypes))
                                .toList());
    }

    static TableDefinition table(QualifiedName name, Json json) {
        List<TableDefinition.ColumnDefinition> columns = json.get("columns").list(column -> {
            Field field = field(column.get("field"));
            return new TableDefinition.ColumnDefinition(
                    field,
                    value(field.type(), column.get("default")),
                    column.get("comment").text());
        });
        List<Integer> key = json.get("partition_fields").list(Json::integer);
        List<Type> keyTypes =
                key.stream().map(field -> columns.get(field).field().type()).toList();
        Layout layout = new Layout(
                new Partitioning(
                        Partitioning.Kind.valueOf(json.get("partition_kind").text()),
                        key,
                        json.get("partitions").list(partition -> partition(partition, keyTypes))),
                new Bucketing(
                        json.get("bucket_fields").list(Json::integer),
                        json.get("buckets").integer(),
                        json.get("group").text()),
                json.get("sort_key").list(Json::integer));
        List<Index> indexes = json.get("indexes")
                .list(index -> new Index(
                        index.get("name").text(),
                        index.get("fields").list(Json::integer),
                        Index.Kind.valueOf(index.get("kind").text())));
        return new TableDefinition(
                name, columns, layout, indexes, json.get("comment").text(), false);
    }

    static Object of(Field field) {
        Type type = field.type();
        return Json.object(
                "name",
                field.name(),
                "type",
                type.kind().name(),
                "precision",
                type.precision(),
                "scale",
                type.scale(),
                "nullable",
                field.nullable(),
                "fields",
                type.fields().stream().map(DefinitionJson::of).toList());
    }

    static Field field(Json json) {
        TypeKind kind = TypeKind.valueOf(json.get("type").text());
        Type type = new Type(
                kind,
                json.get("precision").integer(),
                json.get("scale").integer(),
                json.get("fields").listOrNone(DefinitionJson::field));
        return new Field(json.get("name").text(), type, json.get("nullable").bool());
    }

    static Object of(TableStatistics statistics, List<Field> fields) {
        List<Object> columns = new ArrayList<>();
        for (ColumnStatistics column : statistics.columns()) {
            Type type = fields.get(columns.size()).type();
            columns.add(Json.object(
                    "distinct", column.distinct(),
                    "null_share", column.nullShare(),
                    "unique", column.unique(),
                    "frequent",
                            column.frequent().stream()
                                    .map(common ->
                                            Json.object("value", value(type, common.value()), "share", common.share()))
                                    .toList()));
        }
        return Json.object("rows", statistics.rows(), "changed_rows", statistics.changedRows(), "columns", columns);
    }

    static TableStatistics statistics(Json json, List<Field> fields) {
        List<ColumnStatistics> columns = new ArrayList<>();
        for (Json column : json.get("columns").list(Function.identity())) {
            Type type = fields.get(columns.size()).type();
            List<ColumnStatistics.Frequent> frequent = column.get("frequent")
                    .list(common -> new ColumnStatistics.Frequent(
                            requireNonNull(value(type, common.get("value"))),
                            common.get("share").number().doubleValue()));
            columns.add(new ColumnStatistics(
                    column.get("distinct").number().doubleValue(),
                    column.get("null_share").number().doubleValue(),
                    frequent,
                    true,
                    column.get("unique").bool()));
        }
        return new TableStatistics(
                json.get("rows").number().longValue(),
                json.get("changed_rows").number().longValue(),
                columns);
    }

    private static Object of(Partition partition, List<Type> types) {
        Function<Partition.Bound, Object> bound =
                point -> Json.object("values", key(types, point.values()), "after", point.after());
        return Json.object(
                "id", partition.id(),
                "name", partition.name(),
                "lower", bound.apply(partition.lower()),
                "upper", bound.apply(partition.upper()),
                "keys", partition.keys().stream().map(key -> key(types, key)).toList());
    }

    private static Partition partition(Json json, List<Type> types) {
        Function<Json, Partition.Bound> bound = point -> new Partition.Bound(
                key(types, point.get("values")).stream()
                        .<Object>map(Objects::requireNonNull)
                        .toList(),
                point.get("after").bool());
        return new Partition(
                json.get("id").integer(),
                json.get("name").text(),
                bound.apply(json.get("lower")),
                bound.apply(json.get("upper")),
                json.get("keys").list(key -> key(types, key)));
    }

    private static List<@Nullable Object> key(List<Type> types, List<? extends @Nullable Object> values) {
        List<@Nullable Object> key = new ArrayList<>();
        values.forEach(value -> key.add(value(types.get(key.size()), value)));
        return key;
    }

    private static List<@Nullable Object> key(List<Type> types, Json json) {
        List<@Nullable Object> key = new ArrayList<>();
        json.list(Function.identity()).forEach(value -> key.add(value(types.get(key.size()), value)));
        return key;
    }

    /** A numeric value is stored in its physical representation, which {@link TypeKind} defines, and a double as its bits. */
    private static @Nullable Object value(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof Sequence.NextValue next) {
            return Json.object(
                    "schema",
                    next.sequence().schema(),
                    "sequence",
                    next.sequence().name());
        } else if (type.isNested()) {
            List<@Nullable Object> members = new ArrayList<>();
            NestedValues.members(type, value)
                    .forEach(member -> members.add(value(NestedValues.memberType(type, members.size()), member)));
            return members;
        } else if (value instanceof Interval interval) {
            return List.of(interval.months(), interval.days(), interval.micros());
        }
        return switch (type.storage()) {
            case LONG -> Values.toLong(type, value);
            case WIDE -> Values.unscaled(type, value);
            case DOUBLE -> Double.doubleToLongBits(((Number) value).doubleValue());
            case BYTES -> value instanceof Binary binary ? Base64.getEncoder().encodeToString(binary.bytes()) : value;
        };
    }

    private static @Nullable Object value(Type type, Json json) {
        if (json.value() == null) {
            return null;
        }
        if (json.value() instanceof Map<?, ?>) {
            return new Sequence.NextValue(new QualifiedName(
                    json.get("schema").text(), json.get("sequence").text()));
        }
        return switch (type.kind()) {
            case VARCHAR, UUID, JSON -> json.text();
            case LIST, STRUCT, MAP -> {
                List<@Nullable Object> members = new ArrayList<>();
                json.list(Function.identity())
                        .forEach(member -> members.add(value(NestedValues.memberType(type, members.size()), member)));
                yield NestedValues.of(type, members);
            }
            case BLOB, DECFLOAT -> new Binary(Base64.getDecoder().decode(json.text()));
            case FLOAT -> (float) Double.longBitsToDouble(json.number().longValue());
            case DOUBLE -> Double.longBitsToDouble(json.number().longValue());
            case HUGEINT, DECIMAL, TIMESTAMP_NS, TIMESTAMP_NS_TZ ->
                Values.fromUnscaled(type, new BigInteger(json.number().toString()));
            case INTERVAL -> {
                List<Number> parts = json.list(Json::number);
                yield new Interval(
                        parts.get(0).intValue(),
                        parts.get(1).intValue(),
                        parts.get(2).longValue());
            }
            case NULL, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIME_NS, TIMESTAMP, TIMESTAMP_TZ ->
                Values.fromLong(type, json.number().longValue());
        };
    }
}
