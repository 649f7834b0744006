package dev.tenon.sql;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.generated.TenonSqlParser.TimeZoneContext;
import dev.tenon.sql.generated.TenonSqlParser.TypeContext;
import dev.tenon.sql.tree.Name;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Resolves type names and their aliases. */
final class TypeNames {
    /** What DECIMAL means without a precision. */
    private static final Type DEFAULT_DECIMAL = Type.decimal(18, 3);
    /** The bits of a FLOAT's mantissa: {@code FLOAT(p)} with more is a DOUBLE. */
    private static final int FLOAT_BITS = 24;

    private static final int MICROSECOND_DIGITS = 6;

    private static final Map<String, Type> TYPES = spellings();
    private static final Set<String> UNSUPPORTED = Set.of(
            "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT", "UHUGEINT", "UNSIGNED", "BIT", "ENUM", "TIMETZ", "SERIAL");

    private TypeNames() {}

    /** The length of a list, as in {@code INT[3]}, is ignored. */
    static Type resolve(TypeContext context) {
        try {
            Type type = resolve(context.elementType());
            for (int level = context.listSuffix().size(); level > 0; level--) {
                type = Type.list(type);
            }
            return type;
        } catch (TenonException error) {
            throw error.at(Tokens.position(context));
        }
    }

    private static Type resolve(TenonSqlParser.ElementTypeContext context) {
        if (context instanceof TenonSqlParser.MapTypeContext map) {
            return Type.map(resolve(map.type(0)), resolve(map.type(1)));
        } else if (context instanceof TenonSqlParser.StructTypeContext struct) {
            List<Field> fields = struct.fieldType().stream()
                    .map(field -> new Field(
                            field.label() == null
                                    ? ""
                                    : Tokens.name(field.label()).text(),
                            resolve(field.type())))
                    .toList();
            if (fields.stream().map(field -> field.name().isEmpty()).distinct().count() > 1) {
                throw new TenonException(ErrorCode.SYNTAX, "Each field of a struct needs a name and a type");
            }
            return Type.struct(fields);
        }
        return resolve((TenonSqlParser.ScalarTypeContext) context);
    }

    /** A length, as in {@code VARCHAR(10)}, is ignored. A time precision above 6 selects the nanosecond type. */
    private static Type resolve(TenonSqlParser.ScalarTypeContext context) {
        Name name = Tokens.name(context.name());
        Type type = resolve(name, context.timeZone());
        try {
            List<Integer> sizes = context.NUMBER().stream().map(TypeNames::size).toList();
            if (sizes.isEmpty()) {
                return type;
            }
            if (type.isDecimal()) {
                return Type.decimal(sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0);
            }
            if (sizes.size() > 1) {
                throw new TenonException(ErrorCode.SYNTAX, "Only DECIMAL has a precision and a scale, not " + type);
            }
            if (sizes.get(0) > MICROSECOND_DIGITS && (type.isTime() || type.isTimestamp())) {
                return type.withNanoseconds();
            }
            return type.equals(Type.FLOAT) && sizes.get(0) > FLOAT_BITS ? Type.DOUBLE : type;
        } catch (TenonException error) {
            throw error.at(name.position());
        }
    }

    static Type resolve(Name name, @Nullable TimeZoneContext zone) {
        String spelling = name.text().toUpperCase(Locale.ROOT);
        Type type = TYPES.get(spelling);

        if (type == null) {
            String hint = NearNames.suggestion(spelling, TYPES.keySet());
            throw unsupported(spelling, name.position())
                    .orElseGet(() -> new TenonException(
                            ErrorCode.UNKNOWN_OBJECT,
                            "There is no type \"" + name.text() + "\"" + hint,
                            name.position()));
        }
        if (zone == null || zone.with == null) {
            return type;
        }
        if (!type.isTimestamp() || type.hasTimeZone()) {
            throw TenonException.unsupported(type + " WITH TIME ZONE").at(name.position());
        }
        return type.hasNanoseconds() ? Type.TIMESTAMP_NS_TZ : Type.TIMESTAMP_TZ;
    }

    /** The error for the name of a well-known type that Tenon lacks or writes otherwise. Empty for any other name. */
    static Optional<TenonException> unsupported(String name, Position position) {
        String spelling = name.toUpperCase(Locale.ROOT);
        if (Set.of("ARRAY", "LIST", "MAP", "STRUCT").contains(spelling)) {
            return Optional.of(Tokens.syntaxError(
                    "Nested types are written as INT[], MAP(VARCHAR, INT) and STRUCT(name VARCHAR, age INT)",
                    position));
        }
        return UNSUPPORTED.contains(spelling)
                ? Optional.of(TenonException.unsupported("The type " + spelling).at(position))
                : Optional.empty();
    }

    private static int size(TerminalNode number) {
        if (!number.getText().matches("\\d{1,9}")) {
            throw new TenonException(ErrorCode.SYNTAX, number.getText() + " cannot be the size of a type");
        }
        return Integer.parseInt(number.getText());
    }

    private static Map<String, Type> spellings() {
        Map<String, Type> types = new TreeMap<>();
        register(types, Type.BOOLEAN, "BOOLEAN", "BOOL");
        register(types, Type.TINYINT, "TINYINT", "INT1");
        register(types, Type.SMALLINT, "SMALLINT", "INT2", "INT16", "SHORT");
        register(types, Type.INTEGER, "INTEGER", "INT", "INT4", "INT32", "MEDIUMINT", "SIGNED");
        register(types, Type.BIGINT, "BIGINT", "INT8", "INT64", "LONG");
        register(types, Type.HUGEINT, "HUGEINT", "INT128", "LARGEINT");
        register(types, DEFAULT_DECIMAL, "DECIMAL", "DEC", "NUMERIC", "DECIMALV3");
        register(types, Type.FLOAT, "FLOAT", "FLOAT4", "REAL");
        register(types, Type.DOUBLE, "DOUBLE", "FLOAT8");
        register(
                types, Type.VARCHAR, "VARCHAR", "CHAR", "CHARACTER", "NCHAR", "NVARCHAR", "VARCHAR2", "TEXT", "STRING");
        register(types, Type.BLOB, "BLOB", "BINARY", "VARBINARY", "BYTEA");
        register(types, Type.DATE, "DATE", "DATEV2");
        register(types, Type.TIME, "TIME");
        register(types, Type.TIMESTAMP, "TIMESTAMP", "DATETIME", "DATETIMEV2");
        register(types, Type.TIMESTAMP_TZ, "TIMESTAMPTZ");
        register(types, Type.TIME_NS, "TIME_NS");
        register(types, Type.TIMESTAMP_NS, "TIMESTAMP_NS");
        register(types, Type.UUID, "UUID");
        register(types, Type.JSON, "JSON", "JSONB");
        register(types, Type.INTERVAL, "INTERVAL");
        return types;
    }

    private static void register(Map<String, Type> types, Type type, String... names) {
        for (String name : names) {
            types.put(name, type);
        }
    }
}
