package dev.tenon.format.parquet;

import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/**
 * Maps a Parquet schema to SQL columns, by each element's logical type or its older converted type. The fields of a
 * struct are also columns of their own, with names such as {@code user.id}.
 */
final class SchemaReader {
    private static final int UUID_BYTES = 16;
    private static final int INTERVAL_BYTES = 12;

    private final List<SchemaElement> elements;
    private final WriterConventions writer;
    private int next = 1;
    private int leaf;

    private SchemaReader(FileMetaData metadata) {
        this.elements = metadata.getSchema();
        this.writer = WriterConventions.of(metadata);
    }

    /** The columns, followed by their subfields. */
    static List<ParquetColumn> read(FileMetaData metadata) {
        UniqueColumnNames names = new UniqueColumnNames();
        List<ParquetColumn> columns = new ArrayList<>();
        for (ParquetColumn column : topLevel(metadata)) {
            columns.add(column.with(new Field(
                    names.add(column.field().name()),
                    column.field().type(),
                    column.field().nullable())));
        }
        List.copyOf(columns).forEach(column -> addSubfields(column, names, columns));
        return columns;
    }

    /** The schema is a tree in depth-first order, starting with its root. */
    static List<ParquetColumn> topLevel(FileMetaData metadata) {
        SchemaReader reader = new SchemaReader(metadata);
        List<ParquetColumn> columns = new ArrayList<>();
        while (reader.next < reader.elements.size()) {
            columns.add(reader.field(0, 0, 1));
        }
        MalformedException.check(!columns.isEmpty(), "it has no column");
        return columns;
    }

    private static void addSubfields(ParquetColumn struct, UniqueColumnNames names, List<ParquetColumn> columns) {
        Type type = struct.field().type();
        for (int index = 0; type.isStruct() && index < struct.members().size(); index++) {
            ParquetColumn member = struct.members().get(index);
            String name = names.add(
                    struct.field().name() + "." + type.fields().get(index).name());
            ParquetColumn subfield = member.with(
                    new Field(name, type.field(index), member.field().nullable(), true));
            columns.add(subfield);
            addSubfields(subfield, names, columns);
        }
    }

    /** Consumes the next element and its descendants. One that is repeated, with no list around it, is a list by itself. */
    private ParquetColumn field(int parentLevel, int repetition, int depth) {
        SchemaElement element = peek();
        if (element.getRepetition_type() != FieldRepetitionType.REPEATED) {
            return value(
                    parentLevel + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1),
                    repetition,
                    depth);
        }
        return list(element.getName(), parentLevel, repetition, value(parentLevel + 1, repetition + 1, depth + 1));
    }

    /** As {@link #field}, with the element's own repetition already counted. */
    private ParquetColumn value(int level, int repetition, int depth) {
        SchemaElement element = peek();
        String name = element.getName();
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        boolean isMap = logical.isSetMAP()
                || converted == ConvertedType.MAP
                || (converted == ConvertedType.MAP_KEY_VALUE
                        && element.getRepetition_type() != FieldRepetitionType.REPEATED);
        boolean isList = logical.isSetLIST() || converted == ConvertedType.LIST;
        if (depth > Type.MAX_DEPTH + 1 || (depth > Type.MAX_DEPTH && element.getNum_children() > 0)) {
            return skipped("nested over " + Type.MAX_DEPTH + " deep");
        } else if (element.getNum_children() <= 0) {
            if (!element.isSetType()) {
                return skipped("an empty structure");
            }
            next++;
            return column(element, name, leaf++, level, repetition);
        } else if (logical.isSet() && !isMap && !isList) {
            return skipped("a variant");
        }
        next++;
        if (!isMap && !isList) {
            return struct(element, level, repetition, depth);
        }
        SchemaElement repeated = peek();
        MalformedException.check(
                element.getNum_children() == 1 && repeated.getRepetition_type() == FieldRepetitionType.REPEATED,
                "a list or map has no repeated field");
        if (isMap && repeated.getNum_children() == 2) {
            next++;
            List<ParquetColumn> pair =
                    List.of(field(level + 1, repetition + 1, depth + 1), field(level + 1, repetition + 1, depth + 1));
            Type type = Type.map(pair.get(0).field().type(), pair.get(1).field().type());
            return ParquetColumn.nested(
                    name,
                    type,
                    level,
                    repetition,
                    List.of(ParquetColumn.nested(name, type.element(), level + 1, repetition + 1, pair)));
        }
        if (isElement(repeated, name)) {
            return list(name, level, repetition, value(level + 1, repetition + 1, depth + 1));
        }
        next++;
        return list(name, level, repetition, field(level + 1, repetition + 1, depth + 1));
    }

    /** Whether a list's repeated field is the element itself, as older writers have it, by the format's rules for backward compatibility. */
    private boolean isElement(SchemaElement repeated, String list) {
        return repeated.getNum_children() != 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(list + "_tuple")
                || (next + 1 < elements.size()
                        && elements.get(next + 1).getRepetition_type() == FieldRepetitionType.REPEATED);
    }

    private static ParquetColumn list(String name, int level, int repetition, ParquetColumn element) {
        return ParquetColumn.nested(name, Type.list(element.field().type()), level, repetition, List.of(element));
    }

    private ParquetColumn struct(SchemaElement element, int level, int repetition, int depth) {
        UniqueColumnNames names = new UniqueColumnNames();
        List<ParquetColumn> members = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (int child = 0; child < element.getNum_children(); child++) {
            ParquetColumn member = field(level, repetition, depth + 1);
            members.add(member);
            fields.add(
                    new Field(names.add(member.field().name()), member.field().type()));
        }
        return ParquetColumn.nested(element.getName(), Type.struct(fields), level, repetition, List.copyOf(members));
    }

    /** Consumes the next element and its descendants, which cannot be read. */
    private ParquetColumn skipped(String obstacle) {
        String name = peek().getName();
        for (long pending = 1; pending > 0; next++) {
            int children = Math.max(0, peek().getNum_children());
            leaf += children == 0 && peek().isSetType() ? 1 : 0;
            pending += children - 1;
        }
        return ParquetColumn.unreadable(name, obstacle);
    }

    private SchemaElement peek() {
        MalformedException.check(next < elements.size(), "its schema is cut short");
        return elements.get(next);
    }

    private ParquetColumn column(SchemaElement element, String name, int leaf, int level, int repetition) {
        PhysicalType physical = PhysicalType.of(element);
        int width = physical.widthIn(element);
        MalformedException.check(width > 0 || physical != PhysicalType.FIXED_LEN_BYTE_ARRAY, "a column has no width");
        LogicalType logical = logicalType(element);
        if (logical.isSetDECIMAL() && logical.getDECIMAL().getPrecision() > Type.MAX_PRECISION) {
            return ParquetColumn.unreadable(name, "a decimal of more than 38 digits");
        }
        SqlType meaning = logical.isSetDECIMAL()
                ? decimal(physical, logical.getDECIMAL())
                : switch (physical) {
                    case BOOLEAN -> new SqlType(Type.BOOLEAN);
                    case INT32, INT64 -> integer(physical, logical);
                    case INT96 -> new SqlType(writer.int96(), ValueConverter.INT96);
                    case FLOAT -> new SqlType(Type.FLOAT);
                    case DOUBLE -> new SqlType(Type.DOUBLE);
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(element, logical, width);
                };
        Field field = new Field(name, meaning.type(), level > 0);
        return new ParquetColumn(
                field,
                leaf,
                level,
                repetition,
                List.of(),
                physical,
                width,
                meaning.conversion(),
                writer.calendarOf(physical, meaning.type()),
                null);
    }

    private static LogicalType logicalType(SchemaElement element) {
        if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
            return element.getLogicalType();
        }
        if (!element.isSetConverted_type()) {
            return new LogicalType();
        }
        TimeUnit millis = TimeUnit.MILLIS(new org.apache.parquet.format.MilliSeconds());
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        return switch (element.getConverted_type()) {
            case JSON -> LogicalType.JSON(new JsonType());
            case UTF8, ENUM -> LogicalType.STRING(new StringType());
            case DECIMAL -> LogicalType.DECIMAL(new DecimalType(element.getScale(), element.getPrecision()));
            case DATE -> LogicalType.DATE(new DateType());
            case TIME_MILLIS -> LogicalType.TIME(new TimeType(false, millis));
            case TIME_MICROS -> LogicalType.TIME(new TimeType(false, micros));
            // The format defines these two as instants.
            case TIMESTAMP_MILLIS -> LogicalType.TIMESTAMP(new TimestampType(true, millis));
            case TIMESTAMP_MICROS -> LogicalType.TIMESTAMP(new TimestampType(true, micros));
            case INT_8, INT_16, INT_32, INT_64, UINT_8, UINT_16, UINT_32, UINT_64 -> {
                String name = element.getConverted_type().name();
                byte bits = Byte.parseByte(name.substring(name.indexOf('_') + 1));
                yield LogicalType.INTEGER(new IntType(bits, name.startsWith("INT")));
            }
            default -> new LogicalType();
        };
    }

    private static SqlType decimal(PhysicalType physical, DecimalType decimal) {
        int precision = decimal.getPrecision();
        int scale = decimal.getScale();
        MalformedException.check(precision > 0 && scale >= 0 && scale <= precision, "a decimal type is impossible");
        return new SqlType(
                Type.decimal(precision, scale),
                switch (physical) {
                    case INT32, INT64 -> ValueConverter.NONE;
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ValueConverter.BIG_ENDIAN;
                    default -> throw new MalformedException("a decimal is stored as " + physical);
                });
    }

    private static SqlType integer(PhysicalType physical, LogicalType logical) {
        if (logical.isSetDATE() && physical == PhysicalType.INT32) {
            return new SqlType(Type.DATE);
        }
        if (logical.isSetTIME()) {
            return inUnit(Type.TIME, logical.getTIME().getUnit());
        }
        if (logical.isSetTIMESTAMP()) {
            TimestampType timestamp = logical.getTIMESTAMP();
            return inUnit(timestamp.isIsAdjustedToUTC() ? Type.TIMESTAMP_TZ : Type.TIMESTAMP, timestamp.getUnit());
        }
        boolean signed = !logical.isSetINTEGER() || logical.getINTEGER().isIsSigned();
        if (physical == PhysicalType.INT64) {
            return signed ? new SqlType(Type.BIGINT) : new SqlType(Type.HUGEINT, ValueConverter.UNSIGNED_64);
        }
        // An unsigned type becomes the next wider signed one.
        return switch (logical.isSetINTEGER() ? logical.getINTEGER().getBitWidth() : Integer.SIZE) {
            case Byte.SIZE -> new SqlType(signed ? Type.TINYINT : Type.SMALLINT);
            case Short.SIZE -> new SqlType(signed ? Type.SMALLINT : Type.INTEGER);
            default -> signed ? new SqlType(Type.INTEGER) : new SqlType(Type.BIGINT, ValueConverter.UNSIGNED_32);
        };
    }

    private static SqlType inUnit(Type type, TimeUnit unit) {
        MalformedException.check(unit.isSet(), "a time has an unknown unit");
        return unit.isSetMILLIS()
                ? new SqlType(type, ValueConverter.MILLIS)
                : new SqlType(unit.isSetNANOS() ? type.withNanoseconds() : type);
    }

    private static SqlType bytes(SchemaElement element, LogicalType logical, int width) {
        if (logical.isSetJSON()) {
            return new SqlType(Type.JSON, ValueConverter.TEXT);
        }
        if (logical.isSetSTRING() || logical.isSetENUM()) {
            return new SqlType(Type.VARCHAR, ValueConverter.TEXT);
        }
        if (logical.isSetUUID() && width == UUID_BYTES) {
            return new SqlType(Type.UUID, ValueConverter.UUID_TEXT);
        }
        if (logical.isSetFLOAT16() && width == Short.BYTES) {
            return new SqlType(Type.FLOAT, ValueConverter.FLOAT16);
        }
        if (element.getConverted_type() == ConvertedType.INTERVAL && width == INTERVAL_BYTES) {
            return new SqlType(Type.INTERVAL, ValueConverter.INTERVAL);
        }
        return new SqlType(Type.BLOB);
    }

    private record SqlType(Type type, ValueConverter conversion) {
        SqlType(Type type) {
            this(type, ValueConverter.NONE);
        }
    }
}
